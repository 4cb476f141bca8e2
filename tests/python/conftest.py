"""These tests import the package as it is installed; CTest installs it into the build folder first."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import cloudsieve

SOURCE = Path(os.environ.get("CLOUDSIEVE_SOURCE", Path(__file__).parents[2]))
CORPUS = Path(os.environ.get("CLOUDSIEVE_CORPUS", SOURCE.parent / "shared" / "corpus"))
PROGRAM = os.environ.get(
    "CLOUDSIEVE_PROGRAM", Path(os.environ.get("CLOUDSIEVE_BUILD", SOURCE / "build")) / "cloudsieve"
)


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    """As tests/support/main.cpp."""
    reporter = session.config.pluginmanager.getplugin("terminalreporter")
    if exitstatus == 0 and reporter is not None and reporter.stats.get("skipped"):
        session.exitstatus = int(os.environ.get("CLOUDSIEVE_SKIP_STATUS", 0))


def program(*words: object, status: int = 0) -> "subprocess.CompletedProcess[str]":
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def report(*words: object) -> Any:
    return json.loads(program("info", "--json", *words).stdout)


def require_gpu() -> None:
    try:
        cloudsieve.read("sample:1", backend="cuda")
    except cloudsieve.Error as error:
        if "CLOUDSIEVE_REQUIRE_GPU" in os.environ:
            pytest.fail(f"a GPU is required, but {error}")
        pytest.skip(f"needs a GPU: {error}")


@pytest.fixture(scope="session")
def display(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """An X display that windows of this process open on. They leave the user's preferences alone."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    if name := os.environ.get("CLOUDSIEVE_TEST_DISPLAY"):
        os.environ["DISPLAY"] = name
        yield name
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x500x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        os.environ["DISPLAY"] = name = ":" + server.stdout.readline().strip()
        os.environ.pop("WAYLAND_DISPLAY", None)
        yield name
        server.terminate()
