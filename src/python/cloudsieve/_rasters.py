from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from . import _core
from ._arrays import Array
from ._cloud import Cloud, Crs
from ._errors import T, UsageError, choose
from ._files import warn_of
from .steps import Path

A = TypeVar("A")


@dataclass(frozen=True, eq=False)
class Raster(Generic[A]):
    """`values` is rows x columns of float32, north first, with NaN for no data. `west` and `north` are outer edges."""

    values: A = field(repr=False)
    cell: float
    west: float
    north: float
    crs: Crs = field(repr=False)
    _grid: _core.GeoRaster = field(repr=False)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """West, east, south and north, as Matplotlib's `imshow` takes them."""
        values: Array = self.values
        rows, columns = values.shape
        return self.west, self.west + columns * self.cell, self.north - rows * self.cell, self.north

    def write(self, file: Path, *, force: bool = False) -> None:
        """As a GeoTIFF, whole or not at all."""
        warn_of(self._grid.write(file, force))


@dataclass(frozen=True, eq=False)
class Volume(Generic[A]):
    """Areas are in the unit of x and y, squared, and volumes in that times the unit of z."""

    above: float  # The cut.
    below: float  # The fill, which is positive too.
    area: float
    area_unmatched: float  # What lacks a height or a base, and so is left out.
    cubic_metres: float | None  # In one unit of volume, if the units are known.
    difference: Raster[A] = field(repr=False)  # The height above the base.

    @property
    def net(self) -> float:
        return self.above - self.below


def gridded(
    cloud: Cloud[A], compute: Callable[[int], T], raster_in: Callable[[T], _core.GeoRaster]
) -> tuple[T, Raster[A]]:
    """Computes for the stream that the taker of the raster's values names."""
    made: list[T] = []

    def values(stream: int) -> _core.Bytes:
        made.append(compute(stream))
        return raster_in(made[-1]).bytes()

    flat = cloud._origin.result(values, _core.Type.float32, (), cloud._core.gpu())
    core = raster_in(made[-1])
    rows = flat.reshape((-1, core.columns()))
    return made[-1], Raster(rows, core.cell(), core.west(), core.north(), cloud.crs, core)


def raster(
    cloud: Cloud[A],
    cell: float,
    *,
    value: str = "z",
    reduce: Literal["mean", "min", "max", "count", "density"] = "mean",
    fill: float = 0,
) -> Raster[A]:
    """Grids the kept points on their device, as `cloudsieve raster` does."""
    options = _core.RasterOptions(cell, value, choose("reduce", reduce, _core.CellReduction.__members__), fill)
    _, result = gridded(require_cloud(cloud), partial(_core.raster_of, cloud._core, options), lambda core: core)
    return cloud._warning(result)


def volume(
    cloud: Cloud[A],
    cell: float,
    *,
    base: Cloud[Any] | float | Literal["rim"],
    outline: Iterable[Iterable[float]] | None = None,
    fill: float = 0,
) -> Volume[A]:
    """What lies above and below another cloud, a height, or a surface through the outermost cells.

    With an `outline`, the x and y of a polygon's corners, only the cells whose centres are inside it count.
    """
    core = require_cloud(cloud)._core
    options = _core.VolumeOptions(cell, fill, [] if outline is None else corners_of(outline))
    if isinstance(base, Cloud):
        compute = partial(_core.volume_against, core, base._core, options)
    elif isinstance(base, str) and base == "rim":
        compute = partial(_core.volume_over_rim, core, options)
    elif isinstance(base, int | float | np.integer | np.floating):
        compute = partial(_core.volume_over_level, core, float(base), options)
    else:
        raise UsageError(f'the base is a Cloud, a height or "rim", not {base!r:.60}')
    found, difference = gridded(cloud, compute, lambda report: report.difference)
    warn_of(found.warnings)
    figures = found.above, found.below, found.area, found.area_unmatched, found.cubic_metres
    return cloud._warning(Volume(*figures, difference))


def require_cloud(cloud: Cloud[A]) -> Cloud[A]:
    if not isinstance(cloud, Cloud):
        raise UsageError(f"expected a Cloud, not {type(cloud).__name__}; Cloud(points) makes one")
    return cloud


def corners_of(outline: Iterable[Iterable[float]]) -> list[list[float]]:
    corners = [list(map(float, corner)) if isinstance(corner, Iterable) else [] for corner in outline]
    if len(corners) < 3 or any(len(corner) != 2 for corner in corners):
        raise UsageError("the outline is an x and a y for each of three corners or more")
    return corners
