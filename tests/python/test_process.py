"""Signals and forks, each in a process of its own."""

import subprocess
import sys


def output_of(script: str) -> str:
    return subprocess.check_output([sys.executable, "-W", "ignore", "-c", script], text=True, timeout=120)


def test_ctrl_c_stops_a_search_and_leaves_the_cloud_usable() -> None:
    # The handler runs inside the call, where the cloud's steps are not yet done. The whole search would take minutes.
    script = """
import signal, numpy, cloudsieve as cs
cloud = cs.Cloud(numpy.random.default_rng(1).random((200_000, 3)), steps=[cs.steps.sor(64, 2)] * 250, backend="cpu")
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
try:
    cloud.count()
except KeyboardInterrupt:
    cloud.steps = [cs.steps.radius(0.1, 0)]
    print("stopped", cloud.count())
"""
    assert output_of(script) == "stopped 200000\n"


def test_use_after_a_fork_raises_but_a_fork_before_any_use_is_fine() -> None:
    script = """
import os, numpy, cloudsieve as cs
def in_child(action):
    if os.fork() == 0:
        try:
            print(action(), flush=True)
        except cs.UsageError as error:
            print("spawn" in str(error), flush=True)
        os._exit(0)
    os.wait()
step = cs.steps.sor(2, 9)
in_child(lambda: cs.Cloud(numpy.eye(3), steps=[step]).count())
cloud = cs.Cloud(numpy.eye(3), steps=[step])
for action in (cloud.count, lambda: cs.Cloud(numpy.eye(3)), lambda: cs.read("sample:10")):
    in_child(action)
print(cloud.count())
"""
    assert output_of(script).split() == ["3", "True", "True", "True", "3"]
