"""One recipe over many files, on a Dask cluster."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, Unpack

from . import _core
from ._cloud import Backend, StepReport, core_backend, reports_of
from ._errors import UsageError
from ._files import WriteOptions, core_options
from ._seamless import Run, prepared
from .steps import Path, Step, _to_core, read_recipe

if TYPE_CHECKING:
    from distributed import Client, Future

Format = Literal["las", "laz", "copc.laz", "ply", "pcd", "npy", "bin", "csv", "xyz", "txt", "pts", "dxf"]


@dataclass(frozen=True)
class FileResult:
    file: str
    output: str
    status: Literal["written", "skipped", "failed"]
    points: int = 0
    kept: int = 0
    error: str | None = None
    warnings: tuple[str, ...] = ()
    steps: tuple[StepReport, ...] = field(default=(), compare=False)


def _outputs_of(files: Sequence[str], folder: str, format: Format | None) -> list[str]:
    inputs: dict[str, str] = {}
    for file in files:
        name = re.sub(r"\.gz$", "", os.path.basename(file), flags=re.IGNORECASE)
        if format and not name.endswith(f".{format}"):
            name = f"{os.path.splitext(name)[0]}.{format}"
        output = os.path.join(folder, name)
        if output in inputs:
            raise UsageError(f"{inputs[output]} and {file} would both be written to {output}")
        inputs[output] = file
    return list(inputs)


def _prepare(files: Sequence[str], folder: str, outputs: Sequence[str]) -> list[bool]:
    """Which outputs exist. It runs on a worker, since the client need not see the files."""
    inputs = {os.path.realpath(file) for file in files}
    for output in outputs:
        if os.path.realpath(output) in inputs:
            raise UsageError(f"{output} is an input, and a retry would filter it twice; write to another folder")
    os.makedirs(folder, exist_ok=True)
    return [os.path.exists(output) for output in outputs]


def _whole_name(file: Path) -> str:
    return str(file) if re.match("https?://", str(file), re.IGNORECASE) else os.path.abspath(file)


def _filter_file(
    file: str,
    output: str,
    steps: list[Step],
    backend: str,
    columns: Sequence[str],
    options: WriteOptions,
    run: Run | None,
) -> FileResult:
    # It may replace the output, which a worker may have finished just before it was lost.
    writing = core_options(options | {"force": True})
    if run:
        done = run.open().write(run.files.index(file), output, writing)
    else:
        done = _core.filter([file], _to_core(steps), output, writing, _core.ReadOptions(core_backend(backend), columns))
    return FileResult(
        file, output, "written", done.points, done.kept, None, tuple(done.warnings), reports_of(done.steps)
    )


def _results_of(
    client: "Client", pending: "dict[Future[FileResult], int]", inputs: Sequence[str], outputs: Sequence[str]
) -> dict[int, FileResult]:
    from distributed import as_completed

    results = {}
    try:
        for job in as_completed(list(pending)):
            index = pending.pop(job)
            try:
                results[index] = job.result()
            except Exception as error:
                results[index] = FileResult(inputs[index], outputs[index], "failed", error=str(error))
            # Or the scheduler would do the file again, should the worker that holds its result be lost.
            job.release()
    finally:
        client.cancel(list(pending))
    return results


def filter_files(
    client: "Client",
    files: Iterable[Path],
    recipe: Path | Iterable[Step],
    folder: Path,
    *,
    format: Format | None = None,
    retries: int = 2,
    resume: bool = False,
    seamless: bool = False,
    scratch: Path | None = None,
    columns: Sequence[str] = (),
    backend: Backend = "auto",
    **options: Unpack[WriteOptions],
) -> list[FileResult]:
    """Filters each file by itself into `folder`, under its own name, and returns a result for each, in order.

    A file that fails is tried `retries` more times, and does not stop the rest. An output that exists is skipped with
    `resume`, replaced with `force`, and otherwise a failure. Every worker must see the files at the same paths. The
    other options are those of `write`.

    With `seamless`, each output has the points that it would if all the files were one cloud. What the passes find goes
    to a hidden folder in `scratch`, or else in `folder`, which every worker must see. An error in them is raised.
    """
    if isinstance(files, str | os.PathLike):
        raise UsageError("files must be a list of paths")
    steps = read_recipe(recipe) if isinstance(recipe, str | os.PathLike) else list(recipe)
    # Mistakes that would fail every file are raised here.
    if any(step.holds_cloud for step in _to_core(steps)):
        raise UsageError("a reference in memory cannot go to the workers; write its points, and name that file")
    core_backend(backend)
    core_options(options)
    if options.get("indices") is not None:
        raise UsageError("indices names one file, and cannot serve many inputs")
    inputs = [_whole_name(file) for file in files]
    folder = os.path.abspath(folder)
    outputs = _outputs_of(inputs, folder, format)
    exists = client.submit(_prepare, tuple(inputs), folder, tuple(outputs), pure=False).result()

    results: dict[int, FileResult] = {}
    due = []
    for index, (file, output) in enumerate(zip(inputs, outputs)):
        if exists[index] and resume:
            results[index] = FileResult(file, output, "skipped")
        elif exists[index] and not options.get("force"):
            results[index] = FileResult(file, output, "failed", error=f"{output} exists; pass resume or force")
        else:
            due.append(index)
    shared = os.path.abspath(scratch or folder)
    passes = prepared(client, inputs, steps, backend, columns, shared, retries) if seamless and due else nullcontext()
    with passes as run:
        submit = partial(client.submit, _filter_file, retries=retries, pure=False)
        pending = {submit(inputs[i], outputs[i], steps, backend, columns, options, run): i for i in due}
        results |= _results_of(client, pending, inputs, outputs)
    return [results[index] for index in sorted(results)]
