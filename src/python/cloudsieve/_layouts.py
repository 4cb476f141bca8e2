"""The ways in which callers hold points, each as N x 3 positions and named fields."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, exportable, library_of
from ._errors import CloudWarning, UsageError

AXES = ("x", "y", "z")
# The names of N x 3 arrays, and of their columns.
TRIPLES = {
    **dict.fromkeys(("positions", "position", "points", "xyz"), AXES),
    **dict.fromkeys(("rgb", "colors"), ("red", "green", "blue")),
    **dict.fromkeys(("normals", "normal"), ("nx", "ny", "nz")),
}

# An array of one column or more, with a name for each. One named "_" is left out.
Named = tuple[Sequence[str], Array]


@dataclass(frozen=True)
class Columns:
    """How a plain array was read, so that the next one of a stream is read alike."""

    axis: int
    names: Sequence[str]


def warn(message: str) -> None:
    warnings.warn(message, CloudWarning, stacklevel=5)


def values_at(array: Array, places: list[int]) -> list[float]:
    if not places:
        return []
    indices = np.unravel_index(places, tuple(array.shape))
    picked = array[tuple(index.tolist() for index in indices)]
    # Open3D's tensors have no tolist.
    values: list[float] = (picked if hasattr(picked, "tolist") else picked.cpu().numpy()).tolist()
    return values


def columns_of(array: Array, names: Sequence[str], before: Columns | None) -> Columns:
    shape = tuple(array.shape)
    last = len(shape) - 1
    if last > 0 and names:
        if len(names) not in shape:
            raise UsageError(f"columns has {len(names)} names, but the array has the shape {shape}")
        return Columns(last - shape[::-1].index(len(names)), names)
    if last > 0 and before and before.axis <= last and shape[before.axis] == len(before.names):
        return before
    if last == 1 and shape[1] == 3:
        return Columns(1, AXES)
    axis, guessed, doubt = _core.guess_array(shape, partial(values_at, array)) if last > 0 else (0, [], "")
    if not guessed or (last == 1 and axis == 0):
        raise UsageError(f"positions must have the shape (N, 3), not {shape}; more columns are fields")
    if doubt:
        warn(f"{doubt}, so the columns are {', '.join(guessed)}; name them with columns= if that is wrong")
    return Columns(axis, guessed)


def as_rows(array: Array, axis: int) -> Array:
    if len(array.shape) == 2 and axis == 1:
        return array
    if axis != len(array.shape) - 1:
        array = (library_of(array) or np).moveaxis(array, axis, -1)
    *others, width = tuple(array.shape)
    return array.reshape((int(np.prod(others)), width))


def unpacked_colour(packed: Array) -> Named:
    """PCL and ROS keep blue, green and red in the low three bytes of a float or an integer."""
    word = packed.astype(packed.dtype.newbyteorder("<")).view(np.uint8).reshape(-1, 4)
    return TRIPLES["rgb"], word[:, 2::-1]


def named_field(name: str, values: Array, grid: tuple[int, ...]) -> Named:
    """`grid` is the shape of the points: (N,), or (H, W) for an image of them."""
    array = exportable(values, repr(name))
    shape, count = tuple(array.shape), int(np.prod(grid))
    triple = TRIPLES.get(name.lower())
    if triple and shape in ((*grid, 3), (count, 3)):
        return triple, as_rows(array, len(shape) - 1)
    if shape not in (grid, (count,), (count, 1)):
        raise UsageError(f"{name!r} must have the shape {(*grid, 3) if triple else grid}, not {shape}")
    array = array if shape == (count,) else array.reshape((count,))
    if name.lower() == "rgb" and isinstance(array, np.ndarray) and array.itemsize == 4:
        return unpacked_colour(array)
    if name == "rgb":
        raise UsageError(f"'rgb' must have the shape {(*grid, 3)}, or be packed in 4 bytes, not {shape}")
    return [name], array


def numbers_in(table: Mapping[str, Array]) -> dict[str, Array]:
    """As the reader of .npy files takes a record's fields."""
    numbers = {}
    for name, values in table.items():
        array = values if hasattr(values, "__dlpack__") else np.asarray(values)
        if isinstance(array, np.ndarray):
            if array.dtype.kind not in "biufmM":
                warn(f"the field {name!r} holds no real numbers, and was left out")
                continue
            if array.dtype.kind in "mM" or array.dtype == np.float16:
                array = array.astype(np.float32 if array.dtype == np.float16 else np.int64)
        numbers[name] = array
    return numbers


def table_in(points: Any) -> Mapping[str, Array] | None:
    """The columns of a structured array, a DataFrame, a mapping or one of Open3D's clouds."""
    if isinstance(points, np.ndarray):
        return {name: points[name] for name in points.dtype.names} if points.dtype.names else None
    if isinstance(points, Mapping):
        return points
    if hasattr(points, "columns"):
        names = [str(name) for name in points.columns]
        if len(set(names)) < len(names):
            raise UsageError(f"a column's name stands twice among {', '.join(names)}")
        return {str(name): points[name].to_numpy() for name in points.columns}
    if hasattr(points, "point"):
        return dict(points.point.items())
    if hasattr(points, "has_normals"):
        others = {name: getattr(points, name) for name in ("colors", "normals") if len(getattr(points, name))}
        return {"points": points.points, **others}
    return None


def named_table(table: Mapping[str, Array]) -> tuple[list[Named], tuple[int, ...]]:
    # An exact name wins, as everywhere.
    spelt = {name.strip().lower(): name for name in sorted(table)}
    axes = {spelt[axis]: axis for axis in AXES if axis in spelt}
    together = next((name for name in table if TRIPLES.get(name.lower()) is AXES), None)
    if len(axes) < 3 and together is None:
        raise UsageError(f"a cloud needs the fields x, y and z, but these are {', '.join(table) or 'none'}")
    table = numbers_in(table)
    position = list(axes) if len(axes) == 3 or together is None else [together]
    for name in position:
        if name not in table:
            raise UsageError(f"{name!r} must hold integers, float32 or float64")
    shape = tuple(table[position[0]].shape)
    grid = shape if len(position) == 3 else shape[:-1]
    named: list[Named] = []
    for name in [*position, *(other for other in table if other not in position)]:
        array = table[name]
        if tuple(array.shape)[:-1] == grid and array.shape[-1] > 1 and name.lower() not in TRIPLES:
            rows = as_rows(exportable(array, repr(name)), len(grid))
            named.append(([f"{name}_{i}" for i in range(array.shape[-1])], rows))
        else:
            is_packed = name.lower() == "rgba" and array.dtype.itemsize == 4
            named.append(named_field("rgb" if is_packed else axes.get(name, name), array, grid))
    return named, grid


def named_arrays(
    points: Any, fields: Mapping[str, Array], names: Sequence[str] = (), before: Columns | None = None
) -> tuple[list[Named], Columns | None]:
    """The first has the positions, or their x."""
    columns = None
    if (table := table_in(points)) is not None:
        if names:
            raise UsageError("columns is for a plain array; these points name their own")
        named, grid = named_table(table)
    else:
        array = exportable(points, "positions")
        columns = columns_of(array, names, before)
        shape = tuple(array.shape)
        named, grid = [(columns.names, as_rows(array, columns.axis))], shape[: columns.axis] + shape[columns.axis + 1 :]
    return [*named, *(named_field(name, values, grid) for name, values in fields.items())], columns
