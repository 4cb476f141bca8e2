"""Checks that laspy, PDAL and Open3D read what cloudsieve writes, and agree on the fields.

usage: python tests/formats/peers.py PROGRAM FILE...
Needs conda-forge's laspy, lazrs-python, open3d and pdal. Each FILE is written in every format. The reference is the
NPY output as NumPy reads it, which for a LAS source is itself compared with laspy's reading of the source.
"""

import csv
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import open3d
from numpy.typing import NDArray

Fields = dict[str, NDArray[Any]]
CHANNELS = ("red", "green", "blue")
PDAL_POINTS = 5000


class Disagreement(Exception):
    pass


def require(condition: object, what: str) -> None:
    if not condition:
        raise Disagreement(what)


def plain(name: str) -> str:
    """The spelling that all the programs share."""
    return re.sub(r"^normal", "n", re.sub(r"^(scalar|diffuse)|[^a-z0-9]", "", name.lower()))


def npy_fields(path: Path) -> Fields:
    array = np.load(path)
    if array.dtype.names is None:
        return dict(zip("xyz", array.T))
    return {name: array[name] for name in array.dtype.names}


def las_fields(path: Path) -> Fields:
    las = laspy.read(path)
    fields = {}
    for name in las.point_format.dimension_names:
        values = np.asarray(las[name.lower() if name in "XYZ" else name])
        if values.ndim == 1:
            fields[name.lower() if name in "XYZ" else name] = values
        else:
            fields.update({f"{name}_{i}": column for i, column in enumerate(values.T)})
    return fields


def pdal_fields(path: Path) -> Fields:
    table = path.with_name("pdal.txt")
    options = [f"--filters.head.count={PDAL_POINTS}", "--writers.text.precision=17"]
    done = subprocess.run(
        ["pdal", "translate", path, table, "head", *options], capture_output=True, text=True, check=False
    )
    require(done.returncode == 0, done.stderr.strip())
    fields = csv_fields(table)
    fields.pop("RGB", None)  # PDAL does not unpack PCD's colour.
    return fields


def csv_fields(path: Path) -> Fields:
    with path.open() as text:
        names = next(csv.reader(text))
        return dict(zip(names, np.loadtxt(text, delimiter=",", ndmin=2).T))


def open3d_fields(path: Path) -> Fields:
    cloud = open3d.io.read_point_cloud(str(path))
    points = np.asarray(cloud.points)
    if b"\nSIZE 8 8 8" in path.read_bytes()[:4096]:  # Only the tensor reader knows float64 in PCD.
        points = open3d.t.io.read_point_cloud(str(path)).point.positions.numpy()
    fields = dict(zip("xyz", points.T))
    if cloud.has_colors():
        fields.update(zip(CHANNELS, np.rint(np.asarray(cloud.colors).T * 255)))
    if cloud.has_normals():
        fields.update(zip(("nx", "ny", "nz"), np.asarray(cloud.normals).T))
    return fields


def as_bytes(fields: Mapping[str, NDArray[Any]], depth: Mapping[str, NDArray[Any]]) -> Fields:
    """The colour in 8 bits, where `depth` shows how deep it is."""
    top = max(depth[name].max() for name in CHANNELS)
    if top > 255:
        return {name: fields[name] // 256 for name in CHANNELS}
    return {name: np.rint(fields[name] * (255.0 if top < 2 else 1)) for name in CHANNELS}


def compare(read: Fields, reference: Fields, grid: float) -> int:
    """Returns the number of fields that were compared."""
    ours = {plain(name): values for name, values in reversed(reference.items())}
    theirs = {plain(name): values for name, values in reversed(read.items())}
    theirs.update({name[:-3]: theirs[name] for name in list(theirs) if name.endswith("raw")})
    count = len(theirs["x"])
    require(count in (len(ours["x"]), PDAL_POINTS), f"{count} points")
    if all(name in ours and name in theirs for name in CHANNELS):
        depth = theirs if count == len(ours["x"]) or theirs["red"].max() > 255 else ours
        if not all(np.array_equal(theirs[name], ours[name][:count]) for name in CHANNELS):
            theirs.update(as_bytes(theirs, depth) if depth is theirs else {})
            ours.update(as_bytes(ours, ours))
    shared = ours.keys() & theirs.keys()
    for name in shared:
        expected = ours[name][:count]
        rtol = 1e-7 if expected.dtype == np.float32 and name not in "xyz" else 1e-15
        atol = max(grid, 1e-13) if name in "xyz" else 1e-16
        require(np.allclose(theirs[name], expected, rtol=rtol, atol=atol, equal_nan=True), f"{name} differs")
    return len(shared)


def compare_las(source: Path, written: Path) -> int:
    before, after = laspy.read(source), laspy.read(written)
    require(before.points.array.tobytes() == after.points.array.tobytes(), "the records differ")
    for name in ("version", "scales", "offsets"):
        require(np.array_equal(getattr(before.header, name), getattr(after.header, name)), f"{name} differs")
    require(before.header.point_format.id == after.header.point_format.id, "the point format differs")

    def records(las: laspy.LasData) -> list[tuple[str, int, bytes]]:
        every = [*las.vlrs, *(las.evlrs or [])]
        return [(r.user_id, r.record_id, r.record_data_bytes()) for r in every if r.user_id != "copc"]

    require(records(before) == records(after), "the VLRs differ")
    require(np.array_equal(after.header.mins, after.xyz.min(axis=0)), "the header's bounds are wrong")
    require(np.array_equal(after.header.maxs, after.xyz.max(axis=0)), "the header's bounds are wrong")
    return len(before.points.array.dtype)


def check_file(program: str, source: Path, folder: Path) -> bool:
    def write(ending: str) -> Path:
        path = folder / f"out.{ending}"
        subprocess.run([program, "filter", source, "-o", path, "--force"], check=True, capture_output=True)
        return path

    reference = npy_fields(write("npy"))
    if len(reference["x"]) == 0:
        return True
    from_las = source.suffix in (".las", ".laz")
    results = []

    def check(label: str, action: Callable[..., int], *arguments: object) -> None:
        try:
            results.append(f"{label} {action(*arguments)}")
        except Disagreement as error:
            results.append(f"{label} FAILS ({error})")

    def agrees(reader: Callable[[Path], Fields], path: Path, grid: float = 0) -> int:
        return compare(reader(path), reference, grid)

    if from_las:
        check("source/laspy", agrees, las_fields, source)
    for ending in ("las", "laz"):
        path = write(ending)
        header = laspy.open(path).header
        grid = 0 if from_las else 0.501 * header.scales.max()
        if from_las:
            check(f"{ending}/laspy", compare_las, source, path)
        else:
            check(f"{ending}/laspy", agrees, las_fields, path, grid)
        if header.point_format.id not in (4, 5, 9, 10):  # PDAL reads no waveform formats.
            check(f"{ending}/pdal", agrees, pdal_fields, path, grid)
    for ending in ("ply", "pcd"):
        path = write(ending)
        check(f"{ending}/pdal", agrees, pdal_fields, path)
        check(f"{ending}/open3d", agrees, open3d_fields, path)
    path = write("csv")
    check("csv/numpy", agrees, csv_fields, path)
    check("csv/pdal", agrees, pdal_fields, path)
    print(f"{source.name}: {', '.join(results)}", flush=True)
    return not any("FAILS" in result for result in results)


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        agreed = [check_file(sys.argv[1], Path(name), Path(folder)) for name in sys.argv[2:]]
    print(f"{sum(agreed)} of {len(agreed)} files agree; each number is the fields compared")
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
