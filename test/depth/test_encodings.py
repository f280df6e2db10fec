from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.bags import noise, raw
from support.scenes import holding, reports

from posture_descriptor import InputError
from posture_descriptor.depth.encodings import decode_image

(FRAME,) = noise(1, 24, 16)
ENCODINGS = ['16UC1', 'mono16', '32FC1']


@pytest.mark.parametrize('encoding', ENCODINGS)
@pytest.mark.parametrize('big_endian', [False, True])
@pytest.mark.parametrize('padding', [0, 3, 64])
def test_every_layout_gives_the_same_metres(encoding, big_endian, padding):
    depth = decode_image(raw(FRAME.depth, encoding, big_endian, padding))
    assert np.allclose(replace(FRAME, depth=depth).metres(), FRAME.metres())


def test_the_last_row_needs_no_padding():
    message = raw(FRAME.depth, padding=8)
    message.data = message.data[:-8]
    assert np.array_equal(decode_image(message), FRAME.depth)


def test_other_encodings_are_refused_by_name():
    with pytest.raises(InputError, match="'rgb8' is not one of 16UC1"):
        decode_image(raw(FRAME.depth, 'rgb8'))


def test_pixels_of_another_size_than_the_encoding_says_are_refused():
    message = raw(FRAME.depth, '32FC1')
    message.step //= 2
    message.encoding = '16UC1'
    with pytest.raises(InputError, match='do not hold a 24x16 16UC1 image'):
        decode_image(message)


@given(
    st.dictionaries(
        st.sampled_from(['width', 'height', 'step']), st.integers(0, 99) | st.integers(0, 2**32 - 1)
    ),
    st.integers(0, 800),
)
def test_altered_fields_give_our_error_or_an_image(changes, kept):
    fields = vars(raw(FRAME.depth)) | changes
    message = SimpleNamespace(**fields | {'data': fields['data'][:kept]})
    with suppress(InputError):
        assert decode_image(message).copy().shape == (message.height, message.width)


@pytest.mark.parametrize(
    ('encoding', 'nothing'),
    [('mono16', 65535), *(('32FC1', value) for value in (np.nan, np.inf, -np.inf, 0, 0.154))],
)
def test_each_way_to_say_no_reading_gives_the_same_person(encoding, nothing):
    frames = holding(segmented=True)[:3]
    sent = []
    for frame in frames:
        depth = decode_image(raw(frame.depth, encoding)).copy()
        depth[frame.depth == 0] = nothing
        sent.append(replace(frame, depth=depth))
    (found,), (true,) = (reports(x, segmented=True)[-1].postures for x in (sent, frames))
    assert found.frame_label == true.frame_label
    assert found.person.position == pytest.approx(true.person.position, abs=1e-3)


def test_a_wholly_invalid_frame_is_blind_and_not_an_empty_room():
    blind = replace(FRAME, depth=decode_image(raw(FRAME.depth * 0, '32FC1')))
    assert reports([blind])[0].nearest_label == 'unknown'
