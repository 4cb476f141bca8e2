#!/usr/bin/env python3
"""Measures the time of --strokes on the sample, by the number of strokes.

usage: tests/benchmarks/strokes.py CLOUDSIEVE [--points N]
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import bench, row

CORNERS = 30
LENGTH = 40


def stroke(random: np.random.Generator, low: list[float], high: list[float], *, is_outline: bool) -> str:
    """In a section 2 thick that lies anywhere and any way: a circle 20 wide, or all that is above a line."""
    start = random.uniform(low[:2], high[:2])
    bearing = random.uniform(0, 2 * np.pi)
    end = start + LENGTH * np.array([np.cos(bearing), np.sin(bearing)])
    height = low[2] + (high[2] - low[2]) * random.uniform(0.1, 0.4)
    turns = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    circle = np.stack([LENGTH / 2 + 10 * np.cos(turns), height + 10 * np.sin(turns)], axis=1)
    line = circle.ravel() if is_outline else [0, height, LENGTH, height]
    numbers = [",".join(f"{value:.2f}" for value in values) for values in (line, [*start, *end, 2])]
    return f"{random.integers(1, 7)} {'inside' if is_outline else 'above'} {numbers[0]} in {numbers[1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--points", default="1e8")
    options = parser.parse_args()
    box = json.loads(subprocess.check_output([options.program, "info", "sample:100000", "--json"]))["bounds"]
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        recipe = Path(folder) / "strokes.json"
        for count in (1, 100, 1000):
            text = "; ".join(stroke(random, box["min"], box["max"], is_outline=i % 2 == 0) for i in range(count))
            recipe.write_text(json.dumps({"cloudsieve_recipe": 1, "steps": [{"strokes": text}]}))
            result = bench(options.program, "sample", f"--points {options.points} --recipe {recipe}")
            row(result["device"], options.points, count, f"{len(text) / 1e3:.0f} kB", f"{result['steps_ms']:.1f} ms")


if __name__ == "__main__":
    main()
