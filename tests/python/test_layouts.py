"""The ways in which callers hold points, and get them back."""

import subprocess
import sys
from enum import Enum
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rosbags.typesys import Stores, get_typestore

import cloudsieve as cs
from cloudsieve import steps

RANDOM = np.random.default_rng(3)
POINTS = RANDOM.uniform(-10, 10, (600, 3)).astype("f4")
POWER = RANDOM.uniform(0, 1, 600).astype("f4")
RGB = RANDOM.integers(0, 256, (600, 3), dtype="u1")
PACKED = (RGB.astype("u4") << np.array([16, 8, 0], "u4")).sum(1, dtype="u4")
NORMALS = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)
X, Y, Z = POINTS.T
ROS = get_typestore(Stores.LATEST)


@pytest.mark.parametrize(
    "array",
    [
        np.column_stack([POINTS, POWER]),
        np.column_stack([POINTS, NORMALS, RGB]),
        POINTS.reshape(20, 30, 3),
        np.column_stack([POINTS, POWER]).T.reshape(4, 20, 30),
        np.rec.fromarrays([POWER.astype("f2"), Z, Y, X.astype(">f4")], names="intensity,z,y,x").reshape(20, 30),
    ],
)
@pytest.mark.filterwarnings("ignore::cloudsieve.CloudWarning")
def test_an_array_is_taken_as_its_file_is(array: np.ndarray, tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", array)
    cloud, read = cs.Cloud(array), cs.read(tmp_path / "a.npy")
    assert np.array_equal(cloud.positions(), POINTS)
    assert cloud.fields == read.fields
    assert np.array_equal(cloud.to_records(), read.to_records())


def test_columns_are_named_once_for_a_stream() -> None:
    cloud = cs.Cloud(np.column_stack([POWER, POINTS, Z]), columns=["power", "x", "y", "z", "_"])
    cloud.assign(np.column_stack([POWER, POINTS, Z])[:7].astype("f8"))
    assert cloud.fields == dict.fromkeys(["x", "y", "z", "power"], np.float32)
    assert np.array_equal(cloud["power"], POWER[:7]) and np.array_equal(cloud["positions"], POINTS[:7])


def test_a_data_frame_goes_in_and_comes_out() -> None:
    frame = pd.DataFrame({"name": "a", "Z": Z, "X": X, "Y": Y, "time": pd.to_datetime(np.arange(600))})
    with pytest.warns(cs.CloudWarning, match="'name' holds no real numbers"):
        cloud = cs.Cloud(frame, {"normals": NORMALS, "rgb": RGB}, steps=[steps.range("z", 0)])
    back = pd.DataFrame(cloud.to_dict())
    assert list(back) == list(cloud) == ["x", "y", "z", "time", "nx", "ny", "nz", "red", "green", "blue"]
    assert len(cloud) == len(back) == (Z >= 0).sum()
    assert np.array_equal(back["time"], np.flatnonzero(Z >= 0))
    assert np.array_equal(cloud["normals"], NORMALS[Z >= 0]) and np.array_equal(cloud.rgb(), RGB[Z >= 0])
    assert "NX" in cloud and "name" not in cloud
    assert cs.Cloud(POINTS[:0])


class Tensor:
    """With the habits of Open3D's: its class makes tensors, and its kind of device is not an int."""

    Device = Enum("Device", {"CPU": 1})

    def __init__(self, array: np.ndarray) -> None:
        self.array, self.shape, self.__dlpack__ = array, list(array.shape), array.__dlpack__

    def __dlpack_device__(self) -> tuple[Enum, int]:
        return self.Device["CPU"], 0

    @staticmethod
    def from_dlpack(array: np.ndarray) -> "Tensor":
        return Tensor(np.from_dlpack(array))


def test_tensors_like_open3d_s_come_back_as_such() -> None:
    cloud = cs.Cloud({"positions": Tensor(POINTS), "colors": Tensor(RGB)}, steps=[steps.range("x", 0)])
    assert np.array_equal(cloud.rgb().array, RGB[X >= 0])


def test_rejected_points_have_their_scores() -> None:
    points = np.array([[0, 0, 0], [1, 0, 0], [np.nan, 0, 0], [3, 0, 0], [9, 0, 0], [50, 0, 0]])
    cloud = cs.Cloud(points, steps=[steps.range("x", None, 10), steps.sor(1, 1)])
    assert np.array_equal(cloud.values("mean_distance", all=True), [1, 1, np.nan, 2, 6, np.nan], equal_nan=True)
    assert [step.kept for step in cloud.report()] == [4, 3]
    cs.render(cloud, size=(8, 8))
    assert np.array_equal(cloud.values("x", all=True), points[:, 0], equal_nan=True)


def test_steps_label(tmp_path: Path) -> None:
    step = steps.range("z", 0).label_kept(5, [0, 1]).label_rejected(2)
    cloud = cs.Cloud(POINTS, steps=[step])
    assert np.array_equal(cloud["classification"], np.where(Z >= 0, 5, 2))
    assert cloud.report()[0].selected == (Z >= 0).sum()
    cs.write_recipe(cloud.steps, tmp_path / "r.json")
    assert cs.read_recipe(tmp_path / "r.json") == [step]
    with pytest.raises(cs.UsageError, match="not a class from 0 to 255"):
        step.label_kept(256)


def test_a_folder_is_one_cloud(tmp_path: Path) -> None:
    for number, part in zip((2, 10), np.split(POINTS, 2), strict=True):
        cs.write(part, tmp_path / f"{number}.ply")
    assert np.array_equal(cs.read(tmp_path).positions(), POINTS)


POSE = np.array([[0, -1, 0, 0.5], [1, 0, 0, 1250], [0, 0, 1, -2], [0, 0, 0, 1]])


@pytest.mark.parametrize(
    "text",
    [
        "0 -1 0 0.5\n1 0 0 1250\n0 0 1 -2\n0 0 0 1\n",
        "\ufeffPose of scan 7\r\n\r\n0,-1,0,0.5\r\n1,0,0,1250\r\n0,0,1,-2\r\n",
        "0;-1;0;0,5\n1;0;0;1250\n0;0;1;-2\n",
        "0\t-1\t0\t5e-1 1 0 0 1250 0 0 1 -2 # as KITTI has it",
        str(POSE),
        str(POSE.tolist()),
    ],
)
def test_a_matrix_from_a_file(text: str, tmp_path: Path) -> None:
    (tmp_path / "T.txt").write_text(text)
    assert cs.Cloud(np.array([[1.0, 2, 3]]), steps=[steps.matrix(tmp_path / "T.txt")]).positions().tolist() == [
        [-1.5, 1251, 1]
    ]


def test_matrices_as_they_come(tmp_path: Path) -> None:
    for _ in range(50):
        pose = np.eye(4)
        pose[:3] = np.column_stack([np.linalg.qr(RANDOM.normal(size=(3, 3)))[0], RANDOM.normal(size=3) * 100])
        inverse = np.linalg.inv(pose.astype("f4"))
        moved = cs.Cloud(POINTS, steps=[steps.matrix(pose[:3]), steps.matrix(inverse)])
        assert moved.positions() == pytest.approx(POINTS, abs=1e-3)
    (tmp_path / "poses.txt").write_text("1 0 0 0 0 1 0 0 0 0 1 0\n" * 2)
    with pytest.raises(cs.Error, match="24 numbers in 2 rows"):
        steps.matrix(tmp_path / "poses.txt")
    with pytest.raises(cs.UsageError, match="row by row"):
        steps.matrix(POSE.T)
    with pytest.raises(cs.UsageError, match="a row is 4 numbers, not 3"):
        steps.matrix(POSE[:3].T)
    with pytest.raises(cs.UsageError, match="a corner is 3 numbers, not 2"):
        steps.crop((0, 0), (1, 1, 1, 1))
    with pytest.warns(cs.CloudWarning, match="drops them all"):
        cs.Cloud(POINTS, steps=[~steps.matrix(POSE)])


def message(order: str = "<", height: int = 1, padding: int = 0) -> object:
    """As it comes off the wire. Each point has a gap, and each row may end in padding."""
    names, kinds, offsets = ["x", "y", "z", "rgb", "ring"], [7, 7, 7, 7, 4], [0, 4, 8, 16, 20]
    formats = [order + kind for kind in ("f4", "f4", "f4", "u4", "u2")]
    records = np.zeros(600, {"names": names, "formats": formats, "offsets": offsets, "itemsize": 22})
    for name, values in zip(names, (X, Y, Z, PACKED, np.arange(600)), strict=True):
        records[name] = values
    rows = np.pad(records.view("u1").reshape(height, -1), ((0, 0), (0, padding)))
    types = ROS.types
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](1, 2), "lidar")
    fields = [types["sensor_msgs/msg/PointField"](*field, 1) for field in zip(names, offsets, kinds, strict=True)]
    kind = "sensor_msgs/msg/PointCloud2"
    cloud = types[kind](header, height, 600 // height, fields, order == ">", 22, rows.shape[1], rows.ravel(), True)
    return ROS.deserialize_cdr(ROS.serialize_cdr(cloud, kind), kind)


@pytest.mark.parametrize("layout", [("<", 1, 0), (">", 1, 0), ("<", 20, 6)])
def test_a_point_cloud2(layout: tuple[str, int, int]) -> None:
    cloud = cs.Cloud(cs.from_point_cloud2(message(*layout)))
    assert np.array_equal(cloud.positions(), POINTS) and np.array_equal(cloud.rgb(), RGB)
    assert np.array_equal(cloud["ring"], np.arange(600))


def test_a_point_cloud2_that_is_cut_short() -> None:
    short = message()
    short.data = short.data[:-1]  # type: ignore[attr-defined]
    with pytest.raises(cs.Error, match="13199 bytes are not 1 x 600 points"):
        cs.from_point_cloud2(short)


def test_numpy_in_gives_numpy_types(tmp_path: Path) -> None:
    (tmp_path / "user.py").write_text(
        "import numpy as np, cloudsieve as cs\n"
        "def plain(cloud: cs.Cloud) -> int: return cloud.count()\n"
        "reveal_type(cs.Cloud(np.eye(3)).mask())\n"
        "reveal_type(cs.read('a.laz')['z'])\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", "/dev/null", "user.py"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).count('Revealed type is "numpy.ndarray') == 2
