import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array, Origin, exported
from ._boxes import ClusterBoxes, cluster_boxes_of
from ._errors import CloudWarning, T, choose
from ._layouts import TRIPLES, named_arrays
from .steps import Step, _from_core, _to_core

Backend = Literal["auto", "cuda", "cuda-copy", "cpu"]

# The type of a cloud's results. Python's own TypeVar takes a default only from 3.13.
if TYPE_CHECKING:
    import typing_extensions

    A = typing_extensions.TypeVar("A", default=Any)
else:
    A = TypeVar("A")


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
    selected: int | None = None  # If it labels, the points that it would keep.


def reports_of(steps: Iterable[_core.StepReport]) -> tuple[StepReport, ...]:
    return tuple(StepReport(one.step, one.kept, one.findings, tuple(one.warnings), one.selected) for one in steps)


class Cloud(Generic[A]):
    """Points, the steps that they go through, and the results.

    Results describe the kept points, in the order given, as arrays of the library and on the device that the positions
    came from. A cloud belongs to the thread that made it.
    """

    @overload
    def __init__(
        self: "Cloud[NDArray[Any]]",
        positions: NDArray[Any],
        fields: Mapping[str, Array] | None = None,
        *,
        steps: Iterable[Step] = (),
        backend: Backend = "auto",
        columns: Sequence[str] = (),
    ) -> None: ...

    @overload
    def __init__(
        self: "Cloud[Any]",
        positions: Array,
        fields: Mapping[str, Array] | None = None,
        *,
        steps: Iterable[Step] = (),
        backend: Backend = "auto",
        columns: Sequence[str] = (),
    ) -> None: ...

    def __init__(
        self,
        positions: Array,
        fields: Mapping[str, Array] | None = None,
        *,
        steps: Iterable[Step] = (),
        backend: Backend = "auto",
        columns: Sequence[str] = (),
    ) -> None:
        """Copies an array of points, N x 3 or wider, or a table of them, and N values for each other field.

        The fields "rgb" and "normals" are N x 3. `columns` names those of a wider array.
        """
        named, self._columns = named_arrays(positions, fields or {}, columns)
        arrays, self._origin = exported(named)
        self._core = _core.Cloud.create(arrays, self._origin.on_gpu, core_backend(backend))
        self._told: set[str] = set()
        self.steps = tuple(steps)

    @classmethod
    def _wrapping(cls, core: _core.Cloud) -> "Cloud[Any]":
        cloud = cls.__new__(cls)
        cloud._core, cloud._origin, cloud._told, cloud._columns = core, Origin(), set(), None
        return cloud

    def __repr__(self) -> str:
        return f"<cloudsieve.Cloud of {self.size:,} points on {self.backend}: {', '.join(self.fields)}>"

    def __len__(self) -> int:
        """The kept points, as `count` gives them."""
        return self.count()

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, field: str) -> A:
        """As `values`. "positions", "rgb" and "normals" are N x 3, unless a field has that name."""
        if field not in self and field in TRIPLES:
            return self.rgb() if "red" in TRIPLES[field] else self._warning(self._rows(TRIPLES[field], (3,)))
        return self.values(field)

    def __contains__(self, field: object) -> bool:
        return isinstance(field, str) and field.lower() in (name.lower() for name in self.fields)

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def assign(self, positions: Array, fields: Mapping[str, Array] | None = None) -> None:
        """Replaces the points with any number of others that have the same fields. The steps stay.

        Floats are converted to the type that the cloud has.
        """
        named, _ = named_arrays(positions, fields or {}, before=self._columns)
        arrays, origin = exported(named)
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

    def mask(self) -> A:
        """A boolean for each of `size` points."""
        mask: A = self._origin.result(self._core.mask, None, (), self._core.gpu())
        return self._warning(mask)

    def indices(self) -> A:
        indices: A = self._origin.result(self._core.indices, _core.Type.int64, (), self._core.gpu())
        return self._warning(indices)

    def values(self, field: str, *, all: bool = False) -> A:
        """With `all`, of the rejected points too, beside `mask`. A score is NaN or 0 where its step was not reached."""
        return self._warning(self._rows([field], (), all))

    def positions(self, *, all: bool = False) -> A:
        return self._warning(self._rows(["x", "y", "z"], (3,), all))

    def rgb(self, *, all: bool = False) -> A:
        """N x 3, in the type and the range that the cloud has."""
        return self._warning(self._rows(self._core.color_fields(), (3,), all))

    def cluster_boxes(self) -> ClusterBoxes[A]:
        """Round the kept points of each value of the field "cluster"."""
        return self._warning(cluster_boxes_of(self._core, self._origin))

    def to_dict(self, fields: Iterable[str] | None = None) -> dict[str, A]:
        """The values of these fields, or of all. `pandas.DataFrame` takes it."""
        return {name: self.values(name) for name in (self.fields if fields is None else fields)}

    def to_records(self, fields: Iterable[str] | None = None) -> NDArray[np.void]:
        """The same as one structured array, on the host."""
        types = {name: self._core.field(name).type for name in (self.fields if fields is None else fields)}
        records = np.empty(self.count(), [(name, type.name) for name, type in types.items()])
        for name, type in types.items():
            records[name] = Origin().result(partial(self._core.rows, [name], type), type, (), self._core.gpu())
        return records

    def _rows(self, fields: Sequence[str], row: tuple[int, ...], all: bool = False) -> A:
        types = {self._core.field(name).type for name in fields}
        type = types.pop() if len(types) == 1 else _core.Type.float64
        compute = partial(self._core.all_rows if all else self._core.rows, fields, type)
        rows: A = self._origin.result(compute, type, row, self._core.gpu())
        return rows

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
