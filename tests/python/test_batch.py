import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from distributed import Client, LocalCluster

import cloudsieve as cs
from cloudsieve.batch import filter_files

RECIPE = [cs.steps.range("z", 0), cs.steps.radius(9e-3, 0)]


@pytest.fixture(scope="module")
def client() -> Iterator[Any]:
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def make_tiles(folder: Path, count: int, points: int) -> dict[Path, Any]:
    """Each tile, and the points of it that RECIPE keeps."""
    tiles = {}
    for number in range(count):
        positions = np.random.default_rng(number).uniform(-1, 1, (points, 3))
        np.save(folder / f"{number}.npy", positions)
        tiles[folder / f"{number}.npy"] = positions[positions[:, 2] >= 0]
    return tiles


def test_every_file_is_done_though_a_worker_is_killed(client: Any, tmp_path: Path) -> None:
    tiles = make_tiles(tmp_path, 24, 100_000)
    out = tmp_path / "out"
    victim, pid = min(client.run(os.getpid).items())
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(filter_files, client, tiles, RECIPE, out, format="ply", backend="cpu")
        while not (list(out.glob("*.ply")) and client.processing()[victim]):
            assert not running.done()
            time.sleep(0.002)
        os.kill(pid, signal.SIGKILL)
        assert len(list(out.glob("*.ply"))) < len(tiles)
        results = running.result(timeout=120)

    assert [(one.file, one.status, one.points) for one in results] == [
        (str(tile), "written", 100_000) for tile in tiles
    ]
    for result, expected in zip(results, tiles.values()):
        assert result.kept == len(expected)
        assert np.array_equal(cs.read(result.output).positions(), expected)


def test_a_seamless_run_gives_the_merged_cloud_though_a_worker_is_killed(client: Any, tmp_path: Path) -> None:
    tiles = list(make_tiles(tmp_path, 16, 20_000))
    recipe = [cs.steps.sor(8, 1), cs.steps.cluster(0.02, 3)]
    out = tmp_path / "out"
    client.wait_for_workers(2)
    victim, pid = min(client.run(os.getpid).items())
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(filter_files, client, tiles, recipe, out, seamless=True, backend="cpu")
        while not (list(out.glob(".cloudsieve-*/*.points.*")) and client.processing()[victim]):
            assert not running.done()
            time.sleep(0.002)
        os.kill(pid, signal.SIGKILL)
        assert not list(out.glob("*.npy"))
        results = running.result(timeout=120)

    assert sorted(os.listdir(out)) == sorted(tile.name for tile in tiles)
    cs.filter_file(tiles, recipe, tmp_path / "merged.npy")
    merged = np.load(tmp_path / "merged.npy")
    assert 0 < len(merged) < 16 * 20_000
    assert np.array_equal(np.concatenate([np.load(result.output) for result in results]), merged)


def test_a_bad_file_fails_alone_and_nothing_is_replaced_unasked(client: Any, tmp_path: Path) -> None:
    good, bad = make_tiles(tmp_path, 2, 10)
    whole = bad.read_bytes()
    bad.write_bytes(whole[:-50])

    def statuses(**options: Any) -> list[str]:
        results = filter_files(client, [good, bad], RECIPE, tmp_path / "out", **options)
        assert all((result.status == "failed") == (result.file[-5:] in (result.error or "")) for result in results)
        return [result.status for result in results]

    assert statuses() == ["written", "failed"]
    assert os.listdir(tmp_path / "out") == [good.name]
    bad.write_bytes(whole)
    assert statuses(resume=True) == ["skipped", "written"]
    assert statuses() == ["failed", "failed"]
    assert statuses(force=True) == ["written", "written"]
    with pytest.raises(cs.UsageError, match="is an input"):
        filter_files(client, [good], RECIPE, tmp_path, force=True)
    with pytest.raises(cs.UsageError, match="would both be written"):
        filter_files(client, [good, tmp_path / "out" / good.name], RECIPE, tmp_path / "other")


def test_a_failure_is_tried_again(client: Any, tmp_path: Path) -> None:
    (tile,) = make_tiles(tmp_path, 1, 10)

    def fail_twice_in_all() -> None:
        from cloudsieve import _core

        real = _core.filter

        def flaky(*arguments: Any) -> Any:
            with open(tmp_path / "attempts", "a") as attempts:
                attempts.write("x")
                if attempts.tell() <= 2:
                    raise OSError("the share is away")
            return real(*arguments)

        setattr(_core, "filter", flaky)

    client.wait_for_workers(2)
    client.run(fail_twice_in_all)
    assert filter_files(client, [tile], RECIPE, tmp_path / "out", retries=0)[0].error == "the share is away"
    assert filter_files(client, [tile], RECIPE, tmp_path / "out", retries=1)[0].status == "written"
    assert (tmp_path / "attempts").read_text() == "xxx"
