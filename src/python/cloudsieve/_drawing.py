import threading
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array
from ._cloud import Bounds, Cloud, as_cloud
from ._errors import UsageError, choose
from .steps import Path

# How long Ctrl+C may go unnoticed while a window sleeps.
WAKE_SECONDS = 0.1


class Look(TypedDict, total=False):
    """The flags of `cloudsieve render` that set the look, and `frame`: what the camera takes in."""

    frame: Bounds | None
    view: Literal["iso", "top", "front", "side"]
    up: Literal["z", "y", "x", "-z", "-y", "-x"]
    perspective: bool
    color: str
    color_map: str
    color_range: tuple[float, float]
    rank: bool
    tint: Literal["none", "teal", "orange", "violet", "green", "pink", "grey"]
    background: Literal["dark", "light"]
    point_size: float
    eye_dome: float
    brightness: float
    smooth: bool
    shaded: bool
    ghost: bool
    raster: Literal["splat", "points"]
    box: bool
    dimensions: bool
    legend: bool
    axes: bool
    scale_bar: bool


def core_look(*, color: str = "", view: str = "iso", frame: Bounds | None = None, **others: object) -> _core.Look:
    settings = {
        name.replace("_", "-"): ":".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        for name, value in others.items()
    }
    corners = None if frame is None else _core.Bounds(*frame)
    return _core.Look(color, choose("the view", view, _core.View.__members__), corners, settings)


def render(
    cloud: Cloud | Array, file: Path | None = None, *, size: tuple[int, int] = (1920, 1080), **look: Unpack[Look]
) -> NDArray[np.uint8]:
    """Draws the kept points with no window. Returns height x width x RGB, and also writes a PNG if `file` is given."""
    image = _core.render(as_cloud(cloud)._core, core_look(**look), *size)
    if file is not None:
        _core.write_png(image, file)
    return np.frombuffer(image.rgb(), np.uint8).reshape(size[1], size[0], 3)


class Window:
    """The viewer, on a cloud that may change between frames. There is one at a time, on the main thread."""

    def __init__(self, cloud: Cloud | Array, **look: Unpack[Look]) -> None:
        from . import _viewer

        self._window = _viewer.Window(as_cloud(cloud)._core, core_look(**look))

    def _on_main_thread(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            raise UsageError("a window belongs to the main thread")

    def draw(self) -> bool:
        """Takes the input and draws one frame. False once the user has asked to close the window."""
        self._on_main_thread()
        return self._window.draw()

    def close(self) -> None:
        self._on_main_thread()
        self._window.close()

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def show(cloud: Cloud | Array, **look: Unpack[Look]) -> None:
    """Opens the viewer until the user closes it. Edits in its panel change the cloud's steps."""
    with Window(cloud, **look) as window:
        while window.draw():
            window._window.wait(WAKE_SECONDS)
