import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _core
from ._arrays import Array, Origin, exported
from ._errors import CloudWarning, T, choose
from .steps import Step, _from_core, _to_core

Backend = Literal["auto", "cuda", "cuda-copy", "cpu"]


def core_backend(name: str) -> _core.Backend:
    return choose("the backend", name, _core.Backend.__members__)


class Bounds(NamedTuple):
    """An axis-aligned box, faces included."""

    min: tuple[float, ...]
    max: tuple[float, ...]


class Crs(NamedTuple):
    """A coordinate system. `epsg` is of its horizontal part, and the units have PROJ's names."""

    name: str
    epsg: int | None
    horizontal_unit: str | None
    vertical_unit: str | None
    wkt: str


class StepReport(NamedTuple):
    """What a step did, as in the `steps` of the program's JSON. `findings` has its small results, such as a plane."""

    step: str
    kept: int
    findings: dict[str, Any]
    warnings: tuple[str, ...]


def reports_of(steps: Iterable[_core.StepReport]) -> tuple[StepReport, ...]:
    return tuple(StepReport(one.step, one.kept, one.findings, tuple(one.warnings)) for one in steps)


class Cloud:
    """Points, the steps that they go through, and the results.

    Results describe the kept points, in the order given, as arrays of the library and on the device that the positions
    came from. A cloud belongs to the thread that made it.
    """

    def __init__(
        self,
        positions: Array,
        fields: Mapping[str, Array] | None = None,
        *,
        steps: Iterable[Step] = (),
        backend: Backend = "auto",
    ) -> None:
        """Copies N x 3 positions, and N values for each field; the field "rgb" is N x 3."""
        arrays, self._origin = exported(positions, fields or {})
        self._core = _core.Cloud.create(arrays, self._origin.on_gpu, core_backend(backend))
        self._told: set[str] = set()
        self.steps = tuple(steps)

    @classmethod
    def _wrapping(cls, core: _core.Cloud) -> "Cloud":
        cloud = cls.__new__(cls)
        cloud._core, cloud._origin, cloud._told = core, Origin(), set()
        return cloud

    def __repr__(self) -> str:
        return f"<cloudsieve.Cloud of {self.size:,} points on {self.backend}: {', '.join(self.fields)}>"

    def assign(self, positions: Array, fields: Mapping[str, Array] | None = None) -> None:
        """Replaces the points with any number of others that have the same fields. The steps stay."""
        arrays, origin = exported(positions, fields or {})
        self._core.assign(arrays, origin.on_gpu)
        self._origin = origin

    @property
    def steps(self) -> tuple[Step, ...]:
        """Steps that do not fit the cloud raise, and change nothing."""
        return tuple(_from_core(self._core.steps()))

    @steps.setter
    def steps(self, steps: Iterable[Step]) -> None:
        self._core.set_steps(_to_core(steps))
        self._warning(None)

    @property
    def size(self) -> int:
        """All points, kept or not."""
        return self._core.size()

    @property
    def fields(self) -> dict[str, np.dtype[Any]]:
        """After the steps. A scaled integer, such as a LAS position, counts as float64."""
        return {field.name: np.dtype(field.type.name) for field in self._core.fields()}

    @property
    def crs(self) -> Crs:
        """After the steps."""
        crs = self._core.crs()
        return Crs(crs.name, crs.epsg, crs.horizontal_unit, crs.vertical_unit, crs.wkt)

    @property
    def backend(self) -> str:
        return self._core.backend().name

    def count(self) -> int:
        return self._warning(self._core.count())

    def classes(self) -> dict[int, int]:
        """The number of points in each class that has any."""
        return self._warning(self._core.classes())

    def report(self) -> tuple[StepReport, ...]:
        return reports_of(self._core.report())

    def bounds(self) -> Bounds | None:
        box = self._warning(self._core.bounds())
        return None if box is None else Bounds(tuple(box.min), tuple(box.max))

    def extremes(self, field: str) -> tuple[float, float] | None:
        """The least and the greatest finite value."""
        ends = self._warning(self._core.extremes(field))
        return None if ends is None else (ends.min, ends.max)

    def mask(self) -> Array:
        """A boolean for each of `size` points."""
        return self._warning(self._origin.result(self._core.mask, None, (), self._core.gpu()))

    def indices(self) -> Array:
        return self._warning(self._origin.result(self._core.indices, _core.Type.int64, (), self._core.gpu()))

    def values(self, field: str) -> Array:
        return self._warning(self._rows([field], ()))

    def positions(self) -> Array:
        return self._warning(self._rows(["x", "y", "z"], (3,)))

    def _rows(self, fields: list[str], row: tuple[int, ...]) -> Array:
        types = {self._core.field(name).type for name in fields}
        type = types.pop() if len(types) == 1 else _core.Type.float64
        return self._origin.result(partial(self._core.rows, fields, type), type, row, self._core.gpu())

    def _warning(self, result: T) -> T:
        """Gives each warning once. Some are found only when the steps run."""
        for message in self._core.warnings():
            if message not in self._told:
                self._told.add(message)
                warnings.warn(message, CloudWarning, stacklevel=3)
        return result

    def adopt_thread(self) -> None:
        """Hands the cloud to the calling thread."""
        self._core.adopt_thread()


def as_cloud(points: Cloud | Array) -> Cloud:
    return points if isinstance(points, Cloud) else Cloud(points)
