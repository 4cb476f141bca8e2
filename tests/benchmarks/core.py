#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, and prints them as its tables' rows. Needs NumPy and a large GPU.

usage: tests/benchmarks/core.py CLOUDSIEVE SCAN [--only PART...] [--layered SCAN] [--beside OLDER]
SCAN is autzen_trim.laz. The part "laz" also takes a scan in point format 6 to 8. An older program is run beside ours.
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import bench, gpu_memory_left, row, times, write_tiled

LOADED_POINTS = 200_000_000


class Benchmarks:
    def __init__(self, program: Path, scan: Path, layered: Path | None, older: Path | None) -> None:
        self.program = program
        self.scan = scan
        self.layered = layered
        self.older = older
        self.clouds = {"Sample": "sample", "Autzen": str(scan)}

    def frame_rows(self, cases: list[tuple[str, str]]) -> None:
        for points, flags in cases:
            for name, source in self.clouds.items():
                result = bench(self.program, source, f"--points {points} {flags}")
                frame = result["frame"]
                kept = f"{result['kept'] / result['points']:.0%} kept"
                share = f"{result['frame_share_of_copy']:.0%} of {result['copy']['gb_per_s']:.0f} GB/s"
                memory = f"{result.get('gpu_bytes_per_point', math.nan):.1f} bytes a point"
                row(result["device"], points, flags, name, times(frame), kept, share, memory)
                if "baseline" not in result:
                    continue
                for key, label in (("baseline_splat", "splat"), ("baseline", "GL_POINTS")):
                    ratio = result[key]["median_ms"] / frame["median_ms"]
                    row(f"the plain way, by {label}", times(result[key]), f"{ratio:.1f} times as long")
                box = f"{result['aabb']['median_ms']:.2f} ms, {result['aabb_share_of_copy']:.0%} of the copy"
                row("the box", f"every point: {box}", f"by blocks: {result['aabb_by_blocks_ms']:.2f} ms")

    def frames(self) -> None:
        self.frame_rows(
            [
                ("1e7", "--slider z"),
                ("1e8", "--slider z"),
                ("1e9", "--slider z --baseline"),
                ("1e9", "--slider intensity --orbit"),
                ("2e9", "--slider none --orbit"),
            ]
        )

    def cpu(self) -> None:
        for name, source in self.clouds.items():
            result = bench(self.program, source, "--points 1e7 --size 1280x720 --backend cpu", cores="0,1")
            row(result["device"], name, times(result["frame"]), f"{result['frame_share_of_copy']:.0%} of the copy")

    def tiled(self, scan: Path, target: Path, points: int) -> None:
        one, las = target.with_name("one.las"), target.with_suffix(".las")
        subprocess.run([self.program, "filter", scan, "-o", one, "--force"], check=True, stdout=subprocess.DEVNULL)
        write_tiled(one, las, points)
        if las != target:
            subprocess.run([self.program, "filter", las, "-o", target], check=True, stdout=subprocess.DEVNULL)
            las.unlink()

    def loading_row(self, program: Path, file: Path, repeats: int) -> None:
        command = [str(program), "bench", str(file), "--json", "--panel", "--frames", "1"]
        runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
        result = sorted(runs, key=lambda run: run["load"]["ms"])[repeats // 2]
        load = result["load"]
        rates = ", ".join(f"{run['load']['million_points_per_s']:.1f}" for run in runs)
        first = max(run["preview"]["ms"] for run in runs)
        row(
            program,
            f"{file.name}, {file.stat().st_size / 1e9:.2f} GB",
            f"median {load['ms']:.0f} ms, of which reading {load['reading_ms']:.0f}",
            f"{rates} million points a second",
            f"first {result['preview']['points']:,} points within {first:.0f} ms",
        )

    def loading(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            las = Path(folder, "tiled.las")
            self.tiled(self.scan, las, LOADED_POINTS)
            os.sync()
            self.loading_row(self.program, las, 3)

    def laz(self) -> None:
        programs = [(self.program, 3), *([(self.older, 1)] if self.older else [])]
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.laz"), Path(folder, "out.laz")
            self.tiled(self.scan, source, 100_000_000)
            for program, repeats in programs:
                seconds = []
                for _ in range(repeats):
                    output.unlink(missing_ok=True)
                    command = [str(program), "filter", str(source), "--sor", "8:2", "-o", str(output)]
                    start = time.perf_counter()
                    kept = subprocess.check_output(command, text=True).split(": ")[-1].strip()
                    seconds.append(f"{time.perf_counter() - start:.2f}")
                row(program, "LAZ, --sor 8:2, LAZ", kept, f"{', '.join(seconds)} s")
        for scan in filter(None, (self.scan, self.layered)):
            with tempfile.TemporaryDirectory() as folder:
                source = Path(folder, scan.name)
                self.tiled(scan, source, 500_000_000)
                for program, repeats in programs:
                    self.loading_row(program, source, repeats)

    def busy(self) -> None:
        """--each on two cores: alone, as a worker of Dask, and beside a process that keeps one of them busy."""
        pinned = ["taskset", "-c", "0,1"]
        with tempfile.TemporaryDirectory() as folder:
            tiles = [Path(folder, f"{number}.las") for number in range(40)]
            for tile in tiles:
                subprocess.run([self.program, "filter", self.scan, "-o", tile], check=True, stdout=subprocess.DEVNULL)

            def seconds(steps: str, **variables: str) -> float:
                flags = f"--each -o {folder}/out --force --backend cpu {steps}".split()
                command = list(map(str, [*pinned, self.program, "filter", *tiles, *flags]))
                start = time.perf_counter()
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | variables)
                return time.perf_counter() - start

            for steps in ("--range z:p5:p95", "--sor 8:2"):
                alone, under_dask = seconds(steps), seconds(steps, OMP_NUM_THREADS="1")
                with subprocess.Popen([*pinned, "sh", "-c", "while :; do :; done"]) as other:
                    try:
                        beside = seconds(steps)
                    finally:
                        other.kill()
                row(steps, f"alone {alone:.2f} s", f"OMP_NUM_THREADS=1 {under_dask:.2f} s", f"beside {beside:.2f} s")

    def exactness(self) -> None:
        tests = self.program.parent / "tests" / "unit_tests"
        for points in ("1e9", "2.2e9"):
            command = [str(tests), "--gtest_brief=1", "--gtest_filter=*Scale.Frames*/cuda"]
            environment = os.environ | {"CLOUDSIEVE_TEST_POINTS": points, "CLOUDSIEVE_REQUIRE_GPU": "1"}
            subprocess.run(command, check=True, env=environment)
            row(points, "mask, count, box and picture agree")

    def step_row(self, name: str, source: object, flags: str, with_older: bool = True) -> None:
        cells = []
        for program in filter(None, (self.program, self.older if with_older else None)):
            command = [str(program), "bench", str(source), "--json", "--panel", "--frames", "30", *flags.split()]
            done = subprocess.run(command, capture_output=True, text=True, check=program == self.program)
            if done.returncode != 0:
                cells.append(done.stderr.strip())
                continue
            result = json.loads(done.stdout)
            slider = f", then {times(result['frame'])}" if "frame" in result else ""
            cells.append(f"{result['steps_ms']:.1f} ms, {result['kept']:,} kept{slider}")
        row(name, flags, *cells)

    def steps(self) -> None:
        for points, sample, scan in (
            ("1e8", "--sor 8:2", "--sor 8:2"),
            ("1e7", "--sor 30:2", "--sor 30:2"),
            ("1e8", "--radius 0.096:4", "--radius 4:4"),
            ("1e8", "--voxel 0.2", "--voxel 5"),
            ("1e8", "--normals 16", "--normals 16"),
        ):
            for (name, source), step in zip(self.clouds.items(), (sample, scan), strict=True):
                self.step_row(name, source, f"--points {points} {step}", with_older="normals" not in step)

    def awkward(self) -> None:
        """Even ground; the same with one point of no data; and as many points from a scanner 1.5 m above it."""
        count = 10_000_000
        turn, along, noise = np.random.default_rng(1).random((3, count))
        even = np.column_stack([100 * turn, 100 * along, 0.004 * noise]).astype(np.float32)
        stray = even.copy()
        stray[count // 2] = 3e38
        reach = 1.5 * np.tan(1.55 * along)
        scanned = even.copy()
        scanned[:, 0], scanned[:, 1] = reach * np.cos(2 * np.pi * turn), reach * np.sin(2 * np.pi * turn)
        both = ("--sor 8:2", "--radius 0.06:4")
        with tempfile.TemporaryDirectory() as folder:
            for name, points, steps in (("Even", even, both), ("No data", stray, both), ("Scanner", scanned, both[1:])):
                np.save(Path(folder, "points.npy"), points)
                for step in steps:
                    self.step_row(name, Path(folder, "points.npy"), step, with_older=False)

    def desktop(self) -> None:
        """With all but 7.5 GiB of the card's memory taken, as on a card of 8 GB."""
        with tempfile.TemporaryDirectory() as folder, gpu_memory_left(7.5 * 2**30):
            self.step_row("Sample", "sample", "--points 1.2e8 --sor 8:2")
            las = Path(folder, "tiled.las")
            self.tiled(self.scan, las, 250_000_000)
            for program in filter(None, (self.program, self.older)):
                command = [str(program), "render", str(las), "--range", "intensity:20:", "-o", f"{folder}/a.png"]
                done = subprocess.run(command, capture_output=True, text=True, check=True)
                row(program, "render", (done.stdout + done.stderr).strip())


def main() -> None:
    parts = ["frames", "cpu", "loading", "laz", "busy", "exactness", "steps", "awkward", "desktop"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("scan", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--layered", type=Path)
    parser.add_argument("--beside", type=Path)
    arguments = parser.parse_args()
    benchmarks = Benchmarks(arguments.program.resolve(), arguments.scan, arguments.layered, arguments.beside)
    for part in arguments.only:
        print(f"\n## {part}", flush=True)
        measure: Callable[[], None] = getattr(benchmarks, part)
        measure()


if __name__ == "__main__":
    main()
