"""usage: tidy.py BUILD_DIR FILE...

Runs clang-tidy on those of the files that the build compiles. A clean verdict is remembered under a digest of all that
it depends on: the file, everything that it includes, its flags, the configuration and the tool. Faults are not.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CORES = len(os.sched_getaffinity(0))


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("CLOUDSIEVE_LINT_CACHE") or home / "cloudsieve/lint")


def includes_of(entries: list[dict[str, str]]) -> dict[str, set[str]]:
    """The files that clang reads for each source. One that it cannot preprocess is left out; clang-tidy says why."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(entries, database)
        database.flush()
        command = ["clang-scan-deps", "-compilation-database", database.name, "-format", "experimental-full"]
        listing = subprocess.run([*command, "-j", str(CORES)], capture_output=True, text=True).stdout
    includes: dict[str, set[str]] = {}
    for unit in json.loads(listing or "{}").get("translation-units", []):
        for job in unit["commands"]:
            includes.setdefault(job["input-file"], set()).update(map(os.path.normpath, job["file-deps"]))
    return includes


@functools.cache
def digest_of(file: str | Path) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def main(build: Path, files: list[Path]) -> int:
    wanted = {str(file) for file in files if file.suffix == ".cpp"}
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text()) if entry["file"] in wanted]
    # The commands name another compiler than clang, whose built-in headers clang-tidy reads.
    built_in = output_of("clang-22", "-print-resource-dir").strip()
    includes = includes_of([e | {"command": f"{e['command']} -resource-dir {shlex.quote(built_in)}"} for e in entries])
    tool = [output_of("clang-tidy", "--version"), digest_of(__file__)]
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)

    def verdict_of(source: str) -> Path | None:
        if source not in includes:
            return None
        inputs = [*includes[source], *(c for folder in Path(source).parents for c in folder.glob(".clang-tidy"))]
        lines = [*tool, *(entry["command"] for entry in entries if entry["file"] == source)]
        lines += (f"{file} {digest_of(file)}" for file in inputs)
        # So that another checkout of the same files has the same digest.
        lines = sorted(line.replace(str(build), "BUILD").replace(f"{Path.cwd()}/", "") for line in lines)
        return cache / hashlib.sha256("\n".join(lines).encode()).hexdigest()

    def is_clean(source: str) -> bool:
        done = subprocess.run(["clang-tidy", "--quiet", "-p", build, "--extra-arg=-fno-caret-diagnostics", source])
        # The verdict is of what clang-tidy read, which an edit meanwhile would have changed.
        digest_of.cache_clear()
        verdict = verdicts[source]
        if done.returncode == 0 and verdict is not None and verdict == verdict_of(source):
            verdict.touch()
        return done.returncode == 0

    verdicts = {entry["file"]: verdict_of(entry["file"]) for entry in entries}
    stale = [source for source, verdict in verdicts.items() if verdict is None or not verdict.exists()]
    with ThreadPoolExecutor(CORES) as pool:
        faulty = list(pool.map(is_clean, stale)).count(False)
    print(f"clang-tidy: {len(stale)} checked, {faulty} with faults, {len(verdicts) - len(stale)} known to be clean")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(file).resolve() for file in sys.argv[2:]]))
