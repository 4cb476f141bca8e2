from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, TypeVar

from . import _core
from ._arrays import Origin

A = TypeVar("A")


@dataclass(frozen=True, eq=False)
class ClusterBoxes(Generic[A]):
    """A row for each cluster that has kept points, in the order of their numbers."""

    cluster: A
    points: A
    bounds: A  # N x 2 x 3: the least corner and the greatest.
    centroid: A  # N x 3.
    upright: A  # N x 7: the centre, length, width and height of the tightest box that turns about z, and its degrees.

    def __len__(self) -> int:
        cluster: Any = self.cluster
        return int(cluster.shape[0])


def cluster_boxes_of(cloud: _core.Cloud, origin: Origin) -> ClusterBoxes[Any]:
    # The boxes are measured once, for the stream that the taker of the first array names.
    arrays = cache(cloud.cluster_boxes)

    def array(index: int, stream: int) -> _core.Bytes:
        return arrays(stream)[index]

    rows: list[tuple[int, ...]] = [(), (), (2, 3), (3,), (7,)]
    return ClusterBoxes(
        *(
            origin.result(partial(array, index), _core.Type.float64 if row else _core.Type.int64, row, cloud.gpu())
            for index, row in enumerate(rows)
        )
    )
