from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from posture_descriptor import ClassifySettings
from posture_descriptor.postures.smoothing import LabelSmoother

A, B, UNSURE = (0.9, 0.05, 0.05), (0.05, 0.9, 0.05), (0.34, 0.33, 0.33)


def steadied(chances, fps=30):
    smoother = LabelSmoother(('a', 'b', 'c'), ClassifySettings())
    return [smoother.update(np.array(row), index / fps)[0] for index, row in enumerate(chances)]


def test_a_sure_first_frame_is_labelled_and_an_unsure_one_is_not():
    assert (steadied([A]), steadied([UNSURE])) == (['a'], ['unknown'])


def test_two_wrong_frames_do_not_show():
    assert set(steadied([A] * 10 + [B] * 2 + [A] * 10)) == {'a'}


@pytest.mark.parametrize('fps', [5, 15, 30, 60])
def test_a_change_shows_within_a_third_of_a_second_at_any_rate(fps):
    assert steadied([A] * fps + [B] * fps, fps).index('b') - fps <= 0.3 * fps


def test_a_label_that_loses_its_support_becomes_unknown():
    assert steadied([A] * 10 + [(0.2, 0.4, 0.4)] * 20)[-1] == 'unknown'


@given(st.integers(0, 2**32))
def test_a_near_tie_does_not_flicker(seed):
    shares = np.random.default_rng(seed).uniform(0.35, 0.65, 90)
    given_labels = steadied([A] + [(share, 1 - share, 0) for share in shares])
    assert sum(before != after for before, after in pairwise(given_labels)) <= 1
