import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, SupportsIndex, overload

from numpy.typing import NDArray

from . import _core
from ._cloud import Backend, Cloud, core_backend
from ._errors import UsageError
from .steps import Path, Step, _to_core

Chosen = SupportsIndex | slice


def paths_of(files: Path | Iterable[Path]) -> list[Path]:
    return [files] if isinstance(files, str | os.PathLike) else list(files)


class Frame(NamedTuple):
    """`stamp` is in nanoseconds: the message header's, or the time that a file has. `frame_id` is the sensor's."""

    cloud: Cloud[NDArray[Any]]
    number: int
    stamp: int | None
    frame_id: str


class Frames(Sequence[Frame]):
    """The frames of a recording's topic, of a folder, or of a list of files. Each is read when it is asked for."""

    def __init__(
        self,
        files: Path | Iterable[Path],
        *,
        topic: str = "",
        fixed_frame: str = "",
        drop_zero_range: bool = False,
        steps: Iterable[Step] = (),
        columns: Sequence[str] = (),
        backend: Backend = "auto",
    ) -> None:
        """Opens a recording once. Each frame's cloud has the `steps`."""
        options = _core.FrameOptions(topic, fixed_frame, drop_zero_range)
        reading = _core.ReadOptions(core_backend(backend), columns)
        self._core = _core.FrameReader.of_files(paths_of(files), options, reading)
        self._steps = _to_core(steps)
        self._numbers = range(self._core.size())

    def __repr__(self) -> str:
        return f"<cloudsieve.Frames: {len(self):,}{' of ' + self.topic if self.topic else ''}>"

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> "Frames": ...
    def __getitem__(self, index: Chosen) -> "Frame | Frames":
        """A slice reads nothing, and its frames keep their numbers."""
        if not isinstance(index, slice):
            return self._read(*self._ends(index))
        part = Frames.__new__(Frames)
        part._core, part._steps, part._numbers = self._core, self._steps, self._numbers[index]
        return part

    def __iter__(self) -> Iterator[Frame]:
        return (self._read(number, number) for number in self._numbers)

    @property
    def topic(self) -> str:
        """Empty for files."""
        return self._core.topic()

    @property
    def times(self) -> list[int]:
        """When each frame was logged, in nanoseconds. Empty for files that have no times."""
        times = self._core.times()
        return [times[number] for number in self._numbers] if times else []

    def together(self) -> Cloud[NDArray[Any]]:
        """All of them as one cloud."""
        return self._read(*self._ends(slice(None))).cloud

    def _ends(self, chosen: Chosen) -> tuple[int, int]:
        if not isinstance(chosen, slice):
            place = operator.index(chosen)
            if not -len(self) <= place < len(self):
                raise IndexError(f"there is no frame {place} among these {len(self):,}")
            return self._numbers[place], self._numbers[place]
        numbers = self._numbers[chosen]
        if not numbers or (len(numbers) > 1 and numbers.step != 1):
            raise UsageError("frames that are read together must be one or more in a row")
        return numbers[0], numbers[-1]

    def _read(self, first: int, last: int) -> Frame:
        core, stamp, frame_id = self._core.together(first, last)
        core.set_steps(self._steps)
        cloud = Cloud._wrapping(core)
        return Frame(cloud._warning(cloud), last, stamp, frame_id)


def topics(recording: Path) -> list[str]:
    """Those of a recording's topics that hold clouds."""
    return _core.cloud_topics(recording)
