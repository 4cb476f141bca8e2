import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cloudsieve as cs
from cloudsieve import steps

POINTS = np.random.default_rng(1).uniform(-1, 1, (4000, 3))
X, Y, Z = POINTS.T


def test_strokes_classify_their_sections_points_in_turn() -> None:
    before = (np.arange(len(POINTS)) % 3).astype(np.uint8)
    roof = steps.Stroke(6, "above", [(0, 0), (1, 0.5)], (-0.5, 0.2, 0.5, 0.2, 0.4), only=[1, 2])
    floor = steps.Stroke(0, "inside", np.array([(0, 0), (1, 0), (0, 1)]), (0.5, 0.2))
    cloud = cs.Cloud(POINTS, {"classification": before}, steps=[steps.strokes(roof, floor)])

    expected = before.copy()
    expected[(abs(X) < 0.5) & (abs(Y - 0.2) < 0.2) & ((X + 0.5) / 2 < Z) & (before > 0)] = 6
    expected[(X > 0) & (Y > 0) & (X + Y < 1) & (abs(Z - 0.5) < 0.1)] = 0
    assert_array_equal(cloud["classification"], expected)


def test_a_bad_stroke_is_named() -> None:
    with pytest.raises(cs.Error, match="stroke 1: .*thickness"):
        cs.Cloud(POINTS, steps=[steps.strokes(steps.Stroke(2, "below", [(0, 0), (1, 0)], (0, -1)))])
