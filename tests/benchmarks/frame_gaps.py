#!/usr/bin/env python3
"""Opens the real window on $DISPLAY, presses Apply, and prints the longest wait between two frames. Needs xdotool.

usage: tests/benchmarks/frame_gaps.py CLOUDSIEVE ARG...    such as: build/cloudsieve large.las --range z::p90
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

Report = dict[str, Any]
PATIENCE_SECONDS = 120


def watch(viewer: "subprocess.Popen[bytes]", file: Path, label: str, is_over: Callable[[Report], bool]) -> Report:
    """Follows the viewer's report of each frame. The time that it idles, with nothing to do, is no wait."""
    start = last_time = time.perf_counter()
    last: Report = {"frame": None, "idle": True}
    gaps: list[tuple[float, float]] = []
    while viewer.poll() is None and time.perf_counter() < start + PATIENCE_SECONDS:
        time.sleep(0.001)
        report: Report = json.loads(file.read_bytes()) if file.exists() else last
        if report["frame"] == last["frame"]:
            continue
        now = time.perf_counter()
        if not last["idle"]:
            gaps.append((now - last_time, now - start))
        last, last_time = report, now
        if is_over(report):
            longest = ", ".join(f"{1000 * gap:.0f} ms at {end:.2f} s" for gap, end in sorted(gaps, reverse=True)[:3])
            print(f"| {label} | {now - start:.2f} s | {len(gaps)} frames | {longest} |", flush=True)
            return report
    raise SystemExit(f"the viewer did not get through {label}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "report.json")
        environment = os.environ | {"CLOUDSIEVE_UI_REPORT": str(file), "XDG_STATE_HOME": folder}
        with subprocess.Popen(sys.argv[1:], env=environment) as viewer:
            try:
                opened = watch(viewer, file, "opening", lambda now: now["idle"] and "Apply" in now["widgets"])
                left, top, right, bottom = opened["widgets"]["Apply"]["box"]
                place = f"{(left + right) / 2:.0f} {(top + bottom) / 2:.0f}"
                click = f"search --onlyvisible --class cloudsieve mousemove --window %1 {place} sleep 0.2 click 1"
                with subprocess.Popen(["xdotool", *click.split()]):
                    watch(viewer, file, "Apply", lambda now: now["idle"] and "step 1 remove" not in now["widgets"])
            finally:
                viewer.kill()


if __name__ == "__main__":
    main()
