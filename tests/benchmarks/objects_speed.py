"""Times a lidar frame from new points to boxes, --cluster at scale, and the size slider over 100,000 boxes.

usage: objects_speed.py CLOUDSIEVE CORPUS [--only frame slider large] [--scale S] [--keep FOLDER]
"""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np
from harness import bench, row, times

FRAME_STEPS = "--crop -60,-60,-3,60,60,3 --voxel 0.1 --plane 0.2 --invert --cluster 0.5:10"


def write_frame(corpus: Path, target: Path) -> Path:
    """A KITTI scan, made up to 130,000 points with a mirror image of its first."""
    rows = np.fromfile(corpus / "bin" / "kitti_000001.bin", "f4").reshape(-1, 4)
    np.concatenate([rows, rows[: 130_000 - len(rows)] * np.array([-1, 1, 1, 1], "f4")]).tofile(target)
    return target


def write_blobs(target: Path, count: int) -> Path:
    """So many of 5 to 195 points, which the slider keeps, and a quarter as many that are smaller. They are 4 apart."""
    random = np.random.default_rng(1)
    sizes = random.permutation(np.concatenate([random.integers(5, 196, count), random.integers(1, 5, count // 4)]))
    across = math.isqrt(len(sizes))
    places = np.arange(len(sizes))
    corners = 4 * np.column_stack([places % across, places // across, 0 * places]).astype("f4")
    np.save(
        target, np.repeat(corners, sizes, axis=0) + random.random((sizes.sum(), 3), "f4") * np.array([2, 1, 1], "f4")
    )
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", default=["frame", "slider", "large"])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes, but for the frame's")
    parser.add_argument("--keep", type=Path, help="a folder to leave the clouds in")
    options = parser.parse_args()
    frames = f"--frames {max(1, int(100 * options.scale))} --color cluster"
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        row("Work", "Points", "Boxes", "Time")
        row("---", "---", "---", "---")
        if "frame" in options.only:
            frame = write_frame(options.corpus, folder / "frame.bin")
            result = bench(options.program, frame, f"{FRAME_STEPS} --new-points {frames}")
            for key, label in ("new_results", "its boxes on the host"), ("new_picture", "its picture"):
                row(f"A new frame to {label}", f"{result['points']:,}", result["new_boxes"], times(result[key]))
        if "slider" in options.only:
            blobs = write_blobs(folder / "blobs.npy", int(1e5 * options.scale))
            for style in "aligned", "upright":
                result = bench(options.program, blobs, f"--cluster 1.9:5 --cluster-boxes {style} {frames}")
                row(
                    f"The size slider, {style}", f"{result['points']:,}", f"{result['boxes']:,}", times(result["frame"])
                )
        if "large" in options.only:
            radius = 0.15 / math.sqrt(options.scale)
            for source, step in ("sample", f"{radius:.3g}:10"), (options.corpus / "las" / "autzen_trim.laz", "3:10"):
                result = bench(
                    options.program, source, f"--points {int(1e8 * options.scale)} --cluster {step} {frames}"
                )
                cells = f"{result['points']:,}", f"{result['boxes']:,}"
                row(f"`--cluster {step}` on {Path(source).stem}", *cells, f"{result['steps_ms']:.0f} ms")
                row("Its size slider", *cells, times(result["frame"]))


if __name__ == "__main__":
    main()
