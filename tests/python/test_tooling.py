"""The project's own checks, and its choice of whether to build for CUDA."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import SOURCE

BUILD = Path(os.environ["CLOUDSIEVE_BUILD"])


def run(*command: object, **variables: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | variables
    return subprocess.run(list(map(str, command)), text=True, capture_output=True, env=environment, timeout=120)


@pytest.mark.parametrize(("tests", "status"), [("Passes", 0), ("Passes Skips", 77), ("Skips Fails", 1)])
def test_a_skip_hides_no_failure_and_a_pass_hides_no_skip(tests: str, status: int, tmp_path: Path) -> None:
    chosen = ":".join("*" + name for name in tests.split())
    program = BUILD / "tests/tooling/verdicts"
    assert run(program, f"--gtest_filter={chosen}", CLOUDSIEVE_SKIP_STATUS="77").returncode == status

    bodies = {"Passes": "pass", "Skips": "pytest.skip()", "Fails": "pytest.fail()"}
    functions = [f"def test_{name}(): {bodies[name]}" for name in tests.split()]
    (tmp_path / "test_verdicts.py").write_text("\n".join(["import pytest", *functions]))
    shutil.copy(SOURCE / "tests/python/conftest.py", tmp_path)
    assert run(sys.executable, "-m", "pytest", tmp_path, CLOUDSIEVE_SKIP_STATUS="77").returncode == status


@pytest.mark.parametrize(
    ("file", "header", "complaint"),
    [
        ("top/a.cpp", "low/b.hpp", ""),
        ("low/deep/a.cpp", "top/b.hpp", "top/ is not below low/"),
        ("low/a.hpp", "beside/b.hpp", "beside/ is not below low/"),
        ("low/a.cpp", "../top/b.hpp", "not by ../"),
        ("new/a.cpp", "low/b.hpp", "not in folders.txt"),
    ],
)
def test_the_include_order_is_enforced(file: str, header: str, complaint: str, tmp_path: Path) -> None:
    (tmp_path / "folders.txt").write_text("top\nlow beside\n")
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include <fmt/format.h>\n#include "{header}"\n')
    done = run("cmake", f"-DSRC={tmp_path}", "-P", SOURCE / "tests/tooling/include_order.cmake")
    assert (done.returncode != 0) == bool(complaint)
    assert complaint in done.stderr


@pytest.mark.parametrize(
    ("version", "cards", "outcome"),
    [
        ("12.4", "8.6", "OFF||nvcc 12.4 is older than 12.5"),
        ("13.0", "6.1", "OFF||nvcc 13.0 cannot compile for this machine's card, sm_61"),
        ("13.0", "6.1 8.6 12.0", "ON|86;120|"),
        ("12.10", "", "ON|90|"),
    ],
)
def test_an_nvcc_that_cannot_serve_builds_for_the_cpu(version: str, cards: str, outcome: str, tmp_path: Path) -> None:
    scripts = {
        "nvcc": f'[ "$1" = --version ] && echo "release {version}, V{version}.1" || printf "sm_%s\\n" 75 86 90 120',
        "nvidia-smi": f'printf "%s\\n" {cards}',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(probe NONE)\n"
        f'include("{SOURCE}/third_party/cuda.cmake")\n'
        'message(STATUS "<${CLOUDSIEVE_CUDA}|${cuda_architectures}|${cuda_obstacle}>")\n'
    )
    options = ["-G", "Ninja", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_CUDA_COMPILER={tmp_path}/nvcc"]
    done = run("cmake", *options, PATH=f"{tmp_path}:{os.environ['PATH']}", CUDAARCHS="")
    assert f"<{outcome}>" in done.stdout, done.stdout + done.stderr
    assert ("Building for the CPU only" in done.stderr) == outcome.startswith("OFF")
