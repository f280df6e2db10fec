from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from support.bags import calibration, noise
from support.damage import damages, memory_peak

from posture_descriptor import InputError, open_recording
from posture_descriptor.recordings.npz import save_npz

FRAMES = noise(3, 8, 6)
DEPTH = np.stack([frame.depth for frame in FRAMES])
ARRAYS = {'depth': DEPTH, 'k': FRAMES[0].camera.matrix, 'stamps': [1.0, 1.1, 1.2]}


def saved(folder, **changes):
    arrays = {name: array for name, array in (ARRAYS | changes).items() if array is not None}
    np.savez(folder / 'a.npz', **arrays)
    return folder / 'a.npz'


@pytest.mark.parametrize(
    'depth', [DEPTH, np.asfortranarray(DEPTH), DEPTH.astype('>u2'), DEPTH / 1000, DEPTH.astype(int)]
)
def test_any_layout_gives_the_same_frames(tmp_path, depth):
    for found, true in zip(open_recording(saved(tmp_path, depth=depth)), FRAMES, strict=True):
        assert np.allclose(found.metres(), true.metres())
        assert (found.stamp_ns, found.camera) == (true.stamp_ns, true.camera)


def test_options_stand_in_for_missing_arrays(tmp_path):
    (tmp_path / 'c.yaml').write_text(calibration(FRAMES[0].camera))
    path = saved(tmp_path, k=None, stamps=None)
    last = list(open_recording(path, camera_info=tmp_path / 'c.yaml', fps=20))[-1]
    assert (last.stamp_ns, last.camera) == (10**8, FRAMES[0].camera)


@pytest.mark.parametrize(
    ('changes', 'cause'),
    [
        ({'depth': None}, 'no array named depth'),
        ({'k': None}, 'no array named k.*--camera-info'),
        ({'depth': DEPTH[0]}, 'frames x rows x columns'),
        ({'depth': DEPTH.astype(object)}, 'frames x rows x columns'),
        ({'depth': DEPTH.astype(np.uint8)}, '8-bit'),
        ({'depth': DEPTH[:0], 'stamps': []}, '0 frames'),
        ({'stamps': [0, np.nan, 1]}, 'stamps must be 3 times in seconds'),
        ({'stamps': [0, 1]}, 'stamps must be 3 times in seconds'),
        ({'k': np.eye(99)}, 'k must be 9 numbers'),
        ({'k': np.zeros(9)}, 'not calibrated'),
    ],
)
def test_refusals_name_the_cause(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        open_recording(saved(tmp_path, **changes))


def test_frames_are_streamed(tmp_path):
    save_npz(tmp_path / 'a.npz', noise(40, 320, 240))
    with memory_peak() as peak:
        assert sum(1 for _ in open_recording(tmp_path / 'a.npz')) == 40
    assert peak[0] < 10 * 320 * 240 * 2


def test_damage_gives_our_error_or_frames(tmp_path):
    whole = saved(tmp_path).read_bytes()

    @given(damages())
    def check(damage):
        (tmp_path / 'a.npz').write_bytes(damage(whole))
        with suppress(InputError):
            assert len(list(open_recording(tmp_path / 'a.npz'))) == 3

    check()
