import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cloudsieve as cs

pytestmark = pytest.mark.usefixtures("display")
POINTS = np.random.default_rng(1).uniform(-1, 1, (9000, 3))


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], text=True, capture_output=True, timeout=60).stdout.strip()


def test_a_window_follows_a_growing_cloud_and_gives_it_back() -> None:
    cloud = cs.Cloud(POINTS[:0], steps=[cs.steps.range("z", 0), cs.steps.radius(1, 0)])
    cs.render(cloud, size=(8, 8))
    for _ in range(2):
        with cs.Window(cloud) as window:
            for size in (100, 3000, 9000):
                cloud.assign(POINTS[:size])
                assert window.draw()
                assert np.array_equal(cloud.mask(), POINTS[:size, 2] >= 0)
            assert xdotool("search", "--class", "cloudsieve")
            inside = cs.render(cloud, size=(64, 64))
            with pytest.raises(cs.UsageError, match="one window at a time"):
                cs.Window(POINTS)
        assert not xdotool("search", "--class", "cloudsieve") and not window.draw()
        assert np.array_equal(cloud.positions(), POINTS[POINTS[:, 2] >= 0])
        assert np.array_equal(cs.render(cloud, size=(64, 64)), inside)


def test_a_window_needs_the_main_thread_and_a_field_to_colour_by() -> None:
    with ThreadPoolExecutor(1) as pool, pytest.raises(cs.UsageError, match="main thread"):
        pool.submit(cs.show, POINTS).result()
    cloud = cs.Cloud(POINTS)
    with pytest.raises(cs.Error, match='no field "heat"'):
        cs.show(cloud, color="heat")
    assert not xdotool("search", "--class", "cloudsieve")
    assert cloud.count() == len(POINTS)


@pytest.mark.parametrize(("ending", "said"), [("closed", "3\n"), ("interrupted", "")])
def test_show_blocks_until_it_is_ended(ending: str, said: str) -> None:
    script = "import cloudsieve as cs, numpy; cloud = cs.Cloud(numpy.eye(3)); cs.show(cloud); print(cloud.count())"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--class", "cloudsieve")
            time.sleep(0.5)
            assert process.poll() is None
            if ending == "closed":
                xdotool("windowfocus", "--sync", window, "key", "ctrl+q")
            else:
                os.kill(process.pid, signal.SIGINT)
            assert process.communicate(timeout=60)[0] == said
        finally:
            process.kill()
    assert process.returncode == (0 if ending == "closed" else -signal.SIGINT)
