"""Runs the code of docs/python.md and docs/batch.md as it is printed."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import numpy as np
import pytest
from conftest import SOURCE, require_gpu

import cloudsieve as cs

RECIPE = [cs.steps.range("z", "p50")]


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.S)


def run_python(*code: str) -> dict[str, Any]:
    Path("example.py").write_text("\n".join(code))
    return runpy.run_path("example.py")


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(cs.__file__).parent / 'bin'}:{os.environ['PATH']}")
    os.mkdir("tiles")
    for name in ("scan.laz", "tiles/a.laz", "tiles/b c.laz"):
        cs.write(cs.read("sample:5000"), name)
    cs.write_recipe(RECIPE, "recipe.json")


@pytest.mark.usefixtures("display")
def test_the_page_on_python() -> None:
    names = run_python(*[block for block in blocks("python.md", "python") if not re.search("torch|rclpy", block)])
    assert 0 < cs.read("clean.laz").size == len(names["heights"]) < 5000
    assert Path("clean.png").exists()
    assert np.array_equal(names["inside"], np.linalg.norm(names["points"][:, :2], axis=1) < 1)
    assert names["live"].size == 10_000
    assert names["picture"].shape == (360, 640, 3)


@pytest.mark.usefixtures("display")
def test_the_live_view_of_a_topic(monkeypatch: pytest.MonkeyPatch) -> None:
    """A stand-in for rclpy delivers nothing at first, then two messages, and then the user closes the window."""
    from test_layouts import POINTS, message

    first, second = message(), message()
    second.width, second.row_step = 100, 2200  # type: ignore[attr-defined]
    arrivals = [None, first, None, second]
    rclpy = Mock()

    def spin_once(node: Mock, timeout_sec: float = 0) -> None:
        if (arrival := arrivals.pop(0)) is not None:
            node.create_subscription.call_args.args[2](arrival)

    rclpy.spin_once = spin_once
    for name in ("rclpy", "rclpy.qos", "sensor_msgs", "sensor_msgs.msg"):
        monkeypatch.setitem(sys.modules, name, rclpy)
    draw = cs.Window.draw
    monkeypatch.setattr(cs.Window, "draw", lambda window: draw(window) and bool(arrivals))
    cloud = run_python(*[block for block in blocks("python.md", "python") if "rclpy" in block])["cloud"]
    assert np.array_equal(cloud.positions(), POINTS[:100])


def test_the_page_on_python_with_cuda() -> None:
    require_gpu()
    torch = pytest.importorskip("torch")
    names = run_python(*[block for block in blocks("python.md", "python") if "torch" in block])
    assert torch.equal(names["mask"], names["score"] >= 0.9)


def test_the_page_on_coordinates() -> None:
    cloud = run_python(*blocks("coordinates.md", "python"))["cloud"]
    assert cloud.positions()[0] == pytest.approx([700_000, 6_600_000, 120])
    assert cloud.crs[:4] == ("RGF93 v1 / Lambert-93", 2154, "metre", None)


def test_the_page_on_objects() -> None:
    def block(*sides: float) -> np.ndarray:
        return np.stack(np.meshgrid(*(np.arange(0, side, 0.2) for side in sides)), -1).reshape(-1, 3)

    road, car, pole = block(20, 20, 0.1), block(4, 0.5, 1.1) + (0, 0, 0.4), block(0.3, 0.5, 4.5) + (0, 0, 0.4)
    cs.write(cs.Cloud(np.concatenate([road, car, pole + (9, 9, 0)])), "frame.bin")
    names = run_python(*blocks("objects.md", "python"))
    assert (len(names["boxes"]), list(names["cars"])) == (2, [0])


def test_the_page_on_comparing() -> None:
    assert run_python(*blocks("comparing.md", "python"))["now"]["distance"].max() == pytest.approx(0.25)


@pytest.mark.filterwarnings("ignore:.*lacks data")
def test_the_page_on_rasters() -> None:
    names = run_python(*blocks("rasters.md", "python"))
    assert names["terrain"].values.shape == (170, 240)
    assert names["standing"].above > 10 * names["standing"].below
    assert Path("terrain.tif").exists() and Path("standing.tif").exists()


def expect_filtered(*names: str) -> None:
    assert sorted(os.listdir("clean")) == list(names)
    for name in names:
        assert np.array_equal(cs.read(f"clean/{name}").positions(), cs.read(f"tiles/{name}", steps=RECIPE).positions())


def test_dask() -> None:
    Path("example.py").write_text(*blocks("batch.md", "python"))
    said = subprocess.check_output([sys.executable, "example.py"], text=True, timeout=300)
    assert said.count("written") == 2
    expect_filtered("a.laz", "b c.laz")


@pytest.mark.parametrize("tool", ["tiles/*.laz --each", "parallel"])
def test_shell(tool: str) -> None:
    (script,) = [block for block in blocks("batch.md", "sh") if tool in block]
    subprocess.run(["bash", "-ec", script], check=True, env={**os.environ, "PARALLEL_HOME": os.getcwd()})
    expect_filtered("a.laz", "b c.laz")


def test_a_task_of_a_slurm_array() -> None:
    (script,) = [block for block in blocks("batch.md", "sh") if "SBATCH" in block]
    Path("tiles.txt").write_text("tiles/a.laz\ntiles/b c.laz\n")
    subprocess.run(["bash", "-ec", script], check=True, env={**os.environ, "SLURM_ARRAY_TASK_ID": "2"})
    expect_filtered("b c.laz")
