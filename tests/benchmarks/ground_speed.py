#!/usr/bin/env python3
"""Measures the speeds of --ground, and prints them as a table's rows. Needs a GPU.

usage: tests/benchmarks/ground_speed.py CLOUDSIEVE [POINTS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import bench, row, times

# The built-in valley is 480 by 340 metres.
TEN_A_SQUARE_METRE = "sample:1632000"


def main(program: str, points: str = "1e8") -> None:
    with tempfile.TemporaryDirectory() as folder:
        valley = Path(folder) / "valley.las"
        clearing = [program, "filter", TEN_A_SQUARE_METRE, "--set", "classification=0", "-o", str(valley)]
        subprocess.run(clearing, check=True, capture_output=True)
        for name, source, steps in (
            ("10 a square metre", valley, "--ground auto"),
            ("10 a square metre", valley, "--ground cell=0.5"),
            ("10 a square metre", valley, "--ground auto --hag-surface auto"),
            ("All in one valley", "sample", "--ground auto"),
        ):
            result = bench(program, source, f"--points {points} --frames 60 {steps}")
            slider = times(result["frame"]) if "frame" in result else ""
            row(result["device"], points, name, f"`{steps}`", f"{result['steps_ms']:.0f} ms", slider)


if __name__ == "__main__":
    main(*sys.argv[1:])
