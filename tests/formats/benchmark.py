"""Times "read, threshold, write" beside PDAL and laspy, and measures peak memory.

usage: python tests/formats/benchmark.py PROGRAM TILE.laz [--points N] [--runs N] [--no-peers] [--formats]
Needs conda-forge's laspy, lazrs-python and pdal. The input is TILE repeated side by side, and the threshold keeps the
points at or below its median height. The programs take turns, and each one's fastest run is printed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

LASPY_JOB = """
import sys, laspy
las = laspy.read(sys.argv[1], laz_backend=laspy.LazBackend.LazrsParallel)
las.points = las.points[las.z <= float(sys.argv[3])]
las.write(sys.argv[2], laz_backend=laspy.LazBackend.LazrsParallel)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def make_input(tile_path: Path, path: Path, points: int) -> tuple[float, int]:
    """Returns the threshold, and the bytes of one record."""
    import laspy
    import numpy as np

    tile = laspy.read(tile_path)
    width, depth = int(np.ptp(tile.X)), int(np.ptp(tile.Y))
    with laspy.open(path, mode="w", header=tile.header) as writer:
        for copy, done in enumerate(range(0, points, len(tile.points))):
            part = tile.points[: points - done].copy()
            part.X += copy % 32 * width
            part.Y += copy // 32 * depth
            writer.write_points(part)
    # Just above a step of the grid, since laspy rounds a threshold to the nearest step.
    return float(
        (int(np.median(tile.Z)) + 0.25) * tile.header.scales[2] + tile.header.offsets[2]
    ), tile.point_format.size


def count_points(path: Path) -> int:
    import laspy

    return int(laspy.open(path).header.point_count)


def measure(command: list[str]) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("tile", type=Path)
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--formats", action="store_true", help="also time each other format, in and out")
    options = parser.parse_args()

    # A child's peak memory starts from its parent's, so this process leaves NumPy to a worker.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as worker:
        source = f"{folder}/in.laz"
        threshold, record_size = worker.submit(make_input, options.tile, Path(source), options.points).result()

        def ours(path: str, output: str, step: str = f"z::{threshold}") -> list[str]:
            return [options.program, "filter", path, "-o", output, "--backend", "cpu", "--range", step]

        jobs = {"cloudsieve": ours(source, f"{folder}/cloudsieve.laz")}
        if not options.no_peers:
            limits = f"--filters.range.limits=Z[:{threshold}]"
            jobs["pdal"] = [
                "pdal",
                "translate",
                source,
                f"{folder}/pdal.laz",
                "range",
                limits,
                "--writers.las.forward=all",
            ]
            jobs["laspy"] = [sys.executable, "-c", LASPY_JOB, source, f"{folder}/laspy.laz", str(threshold)]
        compared = list(jobs)
        for ending in ("las", "ply", "pcd", "npy", "csv") if options.formats else ():
            measure(ours(source, f"{folder}/in.{ending}", "z::"))
            jobs[ending] = ours(f"{folder}/in.{ending}", f"{folder}/{ending}.{ending}")

        runs: dict[str, list[Run]] = {name: [] for name in jobs}
        for _ in range(options.runs):
            for name, command in jobs.items():
                for old in Path(folder).glob(f"{name}.*"):
                    old.unlink()
                runs[name].append(measure(command))
        kept = {worker.submit(count_points, Path(f"{folder}/{name}.laz")).result() for name in compared}
        if len(kept) != 1:
            sys.exit(f"the programs kept different numbers of points: {kept}")

    records = options.points * record_size / 1e6
    cores = len(os.sched_getaffinity(0))
    print(f"{options.points:,} points, {kept.pop():,} kept, {records:.0f} MB of records, {cores} cores")
    print(f"{'':12}{'best s':>8}{'worst s':>9}{'CPU s':>8}{'peak MB':>9}")
    for name, results in runs.items():
        best, worst = min(results), max(results)
        peak = max(run.megabytes for run in results)
        print(f"{name:12}{best.seconds:8.2f}{worst.seconds:9.2f}{best.cpu_seconds:8.2f}{peak:9.0f}")


if __name__ == "__main__":
    main()
