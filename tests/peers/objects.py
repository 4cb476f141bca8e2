"""Compares --plane with Open3D's segment_plane, and the time of a lidar frame's steps with Open3D's.

usage: objects.py CLOUDSIEVE CORPUS    Needs numpy and open3d, and OpenGL for `cloudsieve bench`.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import open3d

STEPS = "--crop -60,-60,-3,60,60,3 --voxel 0.1 --plane 0.2 --invert --cluster 0.5:10"
SEEDS = 9


def run(*words: object) -> Any:
    return json.loads(subprocess.check_output([*map(str, words), "--backend", "cpu", "--json"]))


def cloud_of(points: Any) -> Any:
    return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))


def compare_planes(program: str, source: Path, distances: list[float]) -> bool:
    cloud = open3d.io.read_point_cloud(source, remove_nan_points=True) if source.suffix == ".pcd" else None
    cloud = cloud or cloud_of(np.fromfile(source, "f4").reshape(-1, 4)[:, :3])
    holds = True
    for distance in distances:
        ours = run(program, "info", source, "--plane", distance)["kept"]
        theirs = []
        for seed in range(SEEDS):
            open3d.utility.random.seed(seed)
            theirs.append(len(cloud.segment_plane(distance, 3, 1000)[1]))
        holds &= ours >= statistics.median(theirs)
        print(
            f"{source.name} --plane {distance}: {ours:,} points; Open3D's {SEEDS} runs of 1,000 iterations keep "
            f"{min(theirs):,} to {max(theirs):,}, median {statistics.median(theirs):,}"
        )
    return holds


def open3d_frame(points: Any) -> list[Any]:
    cloud = cloud_of(points).crop(open3d.geometry.AxisAlignedBoundingBox((-60, -60, -3), (60, 60, 3)))
    cloud = cloud.voxel_down_sample(0.1)
    cloud = cloud.select_by_index(cloud.segment_plane(0.2, 3, 1000)[1], invert=True)
    # With one point for a core, DBSCAN's clusters are the connected components.
    labels = np.asarray(cloud.cluster_dbscan(0.5, 1))
    sizes = np.bincount(labels)
    groups = np.split(np.asarray(cloud.points)[np.argsort(labels)], np.cumsum(sizes))
    return [cloud_of(group).get_axis_aligned_bounding_box() for group in groups if len(group) >= 10]


def race(program: str, kitti: Path, folder: Path) -> None:
    # The scan is made up to 130,000 points with a mirror image of its first.
    rows = np.fromfile(kitti, "f4").reshape(-1, 4)
    rows = np.concatenate([rows, rows[: 130_000 - len(rows)] * np.array([-1, 1, 1, 1], "f4")])
    rows.tofile(folder / "frame.bin")
    points = rows[:, :3].astype(np.float64)
    times = []
    for _ in range(SEEDS):
        start = time.perf_counter()
        boxes = open3d_frame(points)
        times.append(1000 * (time.perf_counter() - start))
    result = run(
        program, "bench", folder / "frame.bin", *STEPS.split(), "--new-points", "--frames", 25, "--size", "8x8"
    )
    ours, theirs = result["new_results"]["median_ms"], statistics.median(times)
    print(
        f"{STEPS}: {result['new_boxes']} boxes in {ours:.1f} ms; Open3D {len(boxes)} in {theirs:.1f} ms; "
        f"{theirs / ours:.1f} times"
    )


def main() -> int:
    program, corpus = sys.argv[1], Path(sys.argv[2])
    kitti = corpus / "bin" / "kitti_000001.bin"
    on_road = compare_planes(program, kitti, [0.05, 0.1, 0.2, 0.3])
    on_table = compare_planes(program, corpus / "pcd" / "table_scene_mug.pcd", [0.005, 0.01, 0.02])
    with tempfile.TemporaryDirectory() as folder:
        race(program, kitti, Path(folder))
    return 0 if on_road and on_table else 1


if __name__ == "__main__":
    sys.exit(main())
