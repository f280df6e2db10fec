from dataclasses import replace
from math import cos, inf, nan, pi, sin, tau

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from posture_descriptor import Cylinder, Grid, InputError, distance, occupancy

grids = st.builds(Grid, st.integers(1, 16), st.integers(1, 12), st.integers(1, 16))
# Drawn from a seed, since a point exactly on a cell's wall may round to either side.
clouds = st.builds(
    lambda seed, count: np.random.default_rng(seed).normal((3, 1, 0.9), 0.5, (count, 3)),
    st.integers(0, 2**32),
    st.integers(2, 400),
)
metres = st.floats(-50, 50)


def test_a_case_worked_out_by_hand():
    cylinder = Cylinder(base=(1, 2, 0), height=2, radius=1)
    points = [
        (1.2, 2.1, 0.5),  # lower section, inner circle, 27 degrees
        (1.1, 2.2, 0.9),  # the same cell, at 63 degrees
        (0.3, 2.1, 1.5),  # upper section, outer circle, 172 degrees
        (1.1, 1.9, 1.1),  # upper section, inner circle, 315 degrees
        (-5.0, 1.0, -3.0),  # under and outside the cylinder, at 189 degrees
    ]
    expected = np.zeros((2, 2, 4))
    expected[0, 0, 0] = 2 / 5
    expected[1, 1, 1] = expected[1, 0, 3] = expected[0, 1, 2] = 1 / 5
    assert_allclose(occupancy(points, cylinder, Grid(2, 2, 4)), expected)


def test_the_cylinder_stands_under_the_centroid_along_the_line_of_sight():
    cylinder = Cylinder.around([(0, 2, 0), (0, 4, 1.6)], stature=1.6)
    assert cylinder.base == (0, 3, 0)
    assert (cylinder.height, cylinder.radius, cylinder.heading) == pytest.approx((2, 0.88, pi / 2))


@given(clouds, grids)
def test_shares_sum_to_one(points, grid):
    cells = occupancy(points, Cylinder.around(points), grid)
    assert cells.shape == grid.shape
    assert cells.min() >= 0
    assert cells.sum() == pytest.approx(1, abs=1e-5)


@given(clouds, grids, metres, metres, metres)
def test_translation_changes_nothing(points, grid, x, y, z):
    moved = points + np.array([x, y, z])
    assert_array_equal(
        occupancy(moved, Cylinder.around(moved, floor=z, viewer=(x, y)), grid),
        occupancy(points, Cylinder.around(points), grid),
    )


@given(clouds, grids)
def test_point_order_changes_nothing(points, grid):
    shuffled = np.random.default_rng(0).permutation(points)
    assert_array_equal(
        occupancy(shuffled, Cylinder.around(shuffled), grid),
        occupancy(points, Cylinder.around(points), grid),
    )


@given(clouds, grids, st.floats(0.1, 10))
def test_scaling_person_and_cylinder_changes_nothing(points, grid, scale):
    scaled = points * scale
    assert_array_equal(
        occupancy(scaled, Cylinder.around(scaled, stature=1.7 * scale), grid),
        occupancy(points, Cylinder.around(points, stature=1.7), grid),
    )


@given(clouds, grids)
def test_a_turn_by_one_sector_shifts_the_sectors(points, grid):
    cylinder, angle = Cylinder.around(points), tau / grid.sectors
    turn = np.array([[cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0], [0, 0, 1]])
    before = occupancy(points, cylinder, grid)
    after = occupancy((points - cylinder.base) @ turn.T + cylinder.base, cylinder, grid)
    assert_array_equal(after, np.roll(before, 1, axis=2))
    assert distance(before, after, any_heading=True) == 0


@pytest.mark.parametrize('points', [[], np.empty((0, 3)), [(nan, 0, 0), (1, inf, 0)]])
def test_no_usable_point_gives_zeros(points):
    assert_array_equal(occupancy(points, Cylinder.around(points), Grid()), np.zeros(Grid().shape))


def test_a_single_point_fills_one_cell():
    cells = occupancy([(2, 0, 1)], Cylinder.around([(2, 0, 1)]), Grid())
    assert (cells.max(), np.count_nonzero(cells)) == (1, 1)


@given(clouds)
def test_points_that_are_not_finite_are_left_out(points):
    spoilt = np.vstack([points, [(nan, 0, 0), (0, inf, 0), (0, 0, -inf)]])
    assert_array_equal(
        occupancy(spoilt, Cylinder.around(spoilt), Grid()),
        occupancy(points, Cylinder.around(points), Grid()),
    )


@given(arrays(np.float32, (6, 3)))
def test_any_numbers_give_finite_shares(points):
    assert np.isfinite(occupancy(points, Cylinder.around(points), Grid())).all()


def test_distance_is_euclidean():
    first, second = np.zeros((2, 1, 1, 4))
    first[..., 0] = second[..., 2] = 1
    assert distance(first, second) == pytest.approx(2**0.5)


@pytest.mark.parametrize(
    ('call', 'cause'),
    [
        (lambda: Grid(0, 10, 10), '0x10x10'),
        (lambda: Grid(12, 10, 1000), '12x10x1000'),
        (lambda: Cylinder.around(np.ones((4, 2))), 'N x 3'),
        (lambda: replace(Cylinder.around([]), radius=0), 'positive size'),
        (lambda: distance(np.ones((2, 2, 2)), np.ones((2, 2, 3))), 'cannot compare'),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
