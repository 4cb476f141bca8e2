"""The passes of a seamless run, as rounds of Dask tasks. Their results go to a folder that the workers share, so a
worker that is lost takes only its running tasks with it."""

import functools
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _core
from ._cloud import core_backend
from .steps import Step, _to_core

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Run:
    """Its folder tells it from any other."""

    files: tuple[str, ...] = field(compare=False)
    steps: tuple[Step, ...] = field(compare=False)
    backend: str = field(compare=False)
    columns: tuple[str, ...] = field(compare=False)
    folder: str

    def open(self) -> _core.Seamless:
        return _opened(self)

    def start(self) -> int:
        os.makedirs(self.folder, exist_ok=True)
        return self.open().rounds()

    def tasks_in(self, round: int) -> int:
        return self.open().tasks_in(round)

    def do(self, round: int, task: int) -> None:
        self.open().run(round, task)

    def end(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@functools.lru_cache(maxsize=1)
def _opened(run: Run) -> _core.Seamless:
    """A worker reads the files' headers once for all of its tasks."""
    return _core.Seamless(
        run.files, _to_core(run.steps), _core.ReadOptions(core_backend(run.backend), run.columns), run.folder
    )


def _forget() -> None:
    _opened.cache_clear()


@contextmanager
def prepared(
    client: "Client",
    files: Sequence[str],
    steps: Sequence[Step],
    backend: str,
    columns: Sequence[str],
    scratch: str,
    retries: int,
) -> Iterator[Run]:
    """A run whose rounds are done, so that any worker can write any of its files."""
    from distributed import as_completed

    folder = os.path.join(scratch, f".cloudsieve-{uuid.uuid4().hex}")
    run = Run(tuple(files), tuple(steps), backend, tuple(columns), folder)
    submit = functools.partial(client.submit, retries=retries, pure=False)
    running: list[Any] = []
    try:
        for round in range(submit(run.start).result()):
            running = [submit(run.do, round, task) for task in range(submit(run.tasks_in, round).result())]
            for task in as_completed(running):
                task.result()
                task.release()
        yield run
    finally:
        client.cancel(running)
        client.run(_forget, on_error="ignore")
        submit(run.end).result()
