"""Recordings that `rosbags` writes, of a sensor on a turning vehicle that sees the same landmarks in every frame."""

import csv
import json
import re
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import SOURCE
from numpy.typing import NDArray
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

import cloudsieve as cs

PROGRAM = Path(cs.__file__).parent / "bin/cloudsieve"
CLOUD, TRANSFORMS = "sensor_msgs/msg/PointCloud2", "tf2_msgs/msg/TFMessage"
START = 1_700_000_000 * 10**9
STAMPS = [START + 130_000_000 + 310_000_000 * frame for frame in range(8)]
# Two clumps, of 300 and of 200 points.
LANDMARKS = np.random.default_rng(1).uniform(-0.5, 0.5, (500, 3)) + np.repeat([[10, 4, 1], [20, -6, 0]], [300, 200], 0)
MOUNT = (np.array([1.2, 0.1, 1.8]), Rotation.from_euler("xyz", [3, -10, 25], degrees=True))
ODOM = (np.array([-3.0, 2.0, 0.0]), Rotation.from_euler("z", 40, degrees=True))

Pose = tuple[NDArray[np.float64], Any]
Logged = tuple[str, str, int, Any]

ROS1 = get_typestore(Stores.ROS1_NOETIC)
ROS1.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TRANSFORMS))
ROS2 = get_typestore(Stores.ROS2_HUMBLE)


def vehicle(stamp: int) -> Pose:
    """Steady in speed and in turn, so that interpolating is exact. It passes half a turn, where quaternions flip."""
    time = (stamp - START) / 1e9
    return np.array([5.0, 1.0, 0.2]) * time, Rotation.from_rotvec(np.array([0.1, 0.2, 1.5]) * time)


def seen(stamp: int) -> NDArray[np.float32]:
    points = LANDMARKS
    for translation, rotation in (ODOM, vehicle(stamp), MOUNT):
        points = rotation.inv().apply(points - translation)
    return np.asarray(points, np.float32)


def drive(store: Any) -> Iterator[Logged]:
    types = store.types

    def header(stamp: int, frame: str) -> Any:
        time = types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
        return types["std_msgs/msg/Header"](*([0] if store is ROS1 else []), time, frame)

    def transforms(stamp: int, parent: str, child: str, pose: Pose) -> Any:
        turn = types["geometry_msgs/msg/Quaternion"](*pose[1].as_quat(canonical=True))
        moved = types["geometry_msgs/msg/Transform"](types["geometry_msgs/msg/Vector3"](*pose[0]), turn)
        return types[TRANSFORMS]([types["geometry_msgs/msg/TransformStamped"](header(stamp, parent), child, moved)])

    yield "/tf_static", TRANSFORMS, START, transforms(0, "/base", "lidar", MOUNT)
    yield "/tf_static", TRANSFORMS, START, transforms(0, "base", "camera", ODOM)
    for stamp in range(START, START + 2_600_000_000, 200_000_000):
        yield "/tf", TRANSFORMS, stamp + 5_000_000, transforms(stamp, "odom", "/base", vehicle(stamp))
    for stamp in (START, START + 8 * 10**9):
        yield "/tf", TRANSFORMS, stamp, transforms(stamp, "/map", "odom", ODOM)
    fields = [types["sensor_msgs/msg/PointField"](name, 4 * place, 7, 1) for place, name in enumerate("xyz")]
    for stamp in STAMPS:
        data = seen(stamp).reshape(-1).view(np.uint8)
        cloud = types[CLOUD](header(stamp, "/lidar"), 1, 500, fields, False, 12, 6000, data, True)
        yield "/points", CLOUD, stamp + 90_000_000, cloud


def write(folder: Path, kind: str, part: slice = slice(None)) -> Path:
    storage, _, compression = kind.partition(" ")
    store = ROS1 if storage == "bag" else ROS2
    path = folder / ("drive.bag" if storage == "bag" else "drive")
    folder.mkdir(exist_ok=True)
    writer: Any
    if storage == "bag":
        writer = rosbag1.Writer(path)
        writer.chunk_threshold = 10_000
        if compression:
            writer.set_compression(rosbag1.Writer.CompressionFormat[compression.upper()])
    else:
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
        if compression:
            writer.set_compression(rosbag2.CompressionMode[compression.upper()], rosbag2.CompressionFormat.ZSTD)
    serialise = store.serialize_ros1 if storage == "bag" else store.serialize_cdr
    with writer:
        connections: dict[str, Any] = {}
        for topic, name, time, message in sorted(drive(store), key=lambda logged: logged[2])[part]:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, name, typestore=store)
            writer.write(connections[topic], time, serialise(message, name))
    return path


@pytest.fixture(scope="module")
def bag(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write(tmp_path_factory.mktemp("bag"), "bag lz4")


def run(*arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([PROGRAM, *map(str, arguments)], text=True, capture_output=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def assert_still(frames: Sequence[cs.Frame], stamps: list[int] = STAMPS) -> None:
    assert [frame.stamp for frame in frames] == stamps
    for frame in frames:
        np.testing.assert_allclose(frame.cloud.positions(), LANDMARKS, atol=1e-5)


KINDS = ["bag", "bag bz2", "bag lz4", "sqlite3", "sqlite3 file", "sqlite3 message", "mcap", "mcap storage", "mcap file"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_world_stands_still_in_the_fixed_frame(tmp_path: Path, kind: str) -> None:
    assert_still(cs.Frames(write(tmp_path, kind), fixed_frame="/map", backend="cpu"))


def test_a_fixed_frame_may_be_on_another_branch(bag: Path) -> None:
    expected = ODOM[1].inv().apply(MOUNT[1].apply(seen(STAMPS[3])) + MOUNT[0] - ODOM[0])
    np.testing.assert_allclose(cs.read(bag, frame=3, fixed_frame="camera").positions(), expected, atol=1e-5)


def test_frames_are_a_sequence(bag: Path, tmp_path: Path) -> None:
    frames = cs.Frames(bag, steps=[cs.steps.where("index < 10")])
    assert (len(frames), frames.topic, cs.topics(bag)) == (8, "/points", ["/points"])
    assert frames[2:6:2].times == [STAMPS[2] + 90_000_000, STAMPS[4] + 90_000_000]
    assert frames[-1][1:] == (7, STAMPS[7], "lidar")
    np.testing.assert_array_equal(frames[-1].cloud.positions(), seen(STAMPS[7])[:10])
    np.testing.assert_array_equal(cs.read(bag, frame=slice(2, 4))["frame"], [2] * 500 + [3] * 500)
    assert frames[5:].together().size == 1500
    assert cs.filter_file(bag, [], tmp_path / "all.ply", frame=slice(None), fixed_frame="map").kept == 4000
    with pytest.raises(IndexError):
        frames[8]
    with pytest.raises(cs.Error, match="chooses among /points"):
        cs.Frames(bag, topic="/cloud")
    with pytest.warns(cs.CloudWarning, match="first of 8 frames"):
        cs.read(bag)


def test_a_folder_of_files_is_frames_too(tmp_path: Path) -> None:
    for stamp in STAMPS[:3]:
        cs.write(seen(stamp), tmp_path / f"{stamp}.pcd")
    frames = cs.Frames(tmp_path)
    assert [frame.stamp for frame in frames] == STAMPS[:3]
    np.testing.assert_array_equal(frames[1].cloud.positions(), seen(STAMPS[1]))
    assert json.loads(run("info", "--json", tmp_path, "--frame", "1:2").stdout)["points"] == 1000


def test_a_split_recording_has_its_static_transforms_only_in_its_first_file(tmp_path: Path) -> None:
    (tmp_path / "split").mkdir()
    for number, part in enumerate([slice(12), slice(12, None)]):
        shutil.move(write(tmp_path / str(number), "sqlite3", part) / "drive.db3", tmp_path / f"split/a_{number}.db3")
    assert_still(cs.Frames(tmp_path / "split", fixed_frame="map"))


@pytest.mark.parametrize("kind", ["bag", "bag bz2", "sqlite3", "mcap"])
def test_one_that_was_cut_off_opens_up_to_the_cut(tmp_path: Path, kind: str) -> None:
    path = write(tmp_path, kind)
    file = path if path.is_file() else next(path.glob("drive.*"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 7 // 10])
    frames = cs.Frames(path)
    assert 2 <= len(frames) < 8
    with pytest.warns(cs.CloudWarning, match="it was cut off"):
        np.testing.assert_array_equal(frames[-1].cloud.positions(), seen(STAMPS[len(frames) - 1]))


def test_a_write_ahead_log_is_read_and_a_finished_database_is_left_alone(tmp_path: Path) -> None:
    path = write(tmp_path, "sqlite3")
    with closing(sqlite3.connect(path / "drive.db3", isolation_level=None)) as recorder:
        recorder.execute("PRAGMA journal_mode = WAL")
        recorder.execute("INSERT INTO messages SELECT NULL, topic_id, timestamp, data FROM messages")
        shutil.copytree(path, tmp_path / "killed")
    assert len(cs.Frames(tmp_path / "killed")) == len(cs.Frames(path)) == 16
    assert sorted(file.name for file in path.iterdir()) == ["drive.db3", "metadata.yaml"]


def test_each_indices_and_boxes_cover_all_frames(bag: Path, tmp_path: Path) -> None:
    out, boxes = tmp_path / "out", tmp_path / "boxes.csv"
    common = ["filter", bag, "--each", "-o", out, "--fixed-frame", "map", "--cluster", "1:250"]
    lines = run(*common, "--indices", tmp_path / "kept.npy", "--boxes", boxes).stdout.splitlines()
    assert [(line["frame"], line["kept"]) for line in map(json.loads, lines)] == [(frame, 300) for frame in range(8)]
    rows = list(csv.DictReader(boxes.read_text().splitlines()))
    assert [(int(row["frame"]), row["points"]) for row in rows] == [(frame, "300") for frame in range(8)]
    for frame, row in enumerate(rows):
        np.testing.assert_allclose(cs.read(out / f"drive-{frame:06}.pcd").positions(), LANDMARKS[:300], atol=1e-5)
        np.testing.assert_array_equal(np.load(tmp_path / f"kept-drive-{frame:06}.npy"), range(300))
        assert float(row["min_x"]) == pytest.approx(LANDMARKS[:300, 0].min(), abs=1e-5)
        assert float(row["time"]) == pytest.approx(STAMPS[frame] / 1e9, abs=1e-6)
    assert run(*common, "--resume").stdout.count('"skipped"') == 8
    some = run("info", bag, "--each", "--frame", "1:3", "--trail", "3").stdout.splitlines()
    assert [json.loads(line)["points"] for line in some] == [1000, 1500, 1500]


def test_render_numbers_its_pictures_with_one_camera_and_says_when_it_draws_only_one(bag: Path, tmp_path: Path) -> None:
    common = ["render", bag, "--size", "64x48", "--backend", "cpu"]
    assert "only frame 0 of 8" in run(*common, "-o", tmp_path / "one.png").stderr
    assert run(*common, "-o", tmp_path / "two.png", "--frame", 0).stderr == ""
    run(*common, "-o", tmp_path / "own.png", "--each", "--frame", ":2")
    run(*common, "-o", tmp_path / "map%02d.png", "--fixed-frame", "map")
    assert (tmp_path / "own-000000.png").read_bytes() == (tmp_path / "one.png").read_bytes()
    assert len({file.read_bytes() for file in tmp_path.glob("own-*.png")}) == 3
    assert sorted(file.name for file in tmp_path.glob("map*")) == [f"map{frame:02}.png" for frame in range(8)]


def test_frames_that_fail_leave_the_others_and_outputs_never_replace_each_other(bag: Path, tmp_path: Path) -> None:
    (folder := tmp_path / "frames").mkdir()
    for name in "ac":
        cs.write(seen(START), folder / f"{name}.pcd")
    (folder / "b.pcd").write_text("cut short")
    boxes, out = tmp_path / "boxes.json", tmp_path / "out"
    run("info", folder, "--each", "--cluster", "1:250", "--boxes", boxes, status=1)
    assert [(row["frame"], row["time"]) for row in json.loads(boxes.read_text())] == [(0, None), (2, None)]
    assert "--force" in run("info", folder, "--each", "--boxes", boxes, status=1).stderr
    assert "one recording" in run("info", bag, folder, "--each", "--boxes", tmp_path / "b.csv", status=2).stderr
    each = ["filter", folder, "--each", "-o", out]
    assert "of its own" in run(*each, "--format", "csv", "--boxes", out / "a.csv", status=2).stderr
    assert (
        "used already" in run(*each, "--indices", tmp_path / "%d.txt", "--boxes", tmp_path / "0.txt", status=2).stderr
    )
    assert not out.exists()


def test_rasters_and_benchmarks_take_frames_too(bag: Path, tmp_path: Path) -> None:
    chosen = [bag, "--frame", "2:5", "--fixed-frame", "map", "--json"]
    raster = json.loads(run("raster", *chosen, "--cell", 4, "-o", tmp_path / "a.tif").stdout)
    assert raster["filled"] == len(np.unique(LANDMARKS[:, :2] // 4, axis=0))
    assert json.loads(run("bench", *chosen, "--frames", 1, "--size", "32x32").stdout)["points"] == 2000


def test_the_page_on_recordings(bag: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(bag.parent)
    names: dict[str, Any] = {}
    (code,) = re.findall(r"```python\n(.*?)```", (SOURCE / "docs/recordings.md").read_text(), re.S)
    exec(code, names)
    assert (names["frame"].number, names["whole"].size) == (6, 4000)
    np.testing.assert_allclose(names["frame"].cloud.cluster_boxes().centroid[0], LANDMARKS[:300].mean(0), atol=1e-5)
