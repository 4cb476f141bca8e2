"""Messages of ROS, by their attributes alone, so that no ROS is needed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

# By PointField's datatype, from 1.
TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8", "?")


def from_point_cloud2(message: Any) -> NDArray[np.void]:
    """A sensor_msgs PointCloud2 of rclpy, rospy or rosbags, as a structured array for `Cloud` and `assign`.

    It is height x width, and shares the message's memory.
    """
    fields = [field for field in message.fields if field.name not in ("", "_")]
    order = ">" if message.is_bigendian else "<"
    for field in fields:
        if not 1 <= field.datatype <= len(TYPES):
            raise Error(f"the PointCloud2's field {field.name!r} has the unknown datatype {field.datatype}")
    layout = {
        "names": [field.name for field in fields],
        # Some drivers leave the count of a single value at 0.
        "formats": [(order + TYPES[one.datatype - 1], (one.count,) if one.count > 1 else ()) for one in fields],
        "offsets": [field.offset for field in fields],
        "itemsize": message.point_step,
    }
    row = message.width * message.point_step
    # Some leave row_step at 0 too.
    row_step = message.row_step or row
    if message.height > 1 and row_step < row:
        raise Error(f"the PointCloud2's row_step is {row_step}, but a row takes {row} bytes")
    data = bytes(message.data) if isinstance(message.data, list) else message.data
    try:
        dtype = np.dtype(layout)  # type: ignore[call-overload]
        return np.ndarray((message.height, message.width), dtype, data, strides=(row_step, message.point_step))
    except (TypeError, ValueError) as error:
        size = f"{message.height} x {message.width}"
        raise Error(f"the PointCloud2's {len(data)} bytes are not {size} points of its fields: {error}") from None
