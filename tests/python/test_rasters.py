"""Rasters against a NumPy model and GDAL, and volumes against geometry, from the program and from the package."""

import csv
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import CORPUS, require_gpu
from numpy.typing import NDArray

import cloudsieve as cs

Floats = NDArray[np.floating[Any]]
SITE = np.array([652_000.0, 6_862_000.0, 0.0])


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(cs.__file__).parent / 'bin'}:{os.environ['PATH']}")


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), text=True, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def gdal_info(file: str) -> Any:
    return json.loads(run("gdalinfo", "-json", file))


def gdal_values(file: str) -> Floats:
    run("gdal_translate", "-q", "-of", "ENVI", file, "raw")
    columns, rows = gdal_info(file)["size"]
    return np.fromfile("raw", np.float32).reshape(rows, columns)


def parameters_of(crs: str) -> dict[str, float | str]:
    """As GDAL understands a file's system, or one in words. Numbers have nine digits."""
    words = (word.partition("=")[::2] for word in run("gdalsrsinfo", "-o", "proj4", crs).split())
    return {key: float(f"{float(value):.9g}") if re.fullmatch(r"-?[\d.]+", value) else value for key, value in words}


def modelled(cells: NDArray[np.int64], values: Floats, reduce: str) -> Floats:
    """`cells` has each point's number along x and y."""
    where = cells[:, 1].max() - cells[:, 1], cells[:, 0] - cells[:, 0].min()
    count = np.zeros(np.ptp(cells, axis=0)[::-1] + 1)
    np.add.at(count, where, 1)
    if reduce == "count":
        return count
    grid = np.zeros_like(count) if reduce == "mean" else np.full_like(count, np.nan)
    {"mean": np.add, "min": np.fmin, "max": np.fmax}[reduce].at(grid, where, values)
    return grid / np.where(count > 0, count, np.nan) if reduce == "mean" else grid


def assert_same(found: Floats, model: Floats) -> None:
    """To the last place of a float32, which the model's own rounding may turn."""
    np.testing.assert_allclose(found, model.astype(np.float32), rtol=1.2e-7)


@pytest.mark.parametrize(
    ("value", "reduce"), [("z", "mean"), ("z", "min"), ("z", "max"), ("z", "count"), ("intensity", "mean")]
)
def test_a_geotiff_equals_the_model(value: str, reduce: str) -> None:
    # Millimetres, so that one point in 350 lies on a face; and more than one tile each way.
    run("cloudsieve", "filter", "sample:60000", "-o", "scan.las")
    scan = pytest.importorskip("laspy").read("scan.las")
    ground = np.asarray(scan.classification) == 2
    millimetres = np.rint(scan.xyz[ground, :2] * 1000).astype(np.int64)
    flags = ["--class", 2, "--cell", 0.7, "--value", value, "--reduce", reduce]
    run("cloudsieve", "raster", "scan.las", "-o", "program.tif", *flags)
    assert_same(gdal_values("program.tif"), modelled(millimetres // 700, np.asarray(scan[value])[ground], reduce))

    corners = gdal_info("program.tif")["cornerCoordinates"]
    assert corners["lowerLeft"] == pytest.approx(millimetres.min(0) // 700 * 0.7, abs=1e-6)
    assert corners["upperRight"] == pytest.approx((millimetres.max(0) // 700 + 1) * 0.7, abs=1e-6)

    options: dict[str, Any] = {"value": value, "reduce": reduce}
    raster = cs.raster(cs.read("scan.las", steps=[cs.steps.classes(2)]), 0.7, **options)
    raster.write("package.tif")
    assert Path("package.tif").read_bytes() == Path("program.tif").read_bytes()
    np.testing.assert_array_equal(raster.values, gdal_values("program.tif"))
    assert raster.extent[::2] == pytest.approx(corners["lowerLeft"], abs=1e-6)


@pytest.mark.parametrize(
    "crs",
    [
        "EPSG:2154",
        "EPSG:2154+5720",
        "EPSG:2263+6360",
        "EPSG:4326",
        "+proj=tmerc +lon_0=10.5 +k=0.9999 +x_0=200000 +ellps=GRS80",
        "+proj=lcc +lat_1=43 +lat_2=45.5 +lat_0=41.75 +lon_0=-120.25 +x_0=400000 +datum=NAD83 +units=ft",
    ],
)
def test_gdal_reads_the_system_and_the_layout(crs: str) -> None:
    Path("two.xyz").write_text("10.5 20.5 3\n14.5 22.5 4\n")
    run("cloudsieve", "raster", "two.xyz", "--crs", crs, "--cell", 1, "-o", "out.tif")
    assert parameters_of("out.tif") == parameters_of(crs)
    if crs.startswith("EPSG"):
        wkt = gdal_info("out.tif")["coordinateSystem"]["wkt"]
        assert all(f'ID["EPSG",{code}]' in wkt for code in crs[5:].split("+"))
    info = gdal_info("out.tif")
    assert info["geoTransform"] == [10, 1, 0, 23, 0, -1]
    assert info["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "DEFLATE"
    (band,) = info["bands"]
    assert (band["type"], band["block"], band["description"]) == ("Float32", [256, 256], "mean of z")
    assert np.isnan(float(band["noDataValue"]))


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the corpus")
@pytest.mark.parametrize("name", ["autzen_trim.laz", "ign_870000_6618000.laz", "ign_reunion.laz"])
def test_Corpus_tiles_keep_the_system_that_pdal_reads(name: str) -> None:
    run("cloudsieve", "raster", CORPUS / "las" / name, "--cell", 2, "--reduce", "max", "-o", "out.tif")
    scan = pytest.importorskip("laspy").read(CORPUS / "las" / name)
    cells = np.rint(scan.xyz[:, :2] * 1e4).astype(np.int64) // 20_000
    assert_same(gdal_values("out.tif"), modelled(cells, scan.xyz[:, 2], "max"))
    wkt = json.loads(run("pdal", "info", "--metadata", CORPUS / "las" / name))["metadata"]["srs"]["compoundwkt"]
    assert parameters_of("out.tif") == parameters_of(wkt)


def slope(x: Floats, y: Floats) -> Floats:
    return 140 + 0.2 * x - 0.1 * y


def cone(x: Floats, y: Floats) -> Floats:
    return np.maximum(6 * (1 - np.hypot(x, y) / 10), 0)


def wedge(x: Floats, y: Floats) -> Floats:
    """16 by 9, rising to a cliff of 4, and turned against the cells."""
    along, across = 0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x
    return np.where((abs(along) < 8) & (abs(across) < 4.5), (along + 8) / 4, 0)


def survey(heap: Any = None, seed: int = 1) -> Floats:
    """At random, a hundred points to the square metre, with a centimetre of noise."""
    random = np.random.default_rng(seed)
    x, y = random.uniform(-14, 14, (2, 78_400))
    z = slope(x, y) + random.normal(0, 0.01, len(x)) + (heap(x, y) if heap else 0)
    return np.column_stack([x + SITE[0], y + SITE[1], z])


@pytest.mark.parametrize(("heap", "exact"), [(cone, np.pi * 100 * 6 / 3), (wedge, 16 * 9 * 4 / 2)])
@pytest.mark.parametrize("base", ["rim", "outline", "before"])
def test_volumes_on_a_slope_are_those_of_geometry(heap: Any, exact: float, base: str) -> None:
    np.save("after.npy", survey(heap))
    np.save("before.npy", survey(seed=2))
    turns = np.linspace(0, 2 * np.pi, 7, endpoint=False)
    outline = SITE[:2] + 13 * np.column_stack([np.cos(turns), np.sin(turns)]) if base == "outline" else None
    flags = ["--against", "before.npy"] if base == "before" else ["--base", "rim"]
    if outline is not None:
        flags += ["--outline", ",".join(map(str, outline.ravel()))]
    said = json.loads(run("cloudsieve", "volume", "after.npy", "--cell", 0.5, "--json", *flags))
    assert said["net"] == pytest.approx(exact, rel=0.003)
    assert said["area"] == pytest.approx(28 * 28 if outline is None else 3.5 * 169 * np.sin(turns[1]), rel=0.01)
    assert said["area_unmatched"] == 0

    volume = cs.volume(
        cs.read("after.npy"), 0.5, base=cs.read("before.npy") if base == "before" else "rim", outline=outline
    )
    assert (volume.above, volume.below, volume.area) == (said["above"], said["below"], said["area"])
    assert np.nansum(volume.difference.values, dtype=float) / 4 == pytest.approx(volume.net)


@pytest.mark.parametrize(("heap", "exact"), [(cone, np.pi * 100 * 6 / 3), (wedge, 16 * 9 * 4 / 2)])
def test_without_noise_a_heap_is_all_cut_and_a_pit_all_fill(heap: Any, exact: float) -> None:
    x, y = (axis.ravel() for axis in np.meshgrid(*2 * [np.arange(-13.95, 14, 0.1)]))
    for sign in (1, -1):
        volume = cs.volume(cs.Cloud(np.column_stack([x, y, slope(x, y) + sign * heap(x, y)]) + SITE), 0.5, base="rim")
        assert [volume.above, volume.below][::sign] == pytest.approx([exact, 0], rel=0.003, abs=0.01)


def test_the_table_and_the_difference_are_saved_with_their_units() -> None:
    Path("pit.xyz").write_text("-0.5 0.5 -1\n0.5 0.5 -5\n2.5 0.5 -2\n")
    flags = ["--crs", "EPSG:2263+5703", "--cell", 1, "--base", -3, "--outline", "-1,0,3,0,3,1,-1,1"]
    said = run("cloudsieve", "volume", "pit.xyz", *flags, "-o", "d.tif", "--csv", "v.csv", "--name", '=a,"b"')
    assert "3.0000 ftUS²·m (0.27871 m³)" in said
    np.testing.assert_array_equal(gdal_values("d.tif")[-1, :4], [2, -2, np.nan, 1])
    (row,) = csv.DictReader(Path("v.csv").read_text().splitlines())
    assert list(row.values()) == ['\'=a,"b"', "pit.xyz", "-3", "1", "3", "2", "1", "3", "1", "US survey foot", "metre"]


def test_what_cannot_be_measured_is_refused_or_told() -> None:
    points = survey()[:500]
    cloud = cs.Cloud(points, steps=[cs.steps.crs(2154)])
    with pytest.raises(cs.Error, match="give --cell .* or more"):
        cs.raster(cloud, 1e-5)
    with pytest.raises(cs.UsageError, match="one of mean, min"):
        cs.raster(cloud, 1, reduce="median")  # type: ignore[arg-type]
    with pytest.raises(cs.Error, match="no point of .* is kept"):
        cs.raster(cs.Cloud(points, steps=[cs.steps.range("z", 999)]), 1)
    with pytest.raises(cs.UsageError, match="the base is a Cloud"):
        cs.volume(cloud, 1, base=points)  # type: ignore[arg-type]
    with pytest.raises(cs.UsageError, match="three corners"):
        cs.volume(cloud, 1, base="rim", outline=points[:4])
    with pytest.raises(cs.Error, match="but the reference"):
        cs.volume(cloud, 1, base=cs.Cloud(points, steps=[cs.steps.crs(25832)]))
    with pytest.warns(cs.CloudWarning, match="lacks data"):
        assert cs.volume(cloud, 0.5, base=0).area_unmatched > 300


def test_tensors_on_cuda_give_tensors() -> None:
    require_gpu()
    torch = pytest.importorskip("torch")
    after, before = (cs.Cloud(torch.tensor(points, device="cuda")) for points in (survey(cone), survey(seed=2)))
    with torch.cuda.stream(torch.cuda.Stream()):
        raster, volume = cs.raster(after, 0.5), cs.volume(after, 0.5, base=before)
        assert raster.values.is_cuda and volume.difference.values.is_cuda
        assert_same(
            raster.values.cpu().numpy(), modelled((survey()[:, :2] // 0.5).astype(int), survey(cone)[:, 2], "mean")
        )
        assert volume.difference.values.sum().item() / 4 == pytest.approx(np.pi * 200, rel=0.003)
