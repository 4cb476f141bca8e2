"""COPC against laspy and PDAL, and over HTTP from a server on loopback."""

import json
import os
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import pytest
from conftest import CORPUS, program, report, require_gpu

import cloudsieve as cs

POINTS = 3_000_000
CORNER = np.array([500_000.0, 4_000_000.0])
# A hundredth of the ground.
CROP = "500412,4000233,-99,500512,4000333,999"


def rows_of(points: Any, names: tuple[str, ...] = ("X", "Y", "Z", "gps_time", "intensity", "red", "heat")) -> Any:
    """In the order of their times, which differ."""
    return np.column_stack([points[name] for name in names])[np.argsort(points["gps_time"])]


@pytest.fixture(scope="module")
def plain(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A square kilometre in point format 3, with an extra field and a heap in one spot."""
    random = np.random.default_rng(1)
    header = laspy.LasHeader(version="1.2", point_format=3)
    header.scales, header.offsets = [0.01] * 3, [*CORNER, 0]
    header.add_extra_dim(laspy.ExtraBytesParams("heat", np.float32))
    las = laspy.LasData(header)
    xy = random.uniform(0, 1000, (POINTS, 2))
    xy[:70_000] = 900
    las.x, las.y = (xy + CORNER).T
    las.z = 20 * np.sin(xy[:, 0] / 90) + 20
    las.gps_time = 1000 + np.arange(POINTS) / 4
    las.intensity = las.red = np.arange(POINTS) % 60_000
    las.heat = np.arange(POINTS) % 7
    path = tmp_path_factory.mktemp("copc") / "plain.las"
    las.write(path)
    return path


@pytest.fixture(scope="module")
def copc(plain: Path) -> Path:
    cs.filter_file(plain, [], plain.with_name("all.copc.laz"), backend="cpu")
    return plain.with_name("all.copc.laz")


def test_laspy_reads_it_whole_by_bounds_and_by_level(plain: Path, copc: Path) -> None:
    source = laspy.read(plain)
    assert np.array_equal(rows_of(laspy.read(copc)), rows_of(source))
    with laspy.CopcReader.open(copc) as reader:
        assert (reader.header.version, reader.header.point_format.id) == ("1.4", 7)
        assert (reader.copc_info.gps_min, reader.copc_info.gps_max) == (source.gps_time[0], source.gps_time[-1])
        low, high = CORNER + 123.456, CORNER + 345.678
        inside = (source.x >= low[0]) & (source.x <= high[0]) & (source.y >= low[1]) & (source.y <= high[1])
        found = reader.query(bounds=laspy.Bounds(low, high))
        assert np.array_equal(rows_of(found), rows_of(source.points[inside]))

        # The first levels have one point in each cell of their grid that has any.
        corner = reader.copc_info.center - reader.copc_info.halfsize
        for levels in 1, 2:
            step = reader.copc_info.spacing / 2 ** (levels - 1)

            def cells(points: Any) -> Any:
                places = (np.column_stack([points.x, points.y, points.z]) - corner) // step
                return places @ [1, 1e3, 1e6]

            coarse = cells(reader.query(level=range(levels)))
            assert np.array_equal(np.sort(coarse), np.unique(cells(source)))


def test_pdal_reads_it_whole_by_bounds_and_by_level(plain: Path, copc: Path, tmp_path: Path) -> None:
    def count(*options: str) -> int:
        flags = [f"--readers.copc.{option}" for option in options]
        subprocess.run(["pdal", "translate", copc, tmp_path / "out.las", "-r", "readers.copc", *flags], check=True)
        with laspy.open(tmp_path / "out.las") as reader:
            return int(reader.header.point_count)

    assert count() == POINTS
    crop = "500100.005,4000200.005,-99,500300.005,4000250.005,999"
    assert count("bounds=([500100.005,500300.005],[4000200.005,4000250.005])") == report(plain, "--crop", crop)["kept"]
    with laspy.CopcReader.open(copc) as reader:
        assert count(f"resolution={reader.copc_info.spacing / 2 * 1.01}") == len(reader.query(level=range(2)))


@pytest.mark.parametrize("backend", ["cpu", "cuda"])
def test_it_is_the_same_file_in_any_memory(plain: Path, copc: Path, tmp_path: Path, backend: str) -> None:
    if backend == "cuda":
        require_gpu()
    for memory in "40M", "8G":
        program("filter", plain, "-o", tmp_path / "a.copc.laz", "--force", "--memory", memory, "--backend", backend)
        assert (tmp_path / "a.copc.laz").read_bytes() == copc.read_bytes()


@pytest.mark.parametrize("points", [0, 1, 300])
def test_a_tiny_cloud_is_valid_too(points: int, tmp_path: Path) -> None:
    positions = np.arange(3.0 * points).reshape(-1, 3)
    cs.write(cs.Cloud(positions), tmp_path / "a.copc.laz")
    assert np.array_equal(cs.read(tmp_path / "a.copc.laz").positions(), positions)
    with laspy.CopcReader.open(tmp_path / "a.copc.laz") as reader:
        assert len(reader.query()) == points


def assert_crops_alike(file: Path, crop: str, folder: Path) -> None:
    """A step before the crop makes it read everything."""
    for steps in [], ["--sor", "8:2"], ["--where", "index % 2 == 0"]:
        part, whole = (report(file, *before, "--crop", crop, *steps) for before in ([], ["--range", "z::"]))
        assert part["kept"] > 0
        assert part | {"steps": None} == whole | {"steps": None}
    for name, before in ("part", []), ("whole", ["--range", "z::"]):
        program("filter", file, *before, "--crop", crop, "-o", folder / f"{name}.laz")
        program(
            "filter", file, *before, "--crop", crop, "-o", folder / f"{name}.ply", "--indices", folder / f"{name}.txt"
        )
    for ending in "laz", "txt":
        assert (folder / f"part.{ending}").read_bytes() == (folder / f"whole.{ending}").read_bytes()


def test_a_crop_gives_what_reading_everything_does(copc: Path, tmp_path: Path) -> None:
    assert_crops_alike(copc, CROP, tmp_path)


def test_Corpus_so_does_a_crop_of_another_programs_file(tmp_path: Path) -> None:
    file = CORPUS / "las" / "lone-star.copc.laz"
    if not file.exists():
        pytest.skip("needs the corpus")
    low, high = (np.array(corner) for corner in report(file)["bounds"].values())
    assert_crops_alike(file, ",".join(map(str, [*low, *(low + 0.3 * (high - low))])), tmp_path)


def test_an_index_that_no_longer_fits_the_points_is_ignored(copc: Path, tmp_path: Path) -> None:
    moved = bytearray(copc.read_bytes())
    for place in 155, 179, 187:  # The offset of x, and its bounds.
        moved[place : place + 8] = (np.frombuffer(moved, "<f8", 1, place) + 300).tobytes()
    (tmp_path / "moved.copc.laz").write_bytes(moved)
    crop = "500712,4000233,-99,500812,4000333,999"
    assert report(tmp_path / "moved.copc.laz", "--crop", crop)["kept"] == report(copc, "--crop", CROP)["kept"]


class Server(ThreadingHTTPServer):
    """`fault` is told each request's number, and names what goes wrong with it."""

    content = b""
    sent = 0
    requests = 0

    def fault(self, request: int) -> str | None:
        return None

    def handle_error(self, request: Any, client_address: Any) -> None:
        pass

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/all.copc.laz"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def do_GET(self) -> None:
        self.server.requests += 1
        fault = self.server.fault(self.server.requests)
        content = self.server.content
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        body = content if fault == "no ranges" else content[first : last + 1]
        if fault == "silence":
            time.sleep(3)
        self.send_response({"no ranges": 200, "busy": 503, "missing": 404, "moved": 302}.get(fault or "", 206))
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{len(content)}")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"2"' if fault == "changed" else '"1"')
        self.end_headers()
        self.close_connection = fault == "cut"
        self.server.sent += len(body)
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@pytest.fixture
def server(copc: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Any]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("CLOUDSIEVE_HTTP_TIMEOUT", "1")
    with Server(("127.0.0.1", 0), Handler) as serving:
        serving.content = copc.read_bytes()
        threading.Thread(target=serving.serve_forever, args=(0.01,)).start()
        yield serving
        serving.shutdown()


def test_a_crop_of_a_hundredth_fetches_under_a_twentieth(server: Any, copc: Path) -> None:
    assert report(server.address, "--crop", CROP) == report(copc, "--crop", CROP)
    assert server.sent < len(server.content) / 20


def test_passing_faults_are_tried_again(server: Any, copc: Path) -> None:
    server.fault = {1: "busy", 3: "cut", 7: "busy"}.get
    assert report(server.address, "--crop", CROP) == report(copc, "--crop", CROP)


@pytest.mark.parametrize(
    ("fault", "start", "message", "most_requests"),
    [
        ("no ranges", 1, "ignores requests for a range", 1),
        ("missing", 1, "status 404", 1),
        ("moved", 1, "sends it on to /elsewhere", 1),
        ("busy", 1, "status 503, 4 times", 4),
        ("silence", 1, "failed, 4 times", 4),
        ("changed", 6, "changed on the server", 6 + 2 * (os.cpu_count() or 1)),
    ],
)
def test_a_lasting_fault_is_named(
    server: Any, tmp_path: Path, fault: str, start: int, message: str, most_requests: int
) -> None:
    server.fault = lambda request: fault if request >= start else None
    done = program("filter", server.address, "--crop", CROP, "-o", tmp_path / "out.laz", status=1)
    assert server.address in done.stderr and message in done.stderr
    assert server.requests <= most_requests
    assert not os.listdir(tmp_path)


def test_an_address_in_a_recipe_or_a_session_needs_leave(server: Any, tmp_path: Path) -> None:
    recipe, session = tmp_path / "recipe.json", tmp_path / "session.json"
    reference = {"files": [server.address], "steps": [{"crop": CROP}]}
    recipe.write_text(json.dumps({"cloudsieve_recipe": 1, "steps": [{"against": reference}, {"distance": True}]}))
    session.write_text(json.dumps({"cloudsieve_session": 1, "files": [{"path": server.address}]}))
    assert "--allow-addresses" in program("info", "sample:10", "--recipe", recipe, status=1).stderr
    assert server.address in program("render", session, "-o", tmp_path / "a.png", status=1).stderr
    with pytest.raises(cs.Error, match="would open http://"):
        cs.read_recipe(recipe)
    assert len(cs.read_recipe(recipe, allow_addresses=True)) == 2
    assert server.requests == 0
    assert report("sample:10", "--recipe", recipe, "--allow-addresses")["steps"][1]["measured"] == 10


def test_an_output_is_not_named_after_a_query(server: Any, tmp_path: Path) -> None:
    program("filter", f"{server.address}?key=1.2", "--range", "z:p99:", "--each", "--format", "ply", "-o", tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == [Path(server.address).with_suffix(".ply").name]
