import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import SOURCE
from numpy.testing import assert_allclose, assert_array_equal

import cloudsieve as cs
from cloudsieve import steps

POINTS = np.random.default_rng(1).uniform(-1, 1, (1500, 3))
X, Y, Z = POINTS.T
CLASSES = (np.arange(len(POINTS)) % 5).astype(np.uint8)
DISTANCES = np.sort(np.linalg.norm(POINTS[:, None] - POINTS, axis=2))[:, 1:]
MEANS = DISTANCES[:, :4].mean(axis=1)


def command(*arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "cloudsieve", *map(str, arguments)], text=True)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (steps.range("z", Z[5], np.inf), Z >= Z[5]),
        (steps.range("Z", high="p10"), Z <= np.sort(Z)[149]),
        (~steps.classes(2, 4), ~np.isin(CLASSES, [2, 4])),
        (steps.crop((0, 0, 0), np.ones(3)), (POINTS >= 0).all(axis=1)),
        (steps.box((0, 0, 0), (1, 9, 9), 90), abs(Y) <= 0.5),
        (steps.slab((0, 0, 0.5), (0, 0, 2), 0.2), abs(Z - 0.5) <= 0.1),
        (steps.lasso([(0, 0), (1, 0), (0, 1)]), (X > 0) & (Y > 0) & (X + Y < 1)),
        (steps.where("x * y > 0.1"), X * Y > 0.1),
        (steps.sor(4, 1), MEANS <= MEANS.mean() + MEANS.std(ddof=1)),
        (steps.radius(0.2, 5), DISTANCES[:, 4] <= 0.2),
    ],
)
def test_a_step_keeps_what_numpy_does(step: cs.Step, expected: Any) -> None:
    cloud = cs.Cloud(POINTS, {"classification": CLASSES}, steps=[step])
    assert_array_equal(cloud.mask(), expected, strict=True)
    assert_array_equal(cloud.indices(), np.flatnonzero(expected), strict=True)
    assert_array_equal(cloud.positions(), POINTS[expected], strict=True)
    assert_array_equal(cloud.values("classification"), CLASSES[expected], strict=True)
    assert cloud.count() == expected.sum()
    assert cloud.bounds() == (tuple(POINTS[expected].min(axis=0)), tuple(POINTS[expected].max(axis=0)))
    assert cloud.extremes("z") == (Z[expected].min(), Z[expected].max())


def test_steps_that_move_points_or_add_fields() -> None:
    cloud = cs.Cloud([[1, 0, 0], [1, 1, 5]], {"classification": [2, 1]})
    swap = np.eye(4)[[1, 0, 2, 3]]
    cloud.steps = [steps.hag(), steps.scale(2), steps.rotate("z", 90), steps.translate(0, 0, 1), steps.matrix(swap)]
    assert_allclose(cloud.positions(), [[2, 0, 1], [2, -2, 11]], atol=1e-15)
    assert cloud.values("hag").tolist() == [0, 5]
    cloud.steps = [steps.voxel(10, centroid=True)]
    assert_allclose(cloud.positions(), [[1, 0.5, 2.5]], atol=1e-8)


def test_normals_face_upward_or_a_viewpoint() -> None:
    cloud = cs.Cloud([[0, 0, 0], [4, 0, -3], [0, 1, 0]], steps=[steps.normals(2)])
    assert_allclose([cloud.values(name)[0] for name in ("nx", "ny", "nz")], [0.6, 0, 0.8], atol=1e-6)
    cloud.steps = [steps.normals(2, (0, 0, -9))]
    assert_allclose(cloud.values("nz"), -0.8, atol=1e-6)


def test_every_step_of_the_program_has_a_function() -> None:
    section = command("info", "--help").partition("STEPS")[2].partition("--invert")[0]
    flags = [line.split()[0][2:] for line in section.splitlines() if line.lstrip().startswith("--")]
    assert len(flags) >= 15
    assert [flag for flag in flags if not hasattr(steps, {"class": "classes"}.get(flag, flag.replace("-", "_")))] == []
    assert command("--version") == f"cloudsieve {cs.__version__}\n"


def test_every_flag_of_the_look_is_a_typed_keyword() -> None:
    section = command("render", "--help").partition("\nLOOK")[2].partition("\n\n")[0]
    flags = {name.replace("-", "_") for name in re.findall(r"^ {1,10}--(?:no-)?([a-z-]+)", section, re.M)}
    assert flags == set(cs.Look.__annotations__) - {"frame"}


class Foreign:
    """An array that offers DLPack and nothing else."""

    def __init__(self, array: Any) -> None:
        self.shape, self.__dlpack__, self.__dlpack_device__ = array.shape, array.__dlpack__, array.__dlpack_device__

    def __array_namespace__(self) -> Any:
        return Foreign

    @staticmethod
    def from_dlpack(array: Any) -> "Foreign":
        return Foreign(np.from_dlpack(array))


def test_arrays_of_any_layout() -> None:
    records = np.zeros(len(POINTS), [("flag", "?"), ("position", "3f8")])
    records["position"] = POINTS
    frozen = POINTS.copy()
    frozen.flags.writeable = False
    mirrored = POINTS[::-1, ::-1].copy()[::-1, ::-1]
    for array in (np.asfortranarray(POINTS), POINTS.astype(">f8"), records["position"], frozen, mirrored):
        cloud = cs.Cloud(array, {"high": Z > 0, "one": np.broadcast_to(1, Z.shape)})
        assert_array_equal(cloud.positions(), POINTS)
        assert_array_equal(cloud.values("high"), Z > 0)
        assert cloud.values("one").sum() == len(POINTS)
    result = cs.Cloud(Foreign(POINTS)).positions()
    assert isinstance(result, Foreign)
    assert_array_equal(np.from_dlpack(result), POINTS)


def test_assign_keeps_the_steps_and_an_empty_cloud_has_no_box() -> None:
    cloud = cs.Cloud(np.empty((0, 3)), steps=[steps.range("z", 0)])
    assert (cloud.bounds(), cloud.extremes("z"), cloud.positions().shape) == (None, None, (0, 3))
    cloud.assign(POINTS)
    assert (cloud.size, cloud.count()) == (len(POINTS), (Z >= 0).sum())


def test_files_and_recipes_agree_with_the_program(tmp_path: Path) -> None:
    recipe = [steps.range("z", "p20"), ~steps.classes(3)]
    odd_name = tmp_path / os.fsdecode(b"caf\xe9.ply")
    cs.write(cs.Cloud(POINTS, {"classification": CLASSES}), odd_name)
    cs.write_recipe(recipe, tmp_path / "recipe.json")
    assert cs.read_recipe(tmp_path / "recipe.json") == recipe
    command("filter", odd_name, "--recipe", tmp_path / "recipe.json", "-o", tmp_path / "kept.npy")
    expected = (Z >= np.sort(Z)[299]) & (CLASSES != 3)
    assert_array_equal(np.load(tmp_path / "kept.npy")["y"], Y[expected])
    cloud = cs.read(odd_name, steps=recipe)
    assert_array_equal(cloud.positions(), POINTS[expected])
    assert cloud.fields == {"x": "f8", "y": "f8", "z": "f8", "classification": "u1"}
    assert cs.read([odd_name, tmp_path / "kept.npy"]).size == len(POINTS) + expected.sum()
    with pytest.raises(cs.Error, match="caf.*exists"):
        cs.write(cloud, odd_name)
    with pytest.warns(cs.CloudWarning, match="rounded"):
        cs.write(cloud, tmp_path / "kept.laz")
    assert_allclose(cs.read(tmp_path / "kept.laz").positions(), POINTS[expected], atol=1e-3)
    assert cs.read_recipe(SOURCE / "tests/fixtures/recipe-v1.json")[0].name == "range"


def test_what_is_odd_in_a_file_is_a_warning(tmp_path: Path) -> None:
    (tmp_path / "degrees.csv").write_text("lon,lat,z\n11.1,48.1,500\n11.2,48.2,510\n")
    with pytest.warns(cs.CloudWarning, match="degrees"):
        cs.read(tmp_path / "degrees.csv")


def test_render_draws_the_kept_points_where_they_are(tmp_path: Path) -> None:
    green = np.tile(np.array([0, 255, 0], np.uint8), (len(POINTS), 1))
    cloud = cs.Cloud(POINTS, {"rgb": green}, steps=[steps.range("y", 0.2)])
    frame = cs.Bounds((-1, -1, -1), (1, 1, 1))
    image = cs.render(cloud, tmp_path / "top.png", size=(120, 100), view="top", box=False, frame=frame).astype(int)
    is_green = image[..., 1] > image[..., 0] + 50
    assert is_green.shape == (100, 120)
    assert is_green[:50].sum() > 400 and not is_green[50:].any()
    assert (tmp_path / "top.png").read_bytes().startswith(b"\x89PNG")


def test_render_draws_what_the_program_does(tmp_path: Path) -> None:
    look = "--color intensity --color-range 0:99 --legend --no-box --up y --background light --size 320x200".split()
    look.append("--no-perspective")
    command("render", "sample:9000", "--range", "z:p9:", *look, "-o", tmp_path / "program.png")
    cloud = cs.read("sample:9000", steps=[steps.range("z", "p9")])
    options: Any = {"color_range": (0, 99), "legend": True, "box": False, "up": "y", "background": "light"}
    cs.render(cloud, tmp_path / "module.png", size=(320, 200), color="intensity", perspective=False, **options)
    assert (tmp_path / "module.png").read_bytes() == (tmp_path / "program.png").read_bytes()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cs.Cloud(POINTS.T), cs.UsageError, r"\(N, 3\), not \(3, 1500\)"),
        (lambda: cs.Cloud(POINTS, {"a": Z[1:]}), ValueError, r"\(1500,\), not \(1499,\)"),
        (lambda: cs.Cloud(POINTS, {"x": Z}), cs.UsageError, "given twice"),
        (lambda: cs.Cloud(POINTS.astype("f2")), cs.UsageError, "float32 or float64"),
        (lambda: cs.Cloud("scan.laz"), cs.UsageError, "float32 or float64"),
        (lambda: cs.Cloud(POINTS, backend="gpu"), cs.UsageError, "one of auto"),  # type: ignore[call-overload]
        (lambda: cs.Cloud(POINTS, steps=["sor"]), cs.UsageError, "not a Step"),  # type: ignore[list-item]
        (lambda: cs.Cloud(POINTS).values("intensity"), cs.Error, "it has x, y, z"),
        (lambda: cs.Cloud(POINTS).assign(POINTS, {"a": Z}), cs.UsageError, "4 fields"),
        (lambda: steps.sor(0, 1), cs.UsageError, "K must be"),
        (lambda: steps.range("z", np.nan), cs.UsageError, "not a bound"),
        (lambda: cs.read("absent.laz"), cs.Error, "absent.laz"),
        (lambda: cs.render(POINTS, point_size=99), cs.UsageError, "point-size 99: expected a number"),
        (lambda: cs.render(POINTS, colour="z"), cs.UsageError, "no such setting"),  # type: ignore[call-arg]
        (lambda: cs.read([]), cs.UsageError, "no file"),
        (lambda: cs.render(POINTS, "scan.laz", size=(8, 8)), cs.UsageError, "end in .png"),
    ],
)
def test_mistakes_raise(call: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        call()


def test_a_cloud_belongs_to_one_thread() -> None:
    with ThreadPoolExecutor(1) as pool:
        cloud = pool.submit(cs.Cloud, POINTS).result()
    with pytest.raises(cs.UsageError, match="another thread"):
        cloud.count()
    cloud.adopt_thread()
    assert cloud.count() == len(POINTS)


def test_a_long_call_lets_other_threads_run() -> None:
    cloud = cs.read("sample:300000", steps=[steps.sor(30, 2)], backend="cpu")
    ticks, done = [], threading.Event()

    def tick() -> None:
        while not done.wait(0.001):
            ticks.append(time.monotonic())

    ticker = threading.Thread(target=tick)
    ticker.start()
    start = time.monotonic()
    cloud.count()
    third = (time.monotonic() - start) / 3
    done.set()
    ticker.join()
    assert any(start + third < when < start + 2 * third for when in ticks)


def test_an_empty_frame_of_four_columns_is_a_cloud() -> None:
    assert len(cs.Cloud(np.empty((0, 4), "f4"))) == 0


def test_a_lidars_columns_are_not_silently_a_colour() -> None:
    random = np.random.default_rng(1)
    rows = np.column_stack([50 * random.random((99, 3)), *(random.integers(1, top, 99) for top in (256, 64, 4))])
    with pytest.warns(cs.CloudWarning, match="unlike one another"):
        cs.Cloud(rows)
