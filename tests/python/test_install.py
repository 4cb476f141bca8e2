"""The CPack archive, unpacked in an empty folder, and an outside CMake project that links it."""

import configparser
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import SOURCE, require_gpu

import cloudsieve as cs

BUILD = Path(os.environ["CLOUDSIEVE_BUILD"])


def run(*command: object, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(list(map(str, command)), text=True, capture_output=True, env=env, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("archive")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder / "made")
    (archive,) = (folder / "made").glob("*.tar.gz")
    run("tar", "-xf", archive, "-C", folder)
    shutil.rmtree(folder / "made")
    return (folder / archive.name.removesuffix(".tar.gz")).rename(folder / "moved elsewhere")


@pytest.fixture(scope="module")
def examples(prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    build = tmp_path_factory.mktemp("examples")
    source = prefix / "share/doc/cloudsieve/docs/examples"
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    # The linker would take the test tools' libraries for the bundled ones.
    run("cmake", "--build", build, env=os.environ | {"LD_LIBRARY_PATH": ""})
    return build


def test_it_loads_nothing_but_its_own_and_the_systems_libraries(prefix: Path) -> None:
    for file in [prefix / "bin/cloudsieve", *prefix.glob("lib/**/*.so*")]:
        for name, path in re.findall(r"(\S+) => (.*?)(?: \(0x|$)", run("ldd", file, env={"PATH": os.defpath}), re.M):
            is_runtime = re.match(r"lib(c|m|dl|rt|resolv|pthread|stdc\+\+|gcc_s)\.so", name) and path != "not found"
            assert is_runtime or path.startswith(str(prefix)), f"{file.name} loads {name} from {path}"
    assert not re.search("glfw|imgui|X11", run("ldd", prefix / f"lib/libcloudsieve.so.{cs.__version__[0]}"))


def test_the_program_renders_a_file(prefix: Path, tmp_path: Path) -> None:
    program = prefix / "bin/cloudsieve"
    assert run(program, "--version", env={}) == f"cloudsieve {cs.__version__}\n"
    run(program, "filter", "sample:20000", "-o", tmp_path / "scan.laz", env={})
    picture = ["render", tmp_path / "scan.laz", "--size", "160x90", "-o"]
    run(BUILD / "cloudsieve", *picture, tmp_path / "built.png")
    assert "matches" in run(program, *picture, tmp_path / "installed.png", "--reference", tmp_path / "built.png")


def test_the_program_writes_a_geotiff_with_its_system(prefix: Path, tmp_path: Path) -> None:
    raster = ["raster", "sample:20000", "--crs", 25832, "--cell", 5, "-o", tmp_path / "surface.tif"]
    run(prefix / "bin/cloudsieve", *raster, env={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(tmp_path / "loaded")})
    assert run("gdalsrsinfo", "-o", "epsg", tmp_path / "surface.tif").strip() == "EPSG:25832"
    loaded = re.findall(r"calling init: (.*lib(?:geo)?tiff.*)", next(tmp_path.glob("loaded.*")).read_text())
    assert len(loaded) >= 2 and all(file.startswith(str(prefix)) for file in loaded)


def test_the_desktop_entry_names_what_is_installed(prefix: Path) -> None:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(prefix / "share/applications/cloudsieve.desktop")
    entry = parser["Desktop Entry"]
    assert os.access(prefix / "bin" / entry["Exec"].split()[0], os.X_OK)
    assert (prefix / f"share/icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()
    types = ElementTree.parse(prefix / "share/mime/packages/cloudsieve.xml").getroot()
    assert sorted(one.attrib["type"] for one in types) == sorted(entry["MimeType"].rstrip(";").split(";"))


def test_it_has_the_licence_texts_of_what_it_carries(prefix: Path) -> None:
    licences = prefix / "share/doc/cloudsieve/third_party/licences"
    phrases = {
        "laszip": "LESSER GENERAL PUBLIC LICENSE|Apache License",
        "font-ttf-ubuntu": "UBUNTU FONT LICENCE",
        "imgui": "Omar Cornut",
        "freetype": "FreeType Project",
        "cccl": "Apache License",
    }
    for package, phrase in phrases.items():
        texts = [file.read_text(errors="replace") for file in (licences / package).rglob("*") if file.is_file()]
        assert re.search(phrase, "".join(texts), re.I), package


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("fil", ["filter"]),
        ("--vox", ["--voxel"]),
        ("filter a.laz --out", ["--output"]),
        ("render --no-le", ["--no-legend"]),
        ("render --no-b", ["--no-box"]),
        ("info --outp", []),
        ("raster --reduce m", ["mean", "min", "max"]),
        ("volume --outl", ["--outline"]),
        ("render --backend cu", ["cuda", "cuda-copy"]),
        ("filter --format p", ["ply", "pcd", "pts"]),
    ],
)
def test_completion(prefix: Path, line: str, offered: list[str]) -> None:
    script = '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); cd /; _cloudsieve "$1"; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/cloudsieve"
    assert run("bash", "-c", script, completion, prefix / "bin/cloudsieve", *line.split()).split() == offered


def test_the_transform_example(examples: Path) -> None:
    assert run(examples / "transform") == "10 1 4\n9 3 6\n"


@pytest.mark.usefixtures("display")
def test_the_particles_example(examples: Path, tmp_path: Path) -> None:
    if not (examples / "particles").exists():
        pytest.skip("needs nvcc")
    said = run(examples / "particles", 20, 200, tmp_path / "last.png")
    kept, size, height = map(float, re.findall(r"[\d.]+", said))
    # Each particle's flight in closed form, from its age in frames and its launch.
    number = np.arange(4000)
    age, outwards, upwards = 20 - number // 200, 1 + 2 * (number * 0.8191725134 % 1), 9 + number * 0.5497004779 % 1
    speed = np.hypot(outwards, upwards - 9.81 * age / 60)
    is_fast = speed >= np.sort(speed)[999]
    assert (kept, size) == (is_fast.sum(), 4000)
    assert height == pytest.approx((age / 60 * (upwards - 9.81 * (age + 1) / 120))[is_fast].max(), abs=0.006)
    assert (tmp_path / "last.png").exists()


def test_the_device_box_example_on_cuda(request: pytest.FixtureRequest) -> None:
    require_gpu()
    examples = request.getfixturevalue("examples")
    assert run(examples / "device_box") == "900 0 450 to 999 999 499.5\n"


def test_the_page_on_cpp_quotes_the_examples() -> None:
    sources = [" ".join(file.read_text().split()) for file in (SOURCE / "docs/examples").iterdir()]
    blocks = re.findall(r"```(?:cpp|cmake)\n(.*?)```", (SOURCE / "docs/cpp.md").read_text(), re.S)
    assert len(blocks) >= 4
    for block in blocks:
        assert any(" ".join(block.split()) in source for source in sources), block


def test_the_program_and_the_package_reproject_with_their_own_proj(prefix: Path, tmp_path: Path) -> None:
    (tmp_path / "origin.xyz").write_text("3 46.5 0\n")
    steps = ["--crs", 4171, "--reproject", 2154]
    said = run(prefix / "bin/cloudsieve", "info", "--json", tmp_path / "origin.xyz", *steps, env={})
    assert json.loads(said)["bounds"]["min"] == pytest.approx([700_000, 6_600_000, 0])

    # What a process holds open shows that it would do without the checkout, and that others' PROJ does not matter.
    script = """
import os
import cloudsieve as cs
print(cs.Cloud([[3, 46.5, 0]], steps=[cs.steps.crs(4171), cs.steps.reproject(2154)]).positions()[0, 0].round())
print(open("/proc/self/maps").read(), *(os.path.realpath(f"/proc/self/fd/{n}") for n in os.listdir("/proc/self/fd")))
"""
    package = Path(cs.__file__).parent
    environment = {"PYTHONPATH": str(package.parent), "PROJ_DATA": str(tmp_path), "PROJ_LIB": str(tmp_path)}
    (tmp_path / "proj.db").write_text("not a database")
    said = run(sys.executable, "-c", script, env=environment)
    assert said.startswith("700000.0\n")
    used = {Path(file) for file in re.findall(r"/\S*(?:libproj|libcurl|proj\.db)\S*", said)}
    assert {file.parent for file in used} == {package / "lib/cloudsieve/proj"} and len(used) == 3
