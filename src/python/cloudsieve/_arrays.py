"""Arrays of NumPy, PyTorch, CuPy and the like, to the library and back through DLPack."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._errors import UsageError

# Anything with __dlpack__, or that numpy.asarray takes.
Array = Any

DLPACK_CUDA = 2
DLPACK_HOST = (1, 3)  # Plain and pinned.
DLPACK_MANAGED = 13
LEGACY_DEFAULT_STREAM = 1


@dataclass(frozen=True)
class Origin:
    """The library and the device that points came from, and so that results go to."""

    from_dlpack: Callable[[Any], Array] | None = None  # None for NumPy.
    on_gpu: bool = False

    def result(
        self, compute: Callable[[int], _core.Bytes], type: _core.Type | None, row: tuple[int, ...], gpu: int
    ) -> Array:
        """`compute` takes the stream that its result is for. With no type, that is of booleans."""
        result = Result(compute, type, row, gpu)
        if self.from_dlpack is None:
            return result.download()
        if self.on_gpu:
            return _core.on_gpu(gpu, partial(self.from_dlpack, result))
        return self.from_dlpack(result.download())


@dataclass(frozen=True)
class Result:
    """It is computed when it is taken, because only then does a DLPack consumer name its stream."""

    compute: Callable[[int], _core.Bytes]
    type: _core.Type | None
    row: tuple[int, ...]
    gpu: int

    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self.type.name if self.type is not None else bool)

    def shape_of(self, data: _core.Bytes) -> tuple[int, ...]:
        return (data.size // (self.dtype().itemsize * int(np.prod(self.row))), *self.row)

    def download(self) -> Array:
        data = self.compute(LEGACY_DEFAULT_STREAM)
        array = np.empty(self.shape_of(data), self.dtype())
        data.copy_to(array)
        return array

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self.gpu

    def __dlpack__(self, *, stream: int | None = None, **_: object) -> object:
        data = self.compute(stream if stream is not None and stream > 0 else LEGACY_DEFAULT_STREAM)
        return data.capsule(self.type, self.shape_of(data), self.gpu)


def library_of(array: Array) -> Any:
    """What has the `from_dlpack` that makes such arrays: a module, or for Open3D the class. None for NumPy."""
    if isinstance(array, np.ndarray):
        return None
    libraries = [*(sys.modules.get(kind.__module__.partition(".")[0]) for kind in type(array).__mro__), type(array)]
    if hasattr(array, "__array_namespace__"):
        libraries.insert(0, array.__array_namespace__())
    return next((one for one in libraries if hasattr(one, "from_dlpack")), None)


def exportable(array: Array, name: str) -> Array:
    if hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray):
        return array
    array = np.asarray(array)
    if array.dtype.kind not in "biuf" or array.itemsize > 8:
        raise UsageError(f"{name} must hold integers, float32 or float64, not {array.dtype}")
    # DLPack has neither a foreign byte order nor the strides of a packed record.
    if not array.dtype.isnative or any(stride % array.itemsize or not stride for stride in array.strides):
        array = array.astype(array.dtype.newbyteorder("="), order="C")
    return array


def is_on_gpu(array: Array, name: str) -> bool:
    kind = array.__dlpack_device__()[0]
    kind = int(getattr(kind, "value", kind))  # Open3D's is an Enum that is no int.
    if kind not in (*DLPACK_HOST, DLPACK_CUDA, DLPACK_MANAGED):
        raise UsageError(f"{name} is on neither the host nor a CUDA device (DLPack device type {kind})")
    return kind not in DLPACK_HOST


def exported(named: Sequence[tuple[Sequence[str], Array]]) -> tuple[list[tuple[list[str], object]], Origin]:
    """Each array as the native module takes it, with the names of its columns. The first has the positions."""
    positions = named[0][1]
    origin = Origin(getattr(library_of(positions), "from_dlpack", None), is_on_gpu(positions, "positions"))
    for names, array in named:
        if is_on_gpu(array, repr(names[0])) != origin.on_gpu:
            raise UsageError(f"{names[0]!r} and the positions are on different devices")
    return [(list(names), handle_of(array, origin)) for names, array in named], origin


def handle_of(array: Array, origin: Origin) -> object:
    # The producer makes this stream wait for whichever one it is writing on.
    # A stream's number means one of the current GPU, so PyTorch and CuPy hand over an array only while its own is that.
    if origin.on_gpu:
        return _core.on_gpu(int(array.__dlpack_device__()[1]), partial(array.__dlpack__, stream=LEGACY_DEFAULT_STREAM))
    # A read-only NumPy array has no plain capsule, but has a buffer.
    return array if isinstance(array, np.ndarray) else array.__dlpack__()
