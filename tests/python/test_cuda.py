"""PyTorch and CuPy on a GPU. Neither is installed by `./run test`."""

import itertools
from typing import Any

import numpy as np
import pytest
from conftest import require_gpu

import cloudsieve as cs
from cloudsieve import steps

COUNT = 3_000_000


def on_gpu(library: str) -> Any:
    require_gpu()
    return pytest.importorskip(library)


def test_torch_results_are_tensors_on_the_same_device() -> None:
    torch = on_gpu("torch")
    for device in ("cuda:0", "cpu"):
        rows = torch.randn(COUNT, 4, device=device)
        cloud = cs.Cloud(rows[:, :3], {"score": rows[:, 3]}, steps=[steps.range("score", 0.5)])
        expected = rows[:, 3] >= 0.5
        cs.render(cloud, size=(32, 32))
        results = cloud.mask(), cloud.indices(), cloud.positions(), cloud.values("score")
        del cloud
        for found, wanted in zip(results, (expected, expected.nonzero()[:, 0], rows[expected, :3], rows[expected, 3])):
            assert (found.device, found.dtype) == (wanted.device, wanted.dtype)
            assert torch.equal(found, wanted)


def test_torch_tensors_on_any_gpu_whichever_is_current() -> None:
    torch = on_gpu("torch")
    for current, own in itertools.product(range(min(torch.cuda.device_count(), 2)), repeat=2):
        with torch.cuda.device(current):
            points = torch.randn(1000, 3, device=f"cuda:{own}")
            cloud = cs.Cloud(points, steps=[steps.range("z", 0)])
            cloud.assign(-points)
            assert torch.equal(cloud.positions(), -points[points[:, 2] <= 0])
            assert torch.cuda.current_device() == current


def test_torch_streams_are_in_order() -> None:
    torch = on_gpu("torch")
    points = torch.zeros(COUNT, 3, device="cuda")
    cloud = cs.Cloud(points, steps=[steps.range("z", 1)])
    with torch.cuda.stream(torch.cuda.Stream()):
        # Each round's write is held back, and is wiped out as soon as it has been handed over.
        for kept in (10, 2000, 300):
            torch.cuda._sleep(200_000_000)
            points[:kept] = 1
            cloud.assign(points)
            points.zero_()
            assert cloud.mask().sum().item() == kept


def test_torch_mistakes_and_empty_results() -> None:
    torch = on_gpu("torch")
    points = torch.zeros(10, 3, device="cuda")
    with pytest.raises(cs.UsageError, match="different devices"):
        cs.Cloud(points, {"a": np.zeros(10)})
    with pytest.raises(cs.UsageError, match="computes on the CPU"):
        cs.Cloud(points, backend="cpu")
    with pytest.raises(cs.UsageError, match="float32 or float64"):
        cs.Cloud(points.half())
    for array in (points, points[:0]):
        assert cs.Cloud(array, steps=[steps.range("z", 1)]).positions().shape == (0, 3)


def test_cupy_arrays_and_streams() -> None:
    cupy = on_gpu("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        planar = cupy.arange(3 * COUNT, dtype="f8").reshape(3, COUNT) % 1009
        cloud = cs.Cloud(planar.T, steps=[steps.where("x < y")])
        expected = planar[0] < planar[1]
        assert isinstance(cloud.mask(), cupy.ndarray)
        assert cupy.array_equal(cloud.mask(), expected)
        assert cupy.array_equal(cloud.positions(), planar.T[expected])
