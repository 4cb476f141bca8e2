"""Times work on more points than fit in memory, and COPC. `billion`, `slices` and `window` need a GPU.

usage: large.py CLOUDSIEVE [--only billion slices flat seamless copc crop window] [--scale S] [--folder DIR]
`copc` also times PDAL if it is on the PATH, `crop` needs nginx, and `window` needs a display and xdotool.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from frame_gaps import watch
from harness import gpu_memory_left, row, write_tiled

# The built-in valley is 480 by 340 metres.
TEN_A_SQUARE_METRE = "sample:1632000"
DESKTOP_CARD = 7.5 * 2**30


@dataclass
class Cost:
    seconds: float
    processor_seconds: float
    peak_bytes: int

    def cells(self) -> tuple[str, str, str]:
        return f"{self.seconds:.1f} s", f"{self.processor_seconds:.0f} s", f"{self.peak_bytes / 2**20:,.0f} MiB"


def cost_of(*words: object) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {words}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


@dataclass
class Bench:
    program: str
    folder: Path
    scale: float

    def filter(self, *words: object) -> Cost:
        return cost_of(self.program, "filter", "--force", *words)

    def valleys(self, points: float) -> Path:
        """A LAZ of unclassified valleys side by side."""
        count = int(points * self.scale)
        one, laid, file = self.folder / "one.las", self.folder / "laid.las", self.folder / f"{count}.laz"
        if not file.exists():
            self.filter(TEN_A_SQUARE_METRE, "--set", "classification=0", "-o", one)
            write_tiled(one, laid, count)
            self.filter(laid, "-o", file)
            laid.unlink()
        return file

    def octree(self, points: float, *flags: str) -> Path:
        file = self.valleys(points).with_suffix(".copc.laz")
        if not file.exists():
            row("To COPC", file.stem, *self.filter(self.valleys(points), *flags, "-o", file).cells())
        return file

    def box(self, file: Path, west: float, east: float, south: float, north: float) -> str:
        """For --crop, from shares of the file's sides."""
        bounds = json.loads(subprocess.check_output([self.program, "info", file, "--json"]))["bounds"]
        (x0, y0, _), (x1, y1, _) = bounds["min"], bounds["max"]
        corners = (west, south, -1e9), (east, north, 1e9)
        return ",".join(f"{x0 + x * (x1 - x0):.2f},{y0 + y * (y1 - y0):.2f},{z}" for x, y, z in corners)

    def billion(self) -> None:
        file, output = self.valleys(1e9), self.folder / "out.laz"
        with gpu_memory_left(DESKTOP_CARD):
            cost = self.filter(file, "--sor", "8:2", "--ground", "auto", "--memory", "8G", "-o", output)
        row("`--sor 8:2 --ground auto --memory 8G`", file.stem, *cost.cells())
        output.unlink()

    def slices(self) -> None:
        file = self.valleys(1e8)
        with gpu_memory_left(DESKTOP_CARD):
            row(
                "`--range z::280`",
                file.stem,
                *self.filter(file, "--range", "z::280", "-o", self.folder / "o.laz").cells(),
            )

    def flat(self) -> None:
        for points in 1e7, 3e7, 1e8:
            file = self.valleys(points)
            cost = self.filter(file, "--sor", "8:2", "--ground", "auto", "--memory", "1G", "-o", self.folder / "o.laz")
            row("`--sor 8:2 --ground auto --memory 1G`", file.stem, *cost.cells())

    def seamless(self) -> None:
        whole = self.valleys(1e7)
        tiles = [self.folder / f"tile{i}.laz" for i in range(12)]
        for i, tile in enumerate(tiles):
            x, y = i % 4, i // 4
            self.filter(whole, "--crop", self.box(whole, x / 4, (x + 1) / 4, y / 3, (y + 1) / 3), "-o", tile)
        for steps in "--range intensity:100:", "--radius 1:4", "--voxel 0.5", "--ground auto", "--sor 8:2":
            words = *tiles, *steps.split(), "--each", "-o", self.folder / "each"
            plain, joined = (min(self.filter(*words, *more).seconds for _ in range(2)) for more in ([], ["--seamless"]))
            row(f"`{steps}`", f"{plain:.1f} s", f"{joined:.1f} s", f"{joined / plain:.2f}")

    def copc(self) -> None:
        file, output = self.valleys(1e7), self.folder / "out.copc.laz"
        row("To COPC", file.stem, *self.filter(file, "-o", output).cells(), output.stat().st_size)
        if shutil.which("pdal"):
            row("By PDAL", file.stem, *cost_of("pdal", "translate", file, output).cells(), output.stat().st_size)

    def crop(self) -> None:
        file, log = self.octree(1e7), self.folder / "sent.log"
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ log_format sent $bytes_sent;"
            f"server {{ listen 127.0.0.1:{port}; root {self.folder}; access_log {log} sent; }} }}"
        )
        box = self.box(file, 0.3, 0.4, 0.3, 0.4)
        with subprocess.Popen(["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
            try:
                cost = self.filter(f"http://127.0.0.1:{port}/{file.name}", "--crop", box, "-o", self.folder / "o.laz")
            finally:
                server.terminate()
        sent = [int(line) for line in log.read_text().split()]
        row("A crop of 1%", f"{cost.seconds:.2f} s", f"{len(sent)} requests", f"{sum(sent) / file.stat().st_size:.1%}")

    def window(self) -> None:
        report = self.folder / "report.json"
        environment = os.environ | {"CLOUDSIEVE_UI_REPORT": str(report), "XDG_STATE_HOME": str(self.folder)}
        with gpu_memory_left(DESKTOP_CARD):
            words = self.program, self.octree(1e9, "--memory", "8G"), "--view", "top"
            with subprocess.Popen(words, env=environment) as viewer:
                try:
                    watch(viewer, report, "The overview", lambda now: "subset" in now["widgets"])
                    watch(viewer, report, "Its detail", lambda now: now["idle"])
                    wheel = "search --onlyvisible --class cloudsieve mousemove --window %1 900 400"
                    subprocess.run(["xdotool", *f"{wheel} click --repeat 20 --delay 10 4".split()], check=True)
                    watch(viewer, report, "A zoom", lambda now: "at full" in now["widgets"]["detail"]["text"])
                finally:
                    viewer.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument(
        "--only", nargs="+", default=["billion", "slices", "flat", "seamless", "copc", "crop", "window"]
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--folder", type=Path, help="keeps the clouds here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.program, (options.folder or Path(scratch)).resolve(), options.scale)
        for part in options.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
