from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from posture_descriptor.clock import LONGEST_GAP, Clock


def ticks(stamps, new_scene=False):
    clock = Clock()
    return [clock.tick(round(stamp * 1e9), lambda: new_scene) for stamp in stamps]


@pytest.mark.parametrize(
    ('stamps', 'kinds', 'end'),
    [
        ([5, 5.1, 5.2, 7.2], 'next next next next', 2.2),
        ([5, 5.1, 5.2, 4.9, 5.3], 'next next next late next', 0.3),
        ([5, 5.1, 5.1, 5.3], 'next next repeated next', 0.3),
        ([5, 5.1, 3605.2, 5.3, 5.4], 'next next jump jump next', 0.4),
        ([5, 5.1, 0, 5.3, 5.4], 'next next jump jump next', 0.4),
        ([5, 5.1, 1.7e9, 1.7e9 + 0.1], 'next next jump next', 0.3),
        ([5, 5.1, 3.6, 3.7], 'next next jump next', 0.3),
    ],
)
def test_what_each_stamp_means(stamps, kinds, end):
    found = ticks(stamps)
    assert [tick.kind for tick in found] == kinds.split()
    assert found[-1].time == pytest.approx(end, abs=1e-3)


def test_only_a_step_back_into_a_new_scene_is_a_restart():
    kinds = [tick.kind for tick in ticks([5, 5.1, 3605, 5.3, 6, 5], new_scene=True)]
    assert kinds == ['next', 'next', 'jump', 'jump', 'next', 'restart']


def test_stamps_in_whole_seconds_give_true_time():
    assert ticks(np.floor(np.arange(600) / 30))[-1].time == pytest.approx(20, abs=0.1)


def test_a_stamp_that_sticks_a_little_behind_does_not_stop_the_frames():
    assert ticks([5, 5.1, *[5.0] * 40])[-1].kind == 'repeated'


@given(st.lists(st.sampled_from([0, 0.03, 0.2, -0.1, -2, 4, 3600, -3600]), max_size=60))
def test_time_rises_with_each_frame_that_is_not_late_and_never_leaps(steps):
    found = ticks(np.cumsum([1e6, *steps]))
    for before, tick in pairwise(found):
        assert (tick.time > before.time) == (tick.kind != 'late')
        assert 0 <= tick.time - before.time <= LONGEST_GAP + 1e-6
