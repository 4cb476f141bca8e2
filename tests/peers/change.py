"""Compares --distance with SciPy and Open3D, and --m3c2 with py4dgeo: the values, and the time taken.

usage: change.py CLOUDSIEVE CORPUS [POINTS]    Needs numpy, scipy, open3d and py4dgeo.

Each side's time includes its indexes, and no reading. M3C2 gets a fifth of the points.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import open3d
import py4dgeo
from scipy.spatial import KDTree


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


class Epochs:
    """Two clouds, as arrays and as files."""

    def __init__(self, program: str, name: str, now: Any, before: Any) -> None:
        self.program, self.name, self.now, self.before = program, name, now, before
        np.save("now.npy", now)
        np.save("before.npy", before)

    def ours(self, *step: str) -> tuple[Any, float]:
        flags = ["now.npy", "--against", "before.npy", *step, "--backend", "cpu"]
        run(self.program, "filter", *flags, "-o", "out.npy", "--force")
        bench = json.loads(run(self.program, "bench", *flags, "--frames", 1, "--size", "64x64", "--json"))
        return np.load("out.npy"), bench["steps_ms"] / 1000

    def report(self, step: str, peer: str, ours: float, theirs: float, differing: int) -> None:
        print(
            f"{self.name}, {len(self.now):,} points, {step}: {ours:.2f} s, {peer} {theirs:.2f} s, "
            f"{theirs / ours:.1f} times; {differing} values differ"
        )

    def distance(self) -> bool:
        found, ours = self.ours("--distance")
        now, before = (open3d.geometry.PointCloud(open3d.utility.Vector3dVector(p)) for p in (self.now, self.before))
        expected, theirs = timed(lambda: now.compute_point_cloud_distance(before))
        wrong = ~np.isclose(found["distance"], np.asarray(expected), rtol=5e-7, atol=1e-9)
        scipy = KDTree(self.before, balanced_tree=False).query(self.now[::20], workers=-1)[0]
        wrong[::20] |= ~np.isclose(found["distance"][::20], scipy, rtol=5e-7, atol=1e-9)
        self.report("--distance", "Open3D", ours, theirs, wrong.sum())
        return not wrong.any()

    def m3c2(self, radius: float) -> bool:
        # py4dgeo cuts a cylinder into ceil(reach / radius) pieces. If two meet at the point itself, it may count twice.
        reach = 8.5 * radius
        argument = f"{2 * radius}:{radius}:{reach}"
        found, ours = self.ours("--m3c2", argument)

        def peer() -> Any:
            epochs = py4dgeo.Epoch(self.now), py4dgeo.Epoch(self.before)
            return py4dgeo.M3C2(
                epochs=epochs,
                corepoints=self.now,
                normal_radii=[2 * radius],
                cyl_radius=radius,
                max_distance=reach,
            ).run()

        (change, spread), theirs = timed(peer)
        # py4dgeo takes the first epoch from the second, and makes up a normal where there is no plane.
        has_both = ~np.isnan(found["m3c2"])
        wrong = has_both & ~np.isclose(found["m3c2"], -change, rtol=0, atol=1e-3)
        wrong |= has_both & ~np.isclose(found["m3c2_lod"], spread["lodetection"], rtol=0, atol=1e-3, equal_nan=True)
        step = f"--m3c2 {argument} ({np.mean(spread['num_samples1']):.0f} points a cylinder)"
        self.report(step, "py4dgeo", ours, theirs, wrong.sum())
        print(f"  {np.sum(~has_both & ~np.isnan(change))} have a value only from py4dgeo")
        # A point within rounding of a cylinder's wall may go either way.
        return bool(wrong.mean() < 1e-3)


def positions(program: str, source: object) -> Any:
    run(program, "filter", source, "-o", "read.npy", "--force")
    points = np.load("read.npy")
    return np.column_stack([points[axis] for axis in "xyz"]).astype(np.float64)


def tiled_halves(scan: Any, points: int) -> tuple[Any, Any]:
    """Two random halves of copies of a scan side by side, of which one has risen."""
    copies = 2 * points // len(scan) + 1
    shifts = np.array([(i % 10, i // 10, 0) for i in range(copies)]) * np.ptp(scan, axis=0)
    whole = (shifts[:, None] + scan).reshape(-1, 3)[: 2 * points]
    is_now = np.random.default_rng(1).random(len(whole)) < 0.5
    return whole[is_now] + (0, 0, 0.5), whole[~is_now]


def main() -> int:
    program, corpus = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).absolute()
    points = int(float(sys.argv[3])) if len(sys.argv) > 3 else 5_000_000
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        scan = positions(program, corpus / "las" / "autzen_trim.laz")

        def samples(count: int) -> Epochs:
            sizes = count, count * 101 // 100
            return Epochs(program, "the sample", *(positions(program, f"sample:{size}") for size in sizes))

        agreements = [
            samples(points).distance(),
            Epochs(program, "Autzen", *tiled_halves(scan, points)).distance(),
            samples(points // 5).m3c2(round(0.5 * (5e7 / points) ** 0.5, 2)),
            Epochs(program, "Autzen", *tiled_halves(scan, points // 5)).m3c2(10.0037),
        ]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
