"""Compares --align with small_gicp: the error in the pose, and the time taken.

usage: aligning.py CLOUDSIEVE CORPUS [POINTS]    Needs numpy and small_gicp.

Each side starts from two arrays and no guess, has every core that it is given, and shows its median of three runs.
small_gicp's time depends on the voxels that it thins the clouds to, so it runs with its default and with finer ones.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import small_gicp


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


def positions(program: str, source: object) -> Any:
    run(program, "filter", source, "--fields", "x,y,z", "-o", "read.npy", "--force")
    return np.load("read.npy").astype(np.float64)


class Pair:
    """Two clouds, and the pose that takes the source onto the target."""

    def __init__(self, name: str, source: Any, target: Any, pose: Any, reach: float) -> None:
        self.name, self.source, self.target, self.pose, self.reach = name, source, target, pose, reach

    def report(self, who: str, pose: Any, seconds: float) -> tuple[float, float]:
        left = np.linalg.inv(self.pose) @ pose
        skew = left[:3, :3] - left[:3, :3].T
        degrees = float(np.degrees(np.arctan2(np.linalg.norm(skew) / np.sqrt(2), np.trace(left[:3, :3]) - 1)))
        shift = float(np.linalg.norm(left[:3, 3]))
        print(f"  {who:28}{1000 * seconds:8.1f} ms{1000 * shift:9.2f} mm{degrees:9.4f}°", flush=True)
        return shift, degrees

    def ours(self, program: str) -> tuple[float, float]:
        print(f"{self.name}, {len(self.source):,} points")
        np.save("source.npy", self.source)
        np.save("target.npy", self.target)
        flags = ["source.npy", "--against", "target.npy", "--align", self.reach, "--backend", "cpu", "--json"]
        pose = np.reshape(json.loads(run(program, "info", *flags))["steps"][-1]["matrix"], (4, 4))
        # As a layer, the target is not read again for each run.
        bench = json.loads(run(program, "bench", *flags, "--layer", "target.npy", "--frames", 1, "--size", "64x64"))
        return self.report("cloudsieve", pose, bench["steps_ms"] / 1000)

    def theirs(self, voxel: float) -> None:
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            result = small_gicp.align(
                self.target,
                self.source,
                downsampling_resolution=voxel,
                max_correspondence_distance=self.reach,
                num_threads=len(os.sched_getaffinity(0)),
            )
            seconds.append(time.perf_counter() - start)
        self.report(f"small_gicp, voxels of {voxel}", result.T_target_source, sorted(seconds)[1])


def valley(program: str, points: int) -> Pair:
    """Samples of different sizes have different points."""
    source, target = (positions(program, f"sample:{size}") for size in (points, points * 101 // 100))
    middle = target.mean(axis=0)
    cosine, sine = np.cos(np.radians(0.2)), np.sin(np.radians(0.2))
    pose = np.array([[cosine, -sine, 0, 0.8], [sine, cosine, 0, -0.5], [0, 0, 1, 0.3], [0, 0, 0, 1]])
    return Pair("the sample", (source - middle - pose[:3, 3]) @ pose[:3, :3], target - middle, pose, 3)


def main() -> int:
    program, corpus = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).absolute() / "pairs"
    is_right = True
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)

        def scans(name: str) -> Pair:
            source, target = (positions(program, corpus / f"{name}_{role}.ply") for role in ("source", "target"))
            return Pair(name, source, target, np.loadtxt(corpus / f"{name}_T.txt"), 1)

        for pair, voxels, most_shift, most_degrees in (
            (scans("split"), (0.25, 0.1, 0.05), 0.001, 0.02),
            (scans("velodyne"), (0.25, 0.1), 0.02, 0.3),
            (valley(program, int(float(sys.argv[3])) if len(sys.argv) > 3 else 1_000_000), (0.25, 1), 0.01, 0.01),
        ):
            shift, degrees = pair.ours(program)
            is_right &= shift <= most_shift and degrees <= most_degrees
            for voxel in voxels:
                pair.theirs(voxel)
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
