"""Compares the neighbour steps with PDAL and Open3D: the points kept from real files, and the time taken.

usage: steps.py CLOUDSIEVE CORPUS [--time]    Needs numpy, open3d and the pdal program.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import open3d


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


class Peers:
    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.agree = True

    def sieve(self, source: object, *steps: str) -> tuple[Any, Any]:
        """The kept points' fields, and their source indices."""
        points, indices = self.folder / "points.npy", self.folder / "indices.npy"
        run(self.program, "filter", source, "-o", points, "--indices", indices, "--force", *steps)
        return np.load(points), np.load(indices)

    def cloud(self, source: object, *steps: str) -> Any:
        points, _ = self.sieve(source, *steps)
        return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(positions(points)))

    def pdal(self, source: Path, stage: dict[str, Any], field: str) -> Any:
        table = self.folder / "pdal.csv"
        writer = {"type": "writers.text", "filename": str(table), "order": field, "keep_unspecified": False}
        pipeline = self.folder / "pipeline.json"
        pipeline.write_text(json.dumps([{"type": "readers.las", "filename": str(source)}, stage, writer]))
        run("pdal", "pipeline", pipeline)
        return np.loadtxt(table, skiprows=1)

    def report(self, what: str, differing: int, total: int) -> None:
        # Ties, and scores within rounding of the threshold, may go either way.
        self.agree &= differing <= total / 5000
        print(f"{what}: {differing} of {total} differ")

    def compare(self, source: Path, radius: float) -> None:
        cloud = self.cloud(source)
        total = len(cloud.points)
        cases: list[tuple[tuple[str, str], dict[str, Any], Any]] = [
            (("--sor", "8:2"), {"mean_k": 8, "multiplier": 2}, cloud.remove_statistical_outlier(9, 2)),
            (
                ("--radius", f"{radius}:4"),
                {"method": "radius", "radius": radius, "min_k": 4},
                cloud.remove_radius_outlier(4, radius),
            ),
        ]
        for step, stage, theirs in cases:
            _, ours = self.sieve(source, *step)
            classes = self.pdal(source, {"type": "filters.outlier", "class": 30, **stage}, "Classification")
            for peer, kept in ("Open3D", theirs[1]), ("PDAL", np.flatnonzero(classes != 30)):
                self.report(f"{source.name} {' '.join(step)}, {peer}", len(np.setxor1d(ours, kept)), total)

        # Open3D's grid starts half a cell before the cloud's corner.
        corner = cloud.get_min_bound() - radius / 2
        shift = "--translate=" + ",".join(str(-value) for value in corner)
        centroids = self.cloud(source, shift, "--voxel", f"{radius}:centroid").translate(corner)
        expected = cloud.voxel_down_sample(radius)
        apart = int(np.sum(np.asarray(centroids.compute_point_cloud_distance(expected)) > 1e-6))
        self.report(f"{source.name} --voxel, Open3D", apart + abs(len(expected.points) - len(centroids.points)), total)

    def compare_hag(self, source: Path) -> None:
        ours = self.sieve(source, "--hag")[0]["hag"]
        theirs = self.pdal(source, {"type": "filters.hag_nn"}, "HeightAboveGround")
        self.report(f"{source.name} --hag, PDAL", np.sum(np.abs(ours - theirs) > 1e-3), len(ours))

    def compare_normals(self, source: Path) -> None:
        points, _ = self.sieve(source, "--normals", "16")
        # Open3D sums squares of coordinates, which loses the digits of those far from the origin.
        near = positions(points) - positions(points).mean(axis=0)
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(near))
        cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(17), fast_normal_computation=False)
        ours = np.column_stack([points[name] for name in ("nx", "ny", "nz")])
        apart = np.flatnonzero(~(np.linalg.norm(np.cross(ours, np.asarray(cloud.normals)), axis=1) < 1e-3))
        tree = open3d.geometry.KDTreeFlann(cloud)
        gaps = [np.ptp(np.asarray(tree.search_knn_vector_3d(near[i], 18)[2])[-2:]) for i in apart]
        ties = sum(gap < 1e-7 for gap in gaps)
        self.report(f"{source.name} --normals, Open3D, beside {ties} ties", len(apart) - ties, len(ours))

    def tiled(self, source: Path) -> Path:
        """Copies of a scan side by side, 10 million points in all."""
        tile = positions(self.sieve(source)[0])
        shifts = np.array([(i % 10, i // 10, 0) for i in range(10**7 // len(tile) + 1)]) * np.ptp(tile, axis=0)
        np.save(self.folder / "tiled.npy", (shifts[:, None] + tile).reshape(-1, 3)[: 10**7])
        return self.folder / "tiled.npy"

    def race(self, source: object, radius: float, voxel: float) -> None:
        cloud = self.cloud(source)
        races: list[tuple[str, str, Callable[[], object]]] = [
            ("--sor", "8:2", lambda: cloud.remove_statistical_outlier(9, 2)),
            ("--radius", f"{radius}:4", lambda: cloud.remove_radius_outlier(4, radius)),
            ("--voxel", f"{voxel}", lambda: cloud.voxel_down_sample(voxel)),
        ]
        for flag, argument, theirs in races:
            start = time.perf_counter()
            theirs()
            seconds = time.perf_counter() - start
            bench = run(self.program, "bench", source, flag, argument, "--backend", "cpu", "--frames", 1, "--json")
            ours = json.loads(bench)["steps_ms"] / 1000
            print(f"{source} {flag} {argument}: {ours:.2f} s, Open3D {seconds:.2f} s, {seconds / ours:.1f} times")


def positions(points: Any) -> Any:
    if points.dtype.names is None:
        return points
    return np.column_stack([points[axis] for axis in "xyz"]).astype(np.float64)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        peers = Peers(sys.argv[1], Path(folder))
        scans = Path(sys.argv[2]) / "las"
        if "--time" in sys.argv:
            peers.race("sample:1e7", radius=0.25, voxel=0.5)
            peers.race(peers.tiled(scans / "autzen_trim.laz"), radius=4, voxel=5)
            return 0
        for name, radius in ("autzen_trim.laz", 3.0037), ("ign_870000_6618000.laz", 0.50037):
            peers.compare(scans / name, radius)
            peers.compare_hag(scans / name)
            peers.compare_normals(scans / name)
        return 0 if peers.agree else 1


if __name__ == "__main__":
    sys.exit(main())
