"""The program with too little memory, and on tiles that are one cloud."""

import json
import os
import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, program, report

import cloudsieve as cs

RECIPE = "--sor", "8:2", "--range", "z:p1:"


@pytest.fixture(scope="module")
def valley(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("large") / "valley.las"
    program("filter", "sample:1500000", "-o", path)
    return path


@pytest.fixture
def tiles(tmp_path: Path) -> list[Path]:
    """Of which the second has wrong bounds in its header."""
    files = [tmp_path / f"{number}.laz" for number in range(3)]
    program("filter", "sample:30000", "-o", tmp_path / "all.las")
    for file, bounds in zip(files, ("x::p30", "x:p30.001:p60", "x:p60.001:")):
        program("filter", tmp_path / "all.las", "--range", bounds, "-o", file)
    with files[1].open("r+b") as file_:
        file_.seek(179)
        file_.write(struct.pack("<6d", 1, 0, 1, 0, 1, 0))
    return files


def peak_memory(*words: object) -> int:
    with subprocess.Popen([PROGRAM, *map(str, words)], stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) << 10 for line in lines if line.startswith("VmHWM"))])
            time.sleep(0.01)
    assert process.returncode == 0
    return peak


def test_a_limit_holds_and_changes_nothing(valley: Path, tmp_path: Path) -> None:
    flags = "filter", valley, *RECIPE, "--normals", "6", "--backend", "cpu"
    assert peak_memory(*flags, "-o", tmp_path / "tiled.las", "--memory", "150M") < 150 << 20
    assert peak_memory(*flags, "-o", tmp_path / "whole.las") > 150 << 20
    assert (tmp_path / "tiled.las").read_bytes() == (tmp_path / "whole.las").read_bytes()


def test_info_and_volume_work_in_tiles(valley: Path) -> None:
    assert report(valley, *RECIPE, "--memory", "50M") == report(valley, *RECIPE)
    flags = "volume", valley, "--voxel", "1", "--cell", "2", "--against", valley, "--json"
    assert program(*flags, "--memory", "50M").stdout == program(*flags).stdout


def test_what_cannot_be_tiled_is_refused(valley: Path, tmp_path: Path) -> None:
    assert '"plane 0.1"' in program("info", valley, "--plane", "0.1", "--memory", "50M", status=1).stderr
    boxes = "--cluster", "1:5", "--boxes", tmp_path / "a.csv"
    assert "boxes" in program("info", valley, *boxes, "--memory", "50M", status=1).stderr
    assert "--memory lots" in program("info", valley, "--memory", "lots", status=2).stderr


def test_a_full_scratch_disk_or_a_kill_leaves_nothing(valley: Path, tmp_path: Path) -> None:
    command: list[str | Path] = [PROGRAM, "filter", valley, *RECIPE, "--memory", "50M", "-o", tmp_path / "out.laz"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}

    def fill_up_early() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    full = subprocess.run(
        command, env=environment, preexec_fn=fill_up_early, capture_output=True, text=True, check=False
    )
    assert full.returncode == 1 and f"cannot write scratch data in {tmp_path}" in full.stderr

    def has_spilled(pid: int) -> bool:
        listing = subprocess.run(["ls", "-l", f"/proc/{pid}/fd"], capture_output=True, text=True, check=False)
        return f"{tmp_path}/cloudsieve-" in listing.stdout

    with subprocess.Popen(command, env=environment) as process:
        while not has_spilled(process.pid):
            assert process.poll() is None
        process.kill()
    assert not os.listdir(tmp_path)


def test_seamless_tiles_are_the_merged_cloud_and_resume(tiles: list[Path], tmp_path: Path) -> None:
    out = tmp_path / "out"
    for steps in RECIPE, ("--radius", "3:4"):
        flags = "filter", *tiles, "--each", "--seamless", *steps, "-o", out, "--force"
        program(*flags)
        program("filter", *tiles, *steps, "-o", tmp_path / "merged.laz", "--force")
        assert np.array_equal(cs.read(out).positions(), cs.read(tmp_path / "merged.laz").positions())

        last = (out / "2.laz").read_bytes()
        (out / "2.laz").unlink()
        lines = program(*flags, "--resume", "--memory", "1M").stdout.splitlines()
        assert [json.loads(line)["status"] for line in lines] == ["skipped", "skipped", "written"]
        assert (out / "2.laz").read_bytes() == last


def test_a_bad_tile_stops_a_seamless_run_before_any_output(tiles: list[Path], tmp_path: Path) -> None:
    tiles[2].write_bytes(tiles[2].read_bytes()[:-5000])
    done = program("filter", *tiles, "--each", "--seamless", *RECIPE, "-o", tmp_path / "out", status=1)
    assert "2.laz" in done.stderr
    assert not os.listdir(tmp_path / "out")


def test_a_reference_is_a_folder_and_never_a_shells_list(tiles: list[Path], tmp_path: Path) -> None:
    whole = (tmp_path / "all.las").rename(tmp_path.with_suffix(".las"))
    for memory in "1M", "1G":
        found = report(whole, "--against", tmp_path, "--distance", "--memory", memory)
        assert found["steps"][1]["max"] == 0
    assert json.loads(program("volume", whole, "--against", tmp_path, "--cell", "9", "--json").stdout)["net"] == 0
    assert "their folder" in program("info", whole, "--against", *tiles, "--distance", status=2).stderr
    replacing = "filter", whole, "--against", tmp_path, "--distance", "-o", tiles[0], "--force"
    assert "would replace the reference" in program(*replacing, status=2).stderr


def test_a_folder_names_the_clouds_that_it_leaves_out(tiles: list[Path], tmp_path: Path) -> None:
    program("filter", tiles[0], "-o", tmp_path / "stray.ply")
    assert "stray.ply was left out" in program("info", tmp_path).stderr


def test_seamless_tiles_in_different_systems_are_warned_of(tiles: list[Path], tmp_path: Path) -> None:
    for tile, system in zip(tiles, ("EPSG:25832", "EPSG:2992")):
        program("filter", tile, "--crs", system, "-o", tile, "--force")
    done = program("filter", *tiles[:2], "--each", "--seamless", "--sor", "8:2", "-o", tmp_path / "out")
    assert all("different systems" in json.loads(line)["warning"] for line in done.stdout.splitlines())


def test_an_empty_tile_needs_no_ground(tiles: list[Path]) -> None:
    for height in ["--hag"], ["--hag-surface", "auto"]:
        assert report(tiles[0], "--range", "z::0", "--ground", "auto", *height)["kept"] == 0
