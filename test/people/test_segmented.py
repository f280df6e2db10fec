from dataclasses import replace

import numpy as np
import pytest
from support.taught import take

from posture_descriptor.people.segmented import SegmentedFinder


def floors(depths):
    """The camera's height over the assumed floor, in frames a tenth of a second apart."""
    finder, frame = SegmentedFinder(), take('standing')[0]
    frames = [replace(frame, depth=d, stamp_ns=n * 10**8) for n, d in enumerate(depths)]
    return [finder.find(frame, None).floor.height for frame in frames]


def test_the_floor_is_at_the_feet_and_stays_while_they_drop_out():
    whole = take('standing')[0].depth
    legless = whole * (np.arange(120) < 78)[:, None]
    assert floors([whole, legless, legless, whole]) == pytest.approx([1] * 4, abs=0.08)
    assert floors([legless])[0] < 0.6
    assert floors([whole] + [legless] * 50)[-1] == floors([legless])[0]


def test_feet_below_the_image_do_not_raise_the_floor():
    whole = take('standing')[0].depth
    near = np.roll(whole // 3, 40, 0) * (np.arange(120) >= 40)[:, None]
    first, *_, last = floors([whole] + [near] * 20)
    assert last == first
