import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Any, Literal, NamedTuple, SupportsFloat, TypedDict, Unpack

import numpy as np

from . import _core
from ._arrays import Array
from ._boxes import ClusterBoxes
from ._cloud import Bounds, Cloud, as_cloud
from ._errors import UsageError, choose
from ._layouts import table_in
from .steps import Path, Vector

# How long Ctrl+C may go unnoticed while a window sleeps.
WAKE_SECONDS = 0.1

# "#rrggbb", or red, green and blue from 0 to 255.
Color = str | Sequence[int]


class Colors(TypedDict, total=False):
    """The flags of the look that each cloud has for itself."""

    color: str
    color_map: str
    color_range: tuple[float, float]
    rank: bool
    tint: Literal["none", "teal", "orange", "violet", "green", "pink", "grey"]
    brightness: float


class Look(Colors, total=False):
    """The flags of `cloudsieve render` that set the look, and `frame`: what the camera takes in."""

    frame: Bounds | None
    view: Literal["iso", "top", "front", "side"]
    up: Literal["z", "y", "x", "-z", "-y", "-x"]
    perspective: bool
    background: Literal["dark", "light"]
    point_size: float
    eye_dome: float
    smooth: bool
    shaded: bool
    ghost: bool
    raster: Literal["splat", "points"]
    box: bool
    cluster_boxes: Literal["none", "aligned", "upright"]
    dimensions: bool
    legend: bool
    axes: bool
    scale_bar: bool


class Layer:
    """One of several clouds that are drawn together, with a name and colours of its own."""

    def __init__(self, cloud: Cloud | Array, name: str = "", **colors: Unpack[Colors]) -> None:
        self.cloud, self.name, self.colors = as_cloud(cloud), name, colors


@dataclass(frozen=True)
class Box:
    """A box of the caller's own, such as a detection. It is turned about z, anticlockwise."""

    centre: Vector
    size: Vector
    degrees: SupportsFloat = 0
    color: Color = "#ffc247"
    label: str = ""


@dataclass(frozen=True)
class Line:
    """Joins each of N x 3 points to the next, as a trajectory does."""

    points: Iterable[Vector]
    color: Color = "#5ce1ff"


class Camera(NamedTuple):
    """It stays level, by the look's `up`."""

    eye: Vector
    target: Vector
    perspective: bool = True


Clouds = Cloud | Layer | Array | Sequence[Cloud | Layer | Array]


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """Height x width x RGB. A notebook shows it as a picture."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # What is computed from a picture is plain numbers.
        return array.view(np.ndarray)[()]

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.dtype != np.uint8 or self.size == 0:
            return None
        with tempfile.TemporaryDirectory() as folder:
            file = FilePath(folder, "picture.png")
            _core.write_png(_core.Image(self.shape[1], self.shape[0], self.tobytes()), file)
            return file.read_bytes()


def triple(vector: Vector, what: str) -> list[float]:
    numbers = [float(number) for number in vector]
    if len(numbers) != 3:
        raise UsageError(f"{what} is three numbers, not {len(numbers)}")
    return numbers


def channels(color: Color) -> list[int]:
    try:
        found = list(bytes.fromhex(color.removeprefix("#")) if isinstance(color, str) else bytes(list(color)))
    except (TypeError, ValueError):
        found = []
    if len(found) != 3:
        raise UsageError(f'a colour is "#rrggbb" or three whole numbers from 0 to 255, not {color!r}')
    return found


def core_box(box: Box | Bounds) -> _core.Box:
    if isinstance(box, Bounds):
        box = Box(np.add(box.min, box.max) / 2, np.subtract(box.max, box.min))
    centre, size = triple(box.centre, "a box's centre"), triple(box.size, "a box's size")
    return _core.Box(centre, size, float(box.degrees), channels(box.color), box.label)


def core_line(line: Line | Array) -> _core.Line:
    line = line if isinstance(line, Line) else Line(line)
    return _core.Line([triple(point, "a line's point") for point in line.points], channels(line.color))


def core_overlay(boxes: Iterable[Box | Bounds], lines: Iterable[Line | Array]) -> _core.Overlay:
    if isinstance(boxes, ClusterBoxes):
        raise UsageError('boxes are your own; cluster_boxes="upright" draws those of the clusters')
    return _core.Overlay([core_box(box) for box in boxes], [core_line(line) for line in lines])


def core_camera(camera: Camera) -> _core.Camera:
    return _core.Camera(triple(camera.eye, "the eye"), triple(camera.target, "the target"), camera.perspective)


def core_settings(settings: Mapping[str, object]) -> dict[str, str]:
    return {
        name.replace("_", "-"): ":".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        for name, value in settings.items()
    }


def core_look(*, color: str = "", view: str = "iso", frame: Bounds | None = None, **others: object) -> _core.Look:
    corners = None if frame is None else _core.Bounds(*frame)
    return _core.Look(color, choose("the view", view, _core.View.__members__), corners, core_settings(others))


def is_several(clouds: Clouds) -> bool:
    """Rather than a list of points."""
    if not isinstance(clouds, list | tuple) or not clouds:
        return False
    first = clouds[0]
    return isinstance(first, Cloud | Layer) or table_in(first) is not None or len(np.shape(first)) > 1


def core_scene(clouds: Clouds, overlay: _core.Overlay, camera: Camera | None) -> _core.Scene:
    scene = _core.Scene()
    scene.overlay = overlay
    if camera is not None:
        scene.camera = core_camera(camera)
    several: Any = clouds if is_several(clouds) else [clouds]
    for one in several:
        layer = one if isinstance(one, Layer) else Layer(one)
        scene.add(layer.cloud._core, layer.name, core_settings(layer.colors))
    return scene


def render(
    cloud: Clouds,
    file: Path | None = None,
    *,
    size: tuple[int, int] = (1920, 1080),
    boxes: Iterable[Box | Bounds] = (),
    lines: Iterable[Line | Array] = (),
    camera: Camera | None = None,
    **look: Unpack[Look],
) -> Picture:
    """Draws the kept points of a cloud, or a list of them, with no window. It also writes a PNG if `file` is given."""
    image = _core.render(core_scene(cloud, core_overlay(boxes, lines), camera), core_look(**look), *size)
    if file is not None:
        _core.write_png(image, file)
    return np.frombuffer(image.rgb(), np.uint8).reshape(size[1], size[0], 3).view(Picture)


class Window:
    """The viewer, on clouds that may change between frames. There is one at a time, on the main thread."""

    def __init__(
        self,
        cloud: Clouds,
        *,
        boxes: Iterable[Box | Bounds] = (),
        lines: Iterable[Line | Array] = (),
        camera: Camera | None = None,
        **look: Unpack[Look],
    ) -> None:
        from . import _viewer

        self._window = _viewer.Window(core_scene(cloud, core_overlay(boxes, lines), camera), core_look(**look))

    def _on_main_thread(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            raise UsageError("a window belongs to the main thread")

    def draw(self) -> bool:
        """Takes the input and draws one frame. False once the user has asked to close the window."""
        self._on_main_thread()
        return self._window.draw()

    def set_overlay(self, *, boxes: Iterable[Box | Bounds] = (), lines: Iterable[Line | Array] = ()) -> None:
        """In place of all the boxes and lines that it had."""
        self._window.set_overlay(core_overlay(boxes, lines))

    @property
    def camera(self) -> Camera:
        camera = self._window.camera()
        return Camera(tuple(camera.eye), tuple(camera.target), camera.perspective)

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._window.set_camera(core_camera(camera))

    def close(self) -> None:
        self._on_main_thread()
        self._window.close()

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def show(
    cloud: Clouds,
    *,
    boxes: Iterable[Box | Bounds] = (),
    lines: Iterable[Line | Array] = (),
    camera: Camera | None = None,
    **look: Unpack[Look],
) -> None:
    """Opens the viewer until the user closes it. Edits in its panel change the clouds' steps."""
    with Window(cloud, boxes=boxes, lines=lines, camera=camera, **look) as window:
        while window.draw():
            window._window.wait(WAKE_SECONDS)
