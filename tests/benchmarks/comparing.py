"""Times --distance, --m3c2 and --align, and frames of two layers.

usage: comparing.py CLOUDSIEVE [CORPUS] [--scale S]    S multiplies every size.
"""

import json
import math
import sys
from pathlib import Path

from harness import bench, row, times


def moved(source: str, *steps: tuple[str, str]) -> str:
    """A reference that has gone through steps, as one word."""
    return json.dumps({"files": [source], "steps": [dict([step]) for step in steps]}, separators=(",", ":"))


def main() -> None:
    words = sys.argv[1:]
    scale = float(words.pop(words.index("--scale") + 1)) if "--scale" in words else 1
    program = words[0]

    def epochs(points: float) -> tuple[str, str]:
        """Samples of different sizes have different points."""
        return f"sample:{int(points * scale)}", f"sample:{int(points * scale * 1.01)}"

    def steps(label: str, source: str, reference: str, flags: str) -> None:
        result = bench(program, source, f"--against {reference} {flags} --frames 1")
        row(label, f"{result['points']:,}", f"{result['steps_ms']:.0f} ms")

    row("Steps", "Points in each cloud", "Time")
    row("---", "---", "---")
    steps("`--distance`", *epochs(1e8), "--distance")
    now, before = epochs(1e7)
    steps("`--distance`", now, before, "--distance")
    for label, shift in ("a tenth overlaps", "360,0,0"), ("100 km apart", "1e5,3e4,0"), ("50 m above", "0,0,50"):
        steps(f"`--distance`, {label}", now, moved(before, ("translate", shift)), "--distance")
    # A cylinder then holds about 50 points.
    radius = 0.5 / math.sqrt(scale)
    m3c2 = f"--m3c2 {2 * radius:.3g}:{radius:.3g}:{10 * radius:.3g}"
    steps(f"`{m3c2}`", now, before, m3c2)
    steps(f"`{m3c2}`, 100 km apart", now, moved(before, ("translate", "1e5,3e4,0")), m3c2)
    steps("`--align 5`, from 1.4 m off", now, moved(before, ("translate", "1,-0.8,0.6")), "--align 5")

    now, before = epochs(5e8)
    sources = [("the sample", now, f"--layer {before}")]
    if len(words) > 1 and words[1] != "--scale":
        scan = Path(words[1]) / "las" / "autzen_trim.laz"
        sources.append(("a tiled scan", str(scan), f"--layer {scan} --points {int(5e8 * scale)}"))
    for label, source, flags in sources:
        result = bench(program, source, f"{flags} --orbit --frames 60")
        row(f"A frame of two layers of {label}, median / p99", f"{result['points']:,}", times(result["frame"]))


if __name__ == "__main__":
    main()
