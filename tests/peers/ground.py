"""Compares --ground with PDAL's smrf, and prints the rows of the tables in docs/ground.md.

usage: ground.py CLOUDSIEVE CORPUS [--time]    Needs numpy, laspy and the pdal program.
With --time it only times both, on 10 million points at 10 a square metre.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import laspy
import numpy as np

GROUND = 2
# Medium and high vegetation, and buildings.
TALL = (4, 5, 6)
TILES = {"ign_77060_627755": 1, "ign_870000_6618000": 1, "ign_two_extrabyte_vlrs": 1, "autzen_trim": 0.3048}


def run(*words: object) -> None:
    subprocess.run([str(word) for word in words], check=True, capture_output=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def error_and_kappa(found: Any, truth: Any) -> tuple[float, float]:
    agreement = np.mean(found == truth)
    by_chance = found.mean() * truth.mean() + (1 - found.mean()) * (1 - truth.mean())
    return 100 * (1 - agreement), 100 * (agreement - by_chance) / (1 - by_chance)


class Filters:
    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.cleared = folder / "cleared.las"
        self.result = folder / "result.las"

    def clear(self, *sources: Path) -> None:
        run(self.program, "filter", *sources, "--set", "classification=0", "-o", self.cleared, "--force")

    def ours(self) -> None:
        run(self.program, "filter", self.cleared, "--ground", "auto", "-o", self.result, "--force", "--backend", "cpu")

    def pdal(self, metres_a_unit: float = 1) -> None:
        lengths = {"cell": 1, "window": 18, "threshold": 0.5, "scalar": 1.25}
        options = (f"--filters.smrf.{name}={metres / metres_a_unit}" for name, metres in lengths.items())
        run("pdal", "translate", self.cleared, self.result, "smrf", *options)

    def both(self, source: Path, metres_a_unit: float = 1) -> tuple[Any, Any, Any]:
        """The source's points, and which of them each program takes for ground."""
        self.clear(source)
        self.ours()
        ours = np.asarray(laspy.read(self.result).classification) == GROUND
        self.pdal(metres_a_unit)
        theirs = np.asarray(laspy.read(self.result).classification) == GROUND
        plain = self.folder / "plain.las"
        run("pdal", "translate", source, plain)
        return laspy.read(plain), ours, theirs

    def reference_samples(self, folder: Path) -> None:
        scores = []
        for source in sorted(folder.glob("*.laz")):
            points, *found = self.both(source)
            scores.append([error_and_kappa(one, np.asarray(points.user_data) == GROUND) for one in found])
            row(source.stem, *(f"{error:.2f}% | {kappa:.1f}" for error, kappa in scores[-1]))
        row("Mean", *(f"{error:.2f}% | {kappa:.1f}" for error, kappa in np.mean(scores, axis=0)))

    def producers_tiles(self, folder: Path) -> None:
        for name, metres_a_unit in TILES.items():
            points, *found = self.both(folder / f"{name}.laz", metres_a_unit)
            classes = np.asarray(points.classification)
            groups = classes == GROUND, np.isin(classes, TALL)
            row(name, *(f"{one[group].mean():.2%}" if group.any() else "" for one in found for group in groups))

    def time_both(self) -> None:
        valleys = [self.folder / f"valley{i}.las" for i in range(6)]
        for i, valley in enumerate(valleys):
            run(
                self.program,
                "filter",
                "sample:1666667",
                f"--translate={480 * (i % 2)},{340 * (i // 2)},0",
                "-o",
                valley,
            )
        self.clear(*valleys)
        for name, find in ("cloudsieve", self.ours), ("PDAL", self.pdal):
            start = time.perf_counter()
            find()
            row(name, f"{time.perf_counter() - start:.1f} s")


def main(program: str, corpus: str, *flags: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        filters = Filters(program, Path(folder))
        if "--time" in flags:
            filters.time_both()
        else:
            filters.reference_samples(Path(corpus) / "ground")
            filters.producers_tiles(Path(corpus) / "las")


if __name__ == "__main__":
    main(*sys.argv[1:])
