"""A cloud, an array or a file as the reference of another cloud."""

import gc
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import require_gpu
from numpy.testing import assert_allclose

import cloudsieve as cs
from cloudsieve import steps

SQUARE = np.array([(5e5 + x, 4e6 + y, 0) for x in range(20) for y in range(20)])


def level(height: float) -> Any:
    return SQUARE + np.array([0, 0, height])


def test_distances_are_those_of_a_search_through_every_point() -> None:
    now, before = np.random.default_rng(1).normal(size=(2, 500, 3))
    reference = cs.Cloud(before, steps=[steps.range("z", 0)])
    cloud = cs.Cloud(now, steps=[steps.against(reference), steps.distance()])
    expected = np.linalg.norm(now[:, None] - before[before[:, 2] >= 0], axis=2).min(axis=1)
    assert_allclose(cloud["distance"], expected, rtol=1e-6)
    assert cloud.report()[1].findings["rms"] == pytest.approx(np.sqrt(np.mean(expected**2)))


def test_a_step_keeps_its_points_through_every_copy() -> None:
    cloud = cs.Cloud(level(3), steps=[replace(steps.against(level(1)), enabled=False)])
    (against,) = cloud.steps
    cloud.steps = ()
    gc.collect()
    cloud.steps = (replace(against, enabled=True), steps.m3c2(2, 1.5, 5, significant_only=True))
    assert_allclose(cloud["m3c2"], np.full(400, 2), atol=1e-5)
    cloud.assign(level(1))
    assert cloud.count() == 0


def test_a_file_has_its_own_steps_and_is_found_from_any_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    cs.write(level(1), "before.ply")
    measuring = [steps.against("before.ply", [steps.translate(0, 0, 1)]), steps.distance()]
    monkeypatch.chdir(tmp_path.parent)
    assert set(cs.Cloud(level(6), steps=measuring)["distance"]) == {4}


def test_what_is_only_in_memory_goes_into_no_recipe_and_to_no_worker(tmp_path: Path) -> None:
    measuring = [steps.against(level(1)), steps.distance()]
    with pytest.raises(cs.UsageError, match="only in memory"):
        cs.write_recipe(measuring, tmp_path / "recipe.json")
    no_client: Any = None
    with pytest.raises(cs.UsageError, match="cannot go to the workers"):
        cs.batch.filter_files(no_client, ["a.laz"], measuring, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_tensors_are_compared_and_aligned_with_cuda() -> None:
    require_gpu()
    torch = pytest.importorskip("torch")
    x, y = 7 * torch.rand(2, 20_000, device="cuda", dtype=torch.float64)
    before = torch.stack([x, y, 0.5 * torch.sin(1.3 * x) * torch.cos(1.7 * y)], dim=1)
    now = before + torch.tensor([0.1, -0.05, 0.08], device="cuda")
    against = steps.against(before)
    found = cs.Cloud(now, steps=[against, steps.distance()])["distance"]
    assert found.device == now.device
    assert torch.allclose(found.double(), torch.cdist(now, before).min(dim=1).values, atol=1e-6)
    assert torch.allclose(cs.Cloud(now, steps=[against, steps.align(0.5)]).positions(), before, atol=1e-3)
