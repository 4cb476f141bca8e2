"""Clusters against SciPy, and boxes and shapes against NumPy."""

from typing import Any

import numpy as np
import pytest
from conftest import CORPUS, require_gpu
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, KDTree

import cloudsieve as cs
from cloudsieve import steps


@pytest.fixture(params=["cpu", "cuda"])
def backend(request: pytest.FixtureRequest) -> Any:
    if request.param == "cuda":
        require_gpu()
    return request.param


def blobs() -> Any:
    random = np.random.default_rng(3)
    centres = random.uniform(0, (60, 60, 4), (300, 3))
    return (centres[random.zipf(1.3, 20_000) % 300] + random.normal(0, (0.6, 0.3, 0.2), (20_000, 3))).astype("f4")


def components(points: Any, radius: float, least: int) -> Any:
    pairs = KDTree(points).query_pairs(radius, output_type="ndarray")
    links = coo_matrix((np.ones(len(pairs), bool), tuple(pairs.T)), (len(points), len(points)))
    _, earliest, group, sizes = np.unique(connected_components(links, directed=False)[1], True, True, True)
    numbers = np.argsort(np.lexsort((earliest, -sizes)))
    return np.where(sizes >= least, numbers, -1)[group]


def least_area(points: Any) -> float:
    corners = points[ConvexHull(points, qhull_options="QJ").vertices]
    edges = np.roll(corners, 1, axis=0) - corners
    edges /= np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1e-30)
    areas = np.ptp(corners @ edges.T, axis=0) * np.ptp(corners @ (edges[:, ::-1] * (1, -1)).T, axis=0)
    return float(areas[edges.any(axis=1)].min())


def expect_clusters_and_boxes(points: Any, radius: float, backend: Any) -> None:
    cloud = cs.Cloud(points, steps=[steps.cluster(radius, 5)], backend=backend)
    numbers = components(points, radius, 5)
    assert np.array_equal(cloud.values("cluster", all=True), numbers)
    boxes = cloud.cluster_boxes()
    assert len(boxes) == cloud.report()[0].findings["clusters"] == numbers.max() + 1 > 50
    assert np.array_equal(boxes.cluster, np.arange(len(boxes)))
    assert np.array_equal(boxes.points, np.bincount(numbers[numbers >= 0]))
    for number, bounds, centroid, upright in zip(boxes.cluster, boxes.bounds, boxes.centroid, boxes.upright):
        own = points[numbers == number].astype(np.float64)
        assert np.array_equal(bounds, [own.min(axis=0), own.max(axis=0)])
        assert np.allclose(centroid, own.mean(axis=0), rtol=0, atol=1e-7)
        cosine, sine = np.cos(np.radians(upright[6])), np.sin(np.radians(upright[6]))
        turned = (own - upright[:3]) @ [[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]
        assert np.allclose([-turned.min(axis=0), turned.max(axis=0)], upright[3:6] / 2, rtol=0, atol=1e-9)
        assert upright[3] * upright[4] <= least_area(turned[:, :2]) + 1e-4 * upright[3] ** 2


def test_clusters_and_boxes_of_blobs(backend: Any) -> None:
    expect_clusters_and_boxes(blobs(), 0.25, backend)


@pytest.mark.skipif(not CORPUS.is_dir(), reason="needs the corpus")
def test_clusters_and_boxes_of_a_frame_of_the_corpus(backend: Any) -> None:
    above_road = [~steps.plane(0.2, 15)]
    expect_clusters_and_boxes(cs.read(CORPUS / "bin/kitti_000001.bin", steps=above_road).positions(), 0.3, backend)


def test_shapes(backend: Any) -> None:
    points = blobs()[:5000].astype(np.float64)
    cloud = cs.Cloud(points, steps=[steps.shape(12)], backend=backend)
    near = points[KDTree(points).query(points, 13)[1]]
    near -= near.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(near.transpose(0, 2, 1) @ near)
    third, second, first = values.T
    expected = {
        "linearity": (first - second) / first,
        "planarity": (second - third) / first,
        "curvature": third / values.sum(axis=1),
        "verticality": 1 - abs(vectors[:, 2, 0]),
    }
    for field, scores in expected.items():
        assert np.allclose(cloud[field], scores, rtol=0, atol=1e-4), field


def test_no_cluster_gives_empty_arrays(backend: Any) -> None:
    boxes = cs.Cloud(np.eye(3), steps=[steps.cluster(0.1, 2)], backend=backend).cluster_boxes()
    assert (len(boxes), boxes.bounds.shape, boxes.upright.shape) == (0, (0, 2, 3), (0, 7))


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_boxes_stay_on_a_cuda_device(name: str) -> None:
    require_gpu()
    library = pytest.importorskip(name)
    points = library.asarray(blobs(), **({"device": "cuda"} if name == "torch" else {}))
    found = cs.Cloud(points, steps=[steps.cluster(0.25, 5)]).cluster_boxes()
    expected = cs.Cloud(blobs(), steps=[steps.cluster(0.25, 5)], backend="cpu").cluster_boxes()
    for field, array in vars(found).items():
        assert array.device == points.device
        assert array.tolist() == getattr(expected, field).tolist()
