"""The steps of the command line. `~step` keeps what `step` would drop."""

import numbers
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, SupportsFloat

from . import _core
from ._errors import UsageError

if TYPE_CHECKING:
    from ._arrays import Array
    from ._cloud import Cloud

Path = str | os.PathLike[str]
Vector = Iterable[SupportsFloat]
# A number, a percentile such as "p95", "mean+2sd", or None for an open end.
Bound = SupportsFloat | str | None


@dataclass(frozen=True)
class Step:
    """A flag of the command line without its dashes, and its argument: Step("sor", "8:2")."""

    name: str
    argument: str = ""
    inverted: bool = False
    enabled: bool = True
    # The arguments of --label-kept and --label-rejected.
    kept_label: str = ""
    rejected_label: str = ""
    # What keeps the points that the argument stands for, in a step that `against` made of a cloud.
    _holder: _core.Step | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        _core.check(self._as_core())

    def __invert__(self) -> "Step":
        return replace(self, inverted=not self.inverted)

    def _as_core(self) -> _core.Step:
        core = _core.Step(self.name, self.argument, self.inverted, self.enabled, self.kept_label, self.rejected_label)
        if self._holder is not None:
            core.share_cloud(self._holder)
        return core

    def label_kept(self, code: int, only: Iterable[int] = ()) -> "Step":
        """Drops nothing, and gives this class to the points that the step would keep, if theirs is in `only`."""
        return replace(self, kept_label=f"{_text(code)}:{_text(*only)}".rstrip(":"))

    def label_rejected(self, code: int, only: Iterable[int] = ()) -> "Step":
        """The same for the points that it would drop."""
        return replace(self, rejected_label=f"{_text(code)}:{_text(*only)}".rstrip(":"))


def _to_core(steps: Iterable[Step]) -> list[_core.Step]:
    steps = list(steps)
    for step in steps:
        if not isinstance(step, Step):
            raise UsageError(f"{step!r} is not a Step; make one with cloudsieve.steps, or with read_recipe")
    return [step._as_core() for step in steps]


def _from_core(steps: Iterable[_core.Step]) -> list[Step]:
    return [
        Step(
            step.name,
            step.argument,
            step.inverted,
            step.enabled,
            step.label_kept,
            step.label_rejected,
            step if step.holds_cloud else None,
        )
        for step in steps
    ]


def _text(*values: SupportsFloat) -> str:
    """With no digit lost."""
    return ",".join(str(int(one)) if isinstance(one, numbers.Integral) else repr(float(one)) for one in values)


def _vector(what: str, values: Vector, size: int = 3) -> str:
    values = list(values)
    if len(values) != size:
        raise UsageError(f"{what} is {size} numbers, not {len(values)}")
    return _text(*values)


def _named(**values: SupportsFloat | None) -> str:
    return ",".join(f"{name}={_text(value)}" for name, value in values.items() if value is not None) or "auto"


def _bound(bound: Bound, open_end: str) -> str:
    text = "" if bound is None else bound if isinstance(bound, str) else _text(bound)
    return "" if text == open_end else text


def read_recipe(file: Path, *, allow_addresses: bool = False) -> list[Step]:
    """A recipe that names an http or https address is refused, unless that is allowed."""
    return _from_core((_core.read_recipe_with_addresses if allow_addresses else _core.read_recipe)(file))


def write_recipe(steps: Iterable[Step], file: Path, *, force: bool = False) -> None:
    _core.write_recipe(_to_core(steps), file, force)


def range(field: str, low: Bound = None, high: Bound = None) -> Step:
    """Keeps low <= value <= high."""
    return Step("range", f"{field}:{_bound(low, '-inf')}:{_bound(high, 'inf')}")


def classes(*classes: int) -> Step:
    """Keeps the points whose classification is listed."""
    return Step("class", _text(*classes))


def crop(corner: Vector, opposite: Vector) -> Step:
    return Step("crop", f"{_vector('a corner', corner)},{_vector('a corner', opposite)}")


def box(centre: Vector, size: Vector, degrees: SupportsFloat = 0) -> Step:
    """Keeps the points in a box that is turned about z."""
    return Step("box", f"{_vector('the centre', centre)},{_vector('the size', size)},{_text(degrees)}")


def slab(point: Vector, normal: Vector, thickness: SupportsFloat) -> Step:
    return Step("slab", f"{_text(*point)}:{_text(*normal)}:{_text(thickness)}")


def lasso(corners: Iterable[Vector]) -> Step:
    """Keeps the points inside a polygon of (x, y), seen from above."""
    return Step("lasso", ",".join(_vector("a corner", corner, 2) for corner in corners))


def where(expression: str) -> Step:
    return Step("where", expression)


def voxel(size: SupportsFloat, *, centroid: bool = False) -> Step:
    """Keeps one point in each cube."""
    return Step("voxel", _text(size) + (":centroid" if centroid else ""))


def sor(neighbours: int, deviations: SupportsFloat) -> Step:
    """Drops the points whose mean distance to their neighbours is so many deviations above the mean."""
    return Step("sor", f"{_text(neighbours)}:{_text(deviations)}")


def radius(radius: SupportsFloat, neighbours: int) -> Step:
    """Keeps the points with at least so many others within the radius."""
    return Step("radius", f"{_text(radius)}:{_text(neighbours)}")


def hag() -> Step:
    """Adds the field "hag", the height above the nearest point of class 2."""
    return Step("hag")


def hag_surface(cell: SupportsFloat | None = None) -> Step:
    """Adds the field "hag", the height above a surface through the points of class 2."""
    return Step("hag-surface", _named(cell=cell))


def ground(
    *,
    cell: SupportsFloat | None = None,
    window: SupportsFloat | None = None,
    slope: SupportsFloat | None = None,
    height: SupportsFloat | None = None,
) -> Step:
    """Of classes 0, 1 and 2, makes the ground 2 and the rest 1. Adds the field "above_ground".

    Lengths are in the cloud's units. One that is left out has its default, which is converted from metres.
    """
    return Step("ground", _named(cell=cell, window=window, slope=slope, height=height))


def normals(neighbours: int, viewpoint: Vector | None = None) -> Step:
    """Adds the fields "nx", "ny" and "nz", which face the viewpoint, or else upward."""
    return Step("normals", _text(neighbours) + ("" if viewpoint is None else f":{_text(*viewpoint)}"))


def shape(neighbours: int) -> Step:
    """Adds the fields "linearity", "planarity", "curvature" and "verticality"."""
    return Step("shape", _text(neighbours))


def plane(distance: SupportsFloat, degrees: SupportsFloat | None = None) -> Step:
    """Keeps the points within `distance` of the plane that holds the most, among those at most `degrees` from level."""
    return Step("plane", _text(distance) + ("" if degrees is None else f":{_text(degrees)}"))


def cluster(radius: SupportsFloat, fewest: int, most: int | None = None) -> Step:
    """Joins points up to `radius` apart, and keeps the groups of `fewest` to `most`, numbered in "cluster"."""
    return Step("cluster", f"{_text(radius)}:{_text(fewest)}" + ("" if most is None else f":{_text(most)}"))


def set(field: str, expression: str | SupportsFloat) -> Step:
    """Gives a field a value. One that exists keeps its type, and a new one is float64."""
    return Step("set", f"{field}={expression if isinstance(expression, str) else _text(expression)}")


@dataclass(frozen=True)
class Stroke:
    """Gives the class `label` to a section's points inside, above or below a line, if theirs is among `only`.

    An upright section is (x0, y0, x1, y1, thickness), and the line is of (chainage, elevation). A level one is
    (z, thickness), and the line is of (x, y).
    """

    label: int
    side: Literal["inside", "above", "below"]
    line: Iterable[Vector]
    section: Vector
    only: Iterable[int] = ()

    def __str__(self) -> str:
        label = ":".join(filter(None, [_text(self.label), _text(*self.only)]))
        return f"{label} {self.side} {','.join(_text(u, v) for u, v in self.line)} in {_text(*self.section)}"


def strokes(*strokes: Stroke) -> Step:
    """Classifies by each in turn, and keeps every point."""
    return Step("strokes", "; ".join(map(str, strokes)))


def translate(x: SupportsFloat, y: SupportsFloat, z: SupportsFloat) -> Step:
    return Step("translate", _text(x, y, z))


def scale(*factors: SupportsFloat) -> Step:
    """One factor, or one for each axis."""
    return Step("scale", _text(*factors))


def rotate(axis: str, degrees: SupportsFloat) -> Step:
    return Step("rotate", f"{axis}:{_text(degrees)}")


def matrix(rows: Iterable[Vector] | Path) -> Step:
    """Moves the points by a 4 x 4 or 3 x 4 matrix, or by the one in a text file."""
    if isinstance(rows, str | os.PathLike):
        return _from_core([_core.matrix_from(rows)])[0]
    rows = list(rows)
    return Step("matrix", _text(*rows[0]) if len(rows) == 1 else ",".join(_vector("a row", row, 4) for row in rows))


def crs(system: object) -> Step:
    """Declares the coordinate system, and moves nothing: 2154, "EPSG:2154+5720", WKT, a pyproj.CRS, or None."""
    return Step("crs", str(system))


def reproject(system: object) -> Step:
    """Moves the points into a system, given as to `crs`. Heights change only if both have a vertical part."""
    return Step("reproject", str(system))


def against(reference: "Path | Cloud | Array", steps: Iterable[Step] = ()) -> Step:
    """Names the reference for the steps after it: a file, a cloud, or bare positions. `steps` are a file's own.

    The points that a cloud keeps now are copied on its device, and indexed once for all that are given this step.
    """
    from ._cloud import as_cloud

    own = _to_core(steps)
    if isinstance(reference, str | os.PathLike):
        is_sample = isinstance(reference, str) and reference.partition(":")[0] == "sample"
        # It is read later, perhaps by a worker in another folder.
        return _from_core([_core.against_file(reference if is_sample else os.path.abspath(reference), own)])[0]
    if own:
        raise UsageError("steps are for a file; give a Cloud its own")
    return _from_core([_core.against_cloud(as_cloud(reference)._core)])[0]


def distance() -> Step:
    """Adds the field "distance", to the reference's nearest point. Its findings have "mean", "rms" and percentiles."""
    return Step("distance")


def m3c2(
    normal_radius: SupportsFloat,
    cylinder_radius: SupportsFloat,
    reach: SupportsFloat,
    *,
    significant_only: bool = False,
) -> Step:
    """Adds the fields "m3c2", the signed change from the reference, and "m3c2_lod", its 95% level of detection."""
    lengths = f"{_text(normal_radius)}:{_text(cylinder_radius)}:{_text(reach)}"
    return Step("m3c2", lengths + (":significant" if significant_only else ""))


def align(reach: SupportsFloat, *, whole: bool = False) -> Step:
    """Moves the points rigidly onto the reference, pairing those up to `reach` apart.

    With `whole`, the steps before it only choose the points to fit on. Its findings have "matrix", "rms" and "overlap".
    """
    return Step("align", _text(reach) + (":whole" if whole else ""))
