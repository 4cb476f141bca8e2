#!/usr/bin/env python3
"""usage: recordings.py PROGRAM

Prints the time and the memory that it takes to open a recording and give its last frame in a fixed frame, for a short
recording and a long one in each storage. It needs `rosbags`, and 1 GB of disk.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from harness import row
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

CLOUD, TRANSFORMS = "sensor_msgs/msg/PointCloud2", "tf2_msgs/msg/TFMessage"
POINTS, PERIOD, TRANSFORMS_PER_FRAME = 2000, 10**8, 5

# A process inherits its parent's peak, so the program is started from a small one.
MEASURE = """import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
sys.exit(status != 0)"""


def write(path: Path, storage: str, frames: int) -> None:
    is_ros1 = storage == "bag"
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    if is_ros1:
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TRANSFORMS))
    types: Any = store.types
    serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr

    def header(stamp: int, frame: str) -> Any:
        time = types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
        return types["std_msgs/msg/Header"](*([0] if is_ros1 else []), time, frame)

    fields = [types["sensor_msgs/msg/PointField"](name, 4 * place, 7, 1) for place, name in enumerate("xyz")]
    data = np.random.default_rng(1).random(3 * POINTS, np.float32).view(np.uint8)
    turn = types["geometry_msgs/msg/Quaternion"](0, 0, 0, 1)
    pose = types["geometry_msgs/msg/Transform"](types["geometry_msgs/msg/Vector3"](1, 2, 3), turn)
    writer: Any
    if is_ros1:
        writer = rosbag1.Writer(path)
    else:
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
    with writer:
        clouds = writer.add_connection("/points", CLOUD, typestore=store)
        transforms = writer.add_connection("/tf", TRANSFORMS, typestore=store)
        for stamp in range(PERIOD, (frames + 1) * PERIOD, PERIOD):
            cloud = types[CLOUD](header(stamp, "lidar"), 1, POINTS, fields, False, 12, len(data), data, True)
            writer.write(clouds, stamp, serialise(cloud, CLOUD))
            for time in range(stamp, stamp + PERIOD, PERIOD // TRANSFORMS_PER_FRAME):
                moved = types["geometry_msgs/msg/TransformStamped"](header(time, "map"), "lidar", pose)
                writer.write(transforms, time, serialise(types[TRANSFORMS]([moved]), TRANSFORMS))


def main(program: str) -> None:
    row("Storage", "Frames", "Time", "CPU time", "Peak memory")
    for storage in ("bag", "mcap", "sqlite3"):
        for frames in (600, 36_000):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "drive.bag" if storage == "bag" else "drive")
                write(path, storage, frames)
                command = [program, "info", str(path), *f"--frame {frames - 1} --fixed-frame map --backend cpu".split()]
                wall, cpu, peak = map(float, subprocess.check_output([sys.executable, "-c", MEASURE, *command]).split())
                row(storage, f"{frames:,}", f"{wall:.2f} s", f"{cpu:.2f} s", f"{peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1])
