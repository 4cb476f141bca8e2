"""What the benchmarks share."""

import ctypes
import json
import math
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

Result = dict[str, Any]


def bench(program: object, source: object, flags: str, cores: str = "") -> Result:
    """What `cloudsieve bench` finds, on these cores or on all."""
    pinning = ["taskset", "-c", cores] if cores else []
    command = [*pinning, str(program), "bench", str(source), "--json", "--panel", *flags.split()]
    result: Result = json.loads(subprocess.check_output(command))
    return result


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def times(frames: Result) -> str:
    return f"{frames['median_ms']:.2f} / {frames['p99_ms']:.2f} ms"


def write_tiled(scan: Path, target: Path, points: int) -> None:
    """Lays whole copies of a LAS file side by side, until there are at least so many points."""
    data = scan.read_bytes()
    start, _, _, width, count = struct.unpack_from("<IIBHI", data, 96)
    is_modern = data[25] >= 4
    if is_modern:
        (count,) = struct.unpack_from("<Q", data, 247)
    layout = np.dtype([("xy", "<i4", 2), ("rest", f"V{width - 8}")])
    records = np.frombuffer(data, layout, count, start)
    pitch = np.ptp(records["xy"], axis=0)
    tiles = math.ceil(points / count)
    across = math.ceil(math.sqrt(tiles))
    header = bytearray(data[:start])
    struct.pack_into("<6I", header, 107, *(tiles * number for number in struct.unpack_from("<6I", data, 107)))
    if is_modern:
        counts = (tiles * number for number in struct.unpack_from("<16Q", data, 247))
        struct.pack_into("<QI16Q", header, 235, 0, 0, *counts)  # No extended records follow the points.
    for axis, steps in enumerate((across - 1, (tiles - 1) // across)):
        (scale,) = struct.unpack_from("<d", data, 131 + 8 * axis)
        (greatest,) = struct.unpack_from("<d", data, 179 + 16 * axis)
        struct.pack_into("<d", header, 179 + 16 * axis, greatest + steps * int(pitch[axis]) * scale)
    moved = records.copy()
    with target.open("wb") as file:
        file.write(header)
        for tile in range(tiles):
            for axis, place in enumerate((tile % across, tile // across)):
                moved["xy"][:, axis] = records["xy"][:, axis] + place * pitch[axis]
            file.write(moved.data)


@contextmanager
def gpu_memory_left(size: float) -> Iterator[None]:
    """Holds all of the GPU's free memory but so many bytes."""
    cuda = ctypes.CDLL("libcuda.so.1")
    context, memory, free, total = ctypes.c_void_p(), ctypes.c_uint64(), ctypes.c_size_t(), ctypes.c_size_t()
    if (
        cuda.cuInit(0)
        or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        or cuda.cuCtxSetCurrent(context)
        or cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
        or cuda.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(free.value - int(size)))
    ):
        raise RuntimeError("CUDA would not hold the memory")
    try:
        yield
    finally:
        cuda.cuMemFree_v2(memory)
