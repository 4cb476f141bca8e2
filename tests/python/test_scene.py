"""Several clouds, the caller's boxes and lines, and a camera."""

import ctypes
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import require_gpu

import cloudsieve as cs

SQUARE = np.column_stack([np.random.default_rng(1).uniform(-1, 1, (4000, 2)), np.zeros(4000)])
# From 10 above, a picture spans 6 from top to bottom: 20 pixels to a unit.
ABOVE = cs.Camera((0, 0, 10), (0, 0, 0))
PLAIN: cs.Look = {"box": False, "eye_dome": 0, "point_size": 3}
TEAL, ORANGE = [78, 200, 204], [250, 150, 74]


def at(picture: np.ndarray, x: float, y: float) -> list[int]:
    return [int(channel) for channel in picture[int(60 - 20 * y), int(100 + 20 * x)]]


@pytest.mark.parametrize("backends", [("cpu", "cpu"), ("cpu", "cuda"), ("cuda", "cuda")], ids="-".join)
def test_clouds_boxes_and_lines_are_where_the_camera_sees_them(backends: tuple[cs._cloud.Backend, ...]) -> None:
    if "cuda" in backends:
        require_gpu()
    left, right = (cs.Cloud(SQUARE + (x, 0, 0), backend=one) for x, one in zip((-2, 2), backends, strict=True))
    picture = cs.render(
        [cs.Layer(left, tint="teal"), cs.Layer(right, tint="orange")],
        size=(200, 120),
        camera=ABOVE,
        boxes=[cs.Box((0.025, 0.025, 0), (4, 1, 0), 90, "#ff0000")],
        lines=[cs.Line([(-4, -2.525, 0), (4, -2.525, 0)], (0, 255, 0))],
        **PLAIN,
    )
    assert (at(picture, -2, 0), at(picture, 2, 0)) == (TEAL, ORANGE)
    assert at(picture, 0, 2.025) == at(picture, 0.525, 1.5) == [255, 0, 0]
    assert at(picture, 3, -2.525) == [0, 255, 0]
    assert max(at(picture, 0, 0)) < 50
    assert left.count() == right.count() == len(SQUARE)


@pytest.mark.parametrize(("name", "colours"), [("viridis", (42, 118, 142)), ("turbo", (63, 246, 138))])
def test_colour_maps_are_their_authors(name: str, colours: tuple[int, ...]) -> None:
    """At entry 100 of 256."""
    cloud = cs.Cloud(SQUARE, {"v": np.full(len(SQUARE), 100.0)})
    picture = cs.render(
        cs.Layer(cloud, color="v", color_map=name, color_range=(0, 255)), size=(200, 120), camera=ABOVE, **PLAIN
    )
    assert at(picture, 0, 0) == pytest.approx(colours, abs=3)


def test_a_notebook_shows_a_picture(tmp_path: Path) -> None:
    picture = cs.render(SQUARE.tolist(), tmp_path / "a.png", size=(40, 30))
    assert picture._repr_png_() == (tmp_path / "a.png").read_bytes()
    assert type(picture.mean()) is np.float64 and type(picture + 1) is np.ndarray


def test_what_cannot_be_drawn_is_refused() -> None:
    cloud = cs.Cloud(SQUARE)
    with pytest.raises(cs.UsageError, match="stands twice"):
        cs.render([cloud, cloud])
    with pytest.raises(cs.UsageError, match="apart from its target"):
        cs.render(cloud, camera=cs.Camera((1, 1, 1), (1, 1, 1)))
    with pytest.raises(cs.UsageError, match="not finite"):
        cs.render(cloud, lines=[[(0, 0, 0), (np.nan, 0, 0)]])
    with pytest.raises(cs.UsageError, match="a colour is"):
        cs.render(cloud, boxes=[cs.Box((0, 0, 0), (1, 1, 1), color="red")])


@pytest.mark.usefixtures("display")
def test_a_window_frames_the_first_points_and_then_leaves_the_camera() -> None:
    first, second = cs.Cloud(SQUARE[:0]), cs.Cloud(SQUARE[:0])
    with cs.Window([first, second], boxes=[cs.Bounds((0, 0, 0), (1, 1, 1))]) as window:
        assert window.draw()
        second.assign(SQUARE + (500, 600, 7))
        assert window.draw()
        assert list(window.camera.target) == pytest.approx([500, 600, 7], abs=0.5)
        window.camera = cs.Camera((3, 4, 5), (0, 1, 0))
        window.set_overlay(lines=[SQUARE[:9]])
        first.assign(SQUARE)
        assert window.draw()
        assert list(window.camera.eye) == pytest.approx([3, 4, 5])
    assert first.count() == second.count() == len(SQUARE)


@pytest.mark.usefixtures("display")
def test_a_window_lives_beside_the_callers_glfw() -> None:
    from cloudsieve import _viewer  # noqa: F401

    glfw = ctypes.CDLL(re.findall(r"/\S*libglfw\S*", Path("/proc/self/maps").read_text())[0])
    glfw.glfwCreateWindow.restype = glfw.glfwGetCurrentContext.restype = ctypes.c_void_p
    assert glfw.glfwInit()
    own = ctypes.c_void_p(glfw.glfwCreateWindow(64, 48, b"own", None, None))
    glfw.glfwMakeContextCurrent(own)
    glfw.glfwWindowHint(0x22001, 0)  # No OpenGL for its next window.
    imgui = ctypes.CDLL(re.findall(r"/\S*libimgui\S*", Path("/proc/self/maps").read_text())[0])
    create, current = imgui._ZN5ImGui13CreateContextEP11ImFontAtlas, imgui._ZN5ImGui17GetCurrentContextEv
    create.restype = current.restype = ctypes.c_void_p
    interface = create(None)
    with cs.Window(SQUARE) as window:
        assert window.draw() and (glfw.glfwGetCurrentContext(), current()) == (own.value, interface)
    assert current() == interface
    imgui._ZN5ImGui14DestroyContextEP12ImGuiContext(None)
    width = ctypes.c_int()
    glfw.glfwGetWindowSize(own, ctypes.byref(width), None)
    assert (glfw.glfwGetCurrentContext(), width.value) == (own.value, 64)
    glfw.glfwTerminate()
