import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.movements import gesturing, performed

from posture_descriptor import InputError, Performance, key_postures


def holding(counts, seed=0):
    """Holds postures in turn, each with its mass at another height, and the truth."""
    truth = np.repeat(np.arange(len(counts)), counts)
    cells = np.random.default_rng(seed).uniform(0.9, 1.1, (len(truth), 20, 4, 4)).astype('f4')
    cells[np.arange(len(truth)), 4 * truth + 1] *= 30
    cells /= cells.sum((1, 2, 3), keepdims=True)
    return Performance(np.arange(len(truth)), np.arange(len(truth)) / 15, cells), truth


@settings(max_examples=8)
@given(st.lists(st.integers(3, 30), min_size=1, max_size=5))
def test_the_elbow_finds_held_postures_in_order(counts):
    performance, truth = holding(counts)
    found = key_postures([performance])
    assert found.postures[0].tolist() == truth.tolist()
    assert [round((s.end - s.start) * 15) + 1 for s in found.segments()] == counts


def test_a_long_rest_does_not_swamp_brief_postures():
    moving = performed(gesturing('right_up', 'left_up'))
    resting = performed(gesturing(rest=4)).occupancy
    cells = np.concatenate([np.tile(resting, (20, 1, 1, 1)), moving.occupancy])
    numbers = np.arange(len(cells))
    postures = key_postures([Performance(numbers, numbers / 15, cells)]).postures[0]
    rest, gestures = np.split(postures, [-len(moving.times)])
    assert set(rest) == {0}
    assert len({0, gestures[16], gestures[45]}) == 3  # each arm at its highest


def test_recordings_share_their_postures():
    found = key_postures([holding([5, 5])[0], holding([0, 4, 4], seed=1)[0]], 3)
    assert [[s.posture for s in found.segments(index)] for index in (0, 1)] == [[0, 1], [1, 2]]


def test_a_segment_ends_where_the_person_is_not_seen():
    cells, frames = holding([4])[0].occupancy, np.array([0, 1, 8, 9])
    found = key_postures([Performance(frames, frames / 10, cells)])
    assert found.segments() == [(0, 0.0, 0.1), (0, 0.8, 0.9)]


def test_one_frame_is_one_posture():
    assert key_postures([holding([1])[0]]).count == 1


@pytest.mark.parametrize(('count', 'message'), [(0, '1 to 40'), (41, '1 to 40'), (9, 'not 4')])
def test_impossible_counts(count, message):
    with pytest.raises(InputError, match=message):
        key_postures([holding([2, 2])[0]], count)
