import struct
from pathlib import Path

import numpy as np
import pytest

import cloudsieve as cs

STEPS = [cs.Step("radius", "1.5:1")]


@pytest.fixture
def row(tmp_path: Path) -> Path:
    """The second point is far from the others, which are in a row."""
    file = tmp_path / "in.csv"
    file.write_text("x,y,z\n0,0,0\n500,0,0\n1,0,0\n2,0,0\n")
    return file


def test_write_and_filter_file_take_the_same_options(row: Path, tmp_path: Path) -> None:
    assert cs.filter_file(row, STEPS, tmp_path / "a.ply", mark=7, scores=True) == cs.Filtered(points=4, kept=3)
    cs.write(cs.read(row, steps=STEPS), tmp_path / "b.ply", mark=7, scores=True, indices=None)
    assert (tmp_path / "a.ply").read_bytes() == (tmp_path / "b.ply").read_bytes()
    written = cs.read(tmp_path / "a.ply")
    assert list(written.values("classification")) == [0, 7, 0, 0]
    assert list(written.values("neighbours")) == [1, 0, 2, 1]

    cs.filter_file([row, row], [cs.Step("range", "x:100:")], tmp_path / "c.ply", indices=tmp_path / "kept.txt")
    assert (tmp_path / "kept.txt").read_text().split() == ["1", "5"]


def test_each_step_is_reported(row: Path, tmp_path: Path) -> None:
    steps = [*STEPS, cs.Step("range", "x:1:")]
    expected = (cs.StepReport("radius 1.5:1", 3, {}, ()), cs.StepReport("range x:1:", 2, {}, ()))
    assert cs.filter_file(row, steps, tmp_path / "a.ply").steps == cs.read(row, steps=steps).report() == expected


def test_las_scale_is_one_step_or_three(row: Path, tmp_path: Path) -> None:
    cs.filter_file(row, [], tmp_path / "a.las", las_scale=0.25)
    cs.write(cs.read(row), tmp_path / "b.las", las_scale=(0.5, 0.01, 2))
    assert struct.unpack_from("<3d", (tmp_path / "a.las").read_bytes(), 131) == (0.25, 0.25, 0.25)
    assert struct.unpack_from("<3d", (tmp_path / "b.las").read_bytes(), 131) == (0.5, 0.01, 2)


def test_a_float32_array_is_still_float32_once_moved(tmp_path: Path) -> None:
    points = np.array([[1, 2, 3], [-40, 5, 6]], dtype=np.float32)
    for shift, dtype in ((0.5, np.float32), (5e6, np.float64)):
        cloud = cs.Cloud(points)
        cloud.steps = (cs.Step("translate", f"{shift},0,0"),)
        cs.write(cloud, tmp_path / "a.npy", force=True)
        written = np.load(tmp_path / "a.npy")
        assert written.dtype == dtype
        assert list(written[:, 0]) == [1 + shift, -40 + shift]


def test_bad_options_are_named(row: Path, tmp_path: Path) -> None:
    with pytest.raises(cs.UsageError, match="mark cannot be 256"):
        cs.filter_file(row, STEPS, tmp_path / "a.ply", mark=256)
    with pytest.raises(TypeError, match="unexpected option 'marks'"):
        cs.filter_file(row, STEPS, tmp_path / "a.ply", marks=7)  # type: ignore[call-arg]
    with pytest.raises(cs.UsageError, match="would replace the input"):
        cs.write(cs.read(row), tmp_path / "a.ply", indices=row, force=True)
    assert list(tmp_path.iterdir()) == [row]
