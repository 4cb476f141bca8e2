"""Runs the code of docs/python.md and docs/batch.md as it is printed."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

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
    names = run_python(*[block for block in blocks("python.md", "python") if "torch" not in block])
    assert 0 < cs.read("clean.laz").size == len(names["heights"]) < 5000
    assert Path("clean.png").exists()
    assert np.array_equal(names["inside"], np.linalg.norm(names["points"][:, :2], axis=1) < 1)
    assert names["live"].size == 10_000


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
    road = np.mgrid[0:20:0.2, 0:20:0.2, 0:1].reshape(3, -1).T
    car, pole = (np.mgrid[0:long:0.2, 0:0.5:0.2, 0.4:high:0.2].reshape(3, -1).T for long, high in ((4, 1.5), (0.3, 5)))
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
