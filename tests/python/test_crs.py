"""Coordinate systems against pyproj, laspy and PDAL. pyproj's own PROJ is loaded in this process beside ours."""

import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import pyproj
import pytest
from numpy.typing import NDArray

import cloudsieve as cs

PROGRAM = Path(cs.__file__).parent / "bin/cloudsieve"
PDAL = shutil.which("pdal", path=f"{Path(sys.executable).parent}:{os.environ['PATH']}") or "pdal"
pyproj.network.set_network_enabled(False)  # type: ignore[attr-defined]


def run(*command: object) -> subprocess.CompletedProcess[str]:
    offline = os.environ | {"PROJ_NETWORK": "OFF"}
    done = subprocess.run(list(map(str, command)), text=True, capture_output=True, env=offline, timeout=120)
    assert done.returncode == 0, done.stderr
    return done


def info(*arguments: object) -> Any:
    return json.loads(run(PROGRAM, "info", "--json", *arguments).stdout)


def tile(path: Path, crs: str | None, place: tuple[float, float], point_format: int = 1, vlrs: Any = ()) -> Path:
    """200 points within a kilometre of a longitude and latitude; with no system, of `place` itself."""
    header = laspy.LasHeader(point_format=point_format, version="1.4" if point_format >= 6 else "1.2")
    header.vlrs.extend(vlrs)
    scale = 0.01
    if crs is not None:
        header.add_crs(pyproj.CRS(crs))
        place = pyproj.Transformer.from_crs(4326, pyproj.CRS(crs).to_2d(), always_xy=True).transform(*place)
        scale = 1e-7 if pyproj.CRS(crs).is_geographic else scale
    header.scales, header.offsets = [scale, scale, 0.01], [round(place[0], 2), round(place[1], 2), 0]
    las = laspy.LasData(header)
    las.X, las.Y, las.Z = np.random.default_rng(1).integers(0, 50_000, (3, 200))
    las.classification = [2] * 150 + [6] * 50
    las.write(path)
    return path


def keys(codes: dict[int, int], numbers: dict[int, float] = {}) -> list[Any]:
    entries = [(key, 0, 1, code) for key, code in codes.items()] + [(key, 34736, 1, i) for i, key in enumerate(numbers)]
    directory = b"".join(struct.pack("<4H", *entry) for entry in [(1, 1, 0, len(entries)), *sorted(entries)])
    records = {34735: directory, 34736: struct.pack(f"<{len(numbers)}d", *numbers.values())}
    return [laspy.VLR("LASF_Projection", number, record_data=data) for number, data in records.items() if data]


def meaning(crs: Any) -> list[Any]:
    """What does not depend on the spelling: each part's datum, projection and unit."""
    crs = pyproj.CRS(crs)
    if crs.is_bound or crs.is_compound:
        return [item for part in crs.sub_crs_list or [crs.source_crs] for item in meaning(part)]
    parameters = crs.coordinate_operation.params if crs.is_projected else []
    numbers = {each.code: pytest.approx(each.value * each.unit_conversion_factor) for each in parameters}
    datum = crs.datum.name.removesuffix(" ensemble")
    return [(datum, numbers, [pytest.approx(axis.unit_conversion_factor, rel=1e-9) for axis in crs.axis_info])]


def expect_system(path: Path, crs: str) -> None:
    header = laspy.read(path).header
    assert header.global_encoding.wkt or header.point_format.id < 6
    assert meaning(header.parse_crs()) == meaning(crs)
    assert meaning(
        json.loads(run(PDAL, "info", "--metadata", path).stdout)["metadata"]["srs"]["compoundwkt"]
    ) == meaning(crs)


def by_pyproj(path: Path, target: str) -> NDArray[np.float64]:
    las = laspy.read(path)
    way = pyproj.Transformer.from_crs(las.header.parse_crs(), target, always_xy=True)
    return np.column_stack(way.transform(*las.xyz.T))


@pytest.mark.parametrize(
    ("source", "target", "place", "point_format"),
    [
        ("EPSG:2154", "EPSG:25831", (3, 47), 1),
        ("EPSG:2154", "EPSG:4326", (3, 47), 6),
        ("EPSG:4326", "EPSG:32756", (151, -34), 1),
        ("EPSG:25832", "EPSG:3035", (9, 50), 6),  # Northing first.
        ("EPSG:2056", "EPSG:25832", (8, 47), 1),  # A change of datum.
        ("EPSG:2263+6360", "EPSG:26918+5703", (-74, 40.7), 6),
        ("EPSG:32631", "+proj=tmerc +lon_0=2.5 +k=1 +x_0=1000 +datum=WGS84", (3, 47), 1),
    ],
)
def test_a_reprojection_agrees_with_pyproj_to_the_grid(
    tmp_path: Path, source: str, target: str, place: tuple[float, float], point_format: int
) -> None:
    before, after = tile(tmp_path / "in.las", source, place, point_format), tmp_path / "out.las"
    assert "degrees" not in run(PROGRAM, "filter", before, "--reproject", target, "-o", after).stderr
    las = laspy.read(after)
    assert (las.header.scales[:2] <= (1e-7 if pyproj.CRS(target).is_geographic else 0.01)).all()
    assert (np.abs(las.xyz - by_pyproj(before, target)) <= 0.501 * las.header.scales).all()
    expect_system(after, target)


def test_files_of_different_systems_come_into_one(tmp_path: Path) -> None:
    files = [tile(tmp_path / f"{code}.las", f"EPSG:{code}", (6, 47)) for code in (25831, 25832, 4258)]
    assert "systems differ" in (said := run(PROGRAM, "info", *files).stderr) and "--reproject" in said
    assert (
        "systems differ" not in run(PROGRAM, "filter", *files, "--reproject", 2154, "-o", tmp_path / "all.las").stderr
    )
    las = laspy.read(tmp_path / "all.las")
    expected = np.concatenate([by_pyproj(file, "EPSG:2154") for file in files])
    assert (np.abs(las.xyz - expected) <= np.maximum(0.501 * las.header.scales, 1e-8)).all()
    expect_system(tmp_path / "all.las", "EPSG:2154")


OWN_LAMBERT = keys(
    {1024: 1, 2048: 4269, 3072: 32767, 3074: 32767, 3075: 8, 3076: 9003},
    {3078: 41, 3079: 43, 3084: -120, 3085: 40, 3086: 3937, 3087: 0},
)


@pytest.mark.parametrize(
    ("records", "steps", "crs"),
    [
        (keys({1024: 1, 3072: 2154}), ["--class", 2, "--mark", 64], "EPSG:2154"),
        (keys({1024: 1, 3072: 2154, 4099: 9001}), ["--class", 2, "--mark", 64], "EPSG:2154"),
        (keys({1024: 1, 3072: 2263, 4096: 5703, 4099: 9003}), ["--class", 2, "--mark", 64], "EPSG:2263+6360"),
        (
            OWN_LAMBERT,
            ["--class", 2, "--mark", 64],
            "+proj=lcc +lat_1=41 +lat_2=43 +lon_0=-120 +lat_0=40 +x_0=1200 +datum=NAD83 +units=us-ft",
        ),
        (keys({1024: 1, 3072: 2992}), ["--scale", 0.3048], "EPSG:2991"),
        (keys({1024: 1, 3072: 2992}), ["--translate", "1,2,3"], "EPSG:2992"),
        (keys({1024: 1, 3072: 2992}), ["--crs", "EPSG:2154+5720"], "EPSG:2154+5720"),
        ([], ["--crs", "EPSG:25832"], "EPSG:25832"),
    ],
)
def test_laspy_and_pdal_read_the_system(tmp_path: Path, records: Any, steps: list[object], crs: str) -> None:
    before = tile(tmp_path / "in.las", None, (700_000, 600_000), vlrs=records)
    run(PROGRAM, "filter", before, *steps, "-o", tmp_path / "out.las")
    expect_system(tmp_path / "out.las", crs)


def test_a_merge_that_raises_the_format_keeps_the_system(tmp_path: Path) -> None:
    files = [tile(tmp_path / f"{number}.las", "EPSG:2154", (3, 47), number) for number in (1, 6)]
    assert "differ" not in run(PROGRAM, "filter", *files, "-o", tmp_path / "both.las").stderr
    expect_system(tmp_path / "both.las", "EPSG:2154")


def test_info_gives_the_code_the_units_and_the_classes(tmp_path: Path) -> None:
    file = tile(tmp_path / "in.las", "EPSG:2263+5703", (-74, 40.7), 6)
    said = info(file)
    assert (said["epsg"], said["classes"]) == (2263, {"2": 150, "6": 50})
    assert said["units"] == {"horizontal": "US survey foot", "vertical": "metre"}
    said = info(file, "--class", 6, "--crs", "none")
    assert (said["epsg"], said["classes"]) == (None, {"6": 50})
    assert said["units"] == {"horizontal": None, "vertical": None}
    assert "but z is in m" in run(PROGRAM, "info", file, "--sor", "4:2").stderr


def test_a_cloud_knows_its_system(tmp_path: Path) -> None:
    file = tile(tmp_path / "in.las", "EPSG:2154", (3, 47))
    cloud = cs.read(file)
    assert cloud.crs[1:4] == (2154, "metre", None)
    assert cloud.classes() == {2: 150, 6: 50}
    cloud.steps = [cs.steps.reproject(pyproj.CRS(3035))]
    assert pyproj.CRS(cloud.crs.wkt) == pyproj.CRS(3035)
    np.testing.assert_allclose(cloud.positions(), by_pyproj(file, "EPSG:3035"), rtol=0, atol=1e-6)
    with pytest.warns(cs.CloudWarning, match="x and y are degrees"):
        cloud.steps = [cs.steps.reproject(4326), cs.steps.voxel(1)]
    cloud.steps = [cs.steps.crs(None)]
    assert cloud.crs == ("", None, None, None, "")


def test_arrays_are_reprojected_and_a_missing_grid_is_named(tmp_path: Path) -> None:
    cloud = cs.Cloud(np.array([[10.0, 50, 0]]), steps=[cs.steps.crs(4979), cs.steps.reproject("EPSG:4326+3855")])
    with pytest.warns(cs.CloudWarning, match="ballpark.*us_nga_egm08_25.tif"):
        assert cloud.positions()[0, 2] == 0


def test_a_grid_is_found_through_proj_data(tmp_path: Path) -> None:
    # A GTX geoid: its corner, its steps and its size, and then 40 m everywhere.
    (tmp_path / "flat.gtx").write_bytes(struct.pack(">4d2i4f", 49, 9, 2, 2, 2, 2, *[40] * 4))
    (tmp_path / "in.xyz").write_text("10 50 100\n")
    steps = ["--crs", "+proj=longlat +datum=WGS84 +geoidgrids=flat.gtx +vunits=m", "--reproject", "EPSG:4979"]
    done = run("env", f"PROJ_DATA={tmp_path}", PROGRAM, "info", "--json", tmp_path / "in.xyz", *steps)
    assert json.loads(done.stdout)["bounds"]["min"] == pytest.approx([10, 50, 140])
