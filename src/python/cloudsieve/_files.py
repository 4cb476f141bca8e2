import os
import warnings
from collections.abc import Iterable, Sequence

from . import _core
from ._arrays import Array
from ._cloud import Backend, Cloud, as_cloud, core_backend
from ._errors import CloudWarning
from .steps import Path, Step


def warn_of(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, CloudWarning, stacklevel=3)


def read(
    files: Path | Iterable[Path], *, steps: Iterable[Step] = (), columns: Sequence[str] = (), backend: Backend = "auto"
) -> Cloud:
    """Reads a file, or several as one cloud. `columns` names those of a file that has no names."""
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    core = _core.read_all(paths, _core.ReadOptions(core_backend(backend), columns))
    warn_of(core.warnings())
    cloud = Cloud._wrapping(core)
    cloud.steps = tuple(steps)
    return cloud


def write(cloud: Cloud | Array, file: Path, *, force: bool = False) -> None:
    """Writes the kept points, whole or not at all, in the format of the name's ending. Only `force` replaces a file."""
    warn_of(_core.write(as_cloud(cloud)._core, file, force))
