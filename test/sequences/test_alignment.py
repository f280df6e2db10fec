import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.movements import gesturing, performed

from posture_descriptor import Grid, InputError, Performance, align


@pytest.fixture(scope='module')
def circle():
    return performed(gesturing('clockwise'))


def test_a_performance_matches_itself(circle):
    alignment = align(circle, circle)
    assert np.allclose(alignment.times, circle.times, atol=1e-3)
    assert not alignment.differences()


@settings(max_examples=20)
@given(st.floats(0.6, 1.6), st.integers(24, 60))
def test_recovers_a_warp_through_noise(circle, power, count):
    sources = (np.linspace(0, 1, count) ** power * (len(circle.times) - 1)).round().astype(int)
    noise = np.random.default_rng(count).uniform(0.8, 1.2, (count, *circle.grid.shape))
    cells = (circle.occupancy[sources] * noise).astype('f4')
    alignment = align(Performance(np.arange(count), np.arange(count) / 15, cells), circle)
    assert np.abs(alignment.partners - sources).mean() < 1
    assert (np.diff(alignment.times) >= 0).all()


def test_lines_up_another_person_at_another_pace_and_rate(circle):
    other = performed(gesturing('clockwise', seconds=2.4, rest=0.6, fps=10, seed=5))
    moving = (circle.times > 0.4) & (circle.times < 1.8)
    expected = 0.6 + (circle.times - 0.3) * 1.5
    assert np.abs(align(circle, other).times - expected)[moving].mean() < 0.1


def test_says_when_and_where_they_differ():
    first = performed(gesturing('right_up', 'left_up', 'right_up'))
    second = performed(gesturing('right_up', 'clockwise', 'right_up'))
    found = align(first, second).differences()
    assert found
    assert all(2.2 < item.start <= item.end < 3.8 and 0.5 < item.height < 1.2 for item in found)


def test_the_side_is_the_image_s():
    raised = performed(gesturing('left_up', rest=1.5))
    found = align(raised, performed(gesturing(rest=4))).differences()
    assert {item.side for item in found} == {'right'}  # the person faces the camera


def test_what_cannot_be_aligned(circle):
    frames = gesturing('clockwise')
    with pytest.raises(InputError, match='two frames'):
        align(circle, performed(frames[:1]))
    with pytest.raises(InputError, match='one grid'):
        align(circle, performed(frames[:3], grid=Grid()))
    with pytest.raises(InputError, match='too long to align'):
        align(circle, replace(circle, times=np.arange(10_001)))


def test_long_performances_need_little_memory_beside_their_own():
    cells = np.tile(performed(gesturing('left_up')).occupancy.astype(np.float16), (90, 1, 1, 1))
    numbers = np.arange(len(cells))
    performance = Performance(numbers, numbers / 15, cells)
    tracemalloc.start()
    partners = align(performance, performance).partners
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(partners, numbers)
    assert peak < 40e6
