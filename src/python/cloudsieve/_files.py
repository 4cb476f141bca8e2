import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, TypedDict, Unpack

from numpy.typing import NDArray

from . import _core
from ._arrays import Array
from ._cloud import Backend, Cloud, StepReport, as_cloud, core_backend, reports_of
from ._errors import CloudWarning, UsageError
from ._frames import Chosen, Frames, paths_of
from .steps import Path, Step, _to_core


class WriteOptions(TypedDict, total=False):
    """The options of `cloudsieve filter` for its output. One that is None counts as not given."""

    force: bool
    mark: int | None
    scores: bool
    indices: Path | None
    keep_organized: bool
    fields: Sequence[str] | None
    float32: bool
    las_scale: float | Sequence[float] | None


@dataclass(frozen=True)
class Filtered:
    points: int
    kept: int
    steps: tuple[StepReport, ...] = field(default=(), compare=False)


def core_options(options: WriteOptions) -> _core.WriteOptions:
    core = _core.WriteOptions()
    for name, value in options.items():
        if name not in WriteOptions.__annotations__:
            raise TypeError(f"unexpected option {name!r}; expected one of {', '.join(WriteOptions.__annotations__)}")
        try:
            if value is not None:
                setattr(core, name, [value] if name == "las_scale" and isinstance(value, Real) else value)
        except TypeError:
            raise UsageError(f"{name} cannot be {value!r}") from None
    return core


def warn_of(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, CloudWarning, stacklevel=3)


def chosen_frames(
    files: Path | Iterable[Path],
    frame: Chosen | None,
    topic: str,
    fixed_frame: str,
    drop_zero_range: bool,
    steps: Iterable[Step],
    columns: Sequence[str],
    backend: Backend,
) -> tuple[Frames, int, int] | None:
    """The frames, and the first and the last to read. None where no argument speaks of frames."""
    if frame is None and not (topic or fixed_frame or drop_zero_range):
        return None
    frames = Frames(
        files,
        topic=topic,
        fixed_frame=fixed_frame,
        drop_zero_range=drop_zero_range,
        steps=steps,
        columns=columns,
        backend=backend,
    )
    if frame is None and len(frames) > 1:
        message = f"this is the first of {len(frames):,} frames; frame= chooses others, and Frames gives each in turn"
        warnings.warn(message, CloudWarning, stacklevel=3)
    return frames, *frames._ends(0 if frame is None else frame)


def read(
    files: Path | Iterable[Path],
    *,
    steps: Iterable[Step] = (),
    columns: Sequence[str] = (),
    backend: Backend = "auto",
    frame: Chosen | None = None,
    topic: str = "",
    fixed_frame: str = "",
    drop_zero_range: bool = False,
) -> Cloud[NDArray[Any]]:
    """Reads a file, or several, or a folder, as one cloud. `columns` names those of a file that has no names.

    Of a recording, or of files that are frames, it reads the `frame` with that number, or a slice of them together.
    """
    if chosen := chosen_frames(files, frame, topic, fixed_frame, drop_zero_range, steps, columns, backend):
        frames, first, last = chosen
        return frames._read(first, last).cloud
    core = _core.read_all(paths_of(files), _core.ReadOptions(core_backend(backend), columns))
    core.set_steps(_to_core(steps))
    cloud = Cloud._wrapping(core)
    return cloud._warning(cloud)


def write(cloud: Cloud | Array, file: Path, **options: Unpack[WriteOptions]) -> None:
    """Writes the kept points, whole or not at all, in the format of the name's ending. Only `force` replaces a file."""
    warn_of(_core.write(as_cloud(cloud)._core, file, core_options(options)))


def limit_memory(bytes: float | None) -> None:
    """As `--memory`, for this process: the most that `filter_file` plans to take, of the host and of the GPU each."""
    if bytes is not None and not 2**20 <= bytes < 2**62:
        raise UsageError(f"a limit is a number of bytes from 2**20 up, or None, and not {bytes!r}")
    _core.limit_memory(int(bytes or 0))


def filter_file(
    files: Path | Iterable[Path],
    steps: Iterable[Step],
    output: Path,
    *,
    columns: Sequence[str] = (),
    backend: Backend = "auto",
    frame: Chosen | None = None,
    topic: str = "",
    fixed_frame: str = "",
    drop_zero_range: bool = False,
    **options: Unpack[WriteOptions],
) -> Filtered:
    """As `read` and then `write`, but in slices or tiles if the input does not fit in memory."""
    if chosen := chosen_frames(files, frame, topic, fixed_frame, drop_zero_range, (), columns, backend):
        frames, first, last = chosen
        done = frames._core.filter(first, last, _to_core(steps), output, core_options(options))
    else:
        reading = _core.ReadOptions(core_backend(backend), columns)
        done = _core.filter(paths_of(files), _to_core(steps), output, core_options(options), reading)
    warn_of(done.warnings)
    return Filtered(done.points, done.kept, reports_of(done.steps))
