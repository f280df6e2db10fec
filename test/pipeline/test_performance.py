from dataclasses import replace

import numpy as np
import pytest
from support.movements import SEGMENTED, gesturing, performed
from support.rooms import blanked

from posture_descriptor import Describer, Grid, InputError, Performance
from posture_descriptor.pipeline.performance import MAX_FRAMES, NobodyError
from posture_descriptor.pipeline.playback import Step


def described(frames):
    describer = Describer(Grid(), SEGMENTED)
    return [describer.describe(frame) for frame in frames]


def with_ids(description, *ids):
    (item,) = description.descriptors
    people = tuple(replace(item, person=replace(item.person, id=number)) for number in ids)
    return replace(description, descriptors=people)


def test_frames_without_the_person_keep_their_numbers():
    frames = gesturing('left_up')[:6]
    performance = performed([blanked(frames[0]), *frames[1:3], blanked(frames[3]), *frames[4:]])
    assert performance.frames.tolist() == [1, 2, 4, 5]
    assert np.allclose(performance.times, performance.frames / 15)


def test_a_repeated_stamp_is_left_out():
    frames = gesturing('left_up')
    assert performed([frames[0], frames[1], frames[1], frames[2]]).frames.tolist() == [0, 1, 3]


def test_follows_the_longest_seen_through_a_new_id_and_not_a_bystander():
    ids = [(1,), (1, 2), (1, 2), (1,), (3,), (3,)]
    shown = zip(described(gesturing('left_up')[:6]), ids, strict=True)
    seen = [
        Step(n, d.scene.stamp_ns, description=with_ids(d, *i)) for n, (d, i) in enumerate(shown)
    ]
    assert [p.id for p in Performance.from_steps(seen).detections] == [1, 1, 1, 1, 3, 3]
    assert Performance.from_steps(seen, person=2).frames.tolist() == [1, 2]
    with pytest.raises(InputError, match='no person 9, only 1, 2, 3'):
        Performance.from_steps(seen, person=9)


def test_nobody():
    with pytest.raises(NobodyError):
        performed([blanked(gesturing('left_up')[0])])


def test_time_that_starts_again_is_refused():
    with pytest.raises(InputError, match='time starts again at frame 20'):
        performed(gesturing('left_up')[:20] * 2)


def test_too_long_a_recording_is_refused_unread():
    class Endless:
        frame_count = MAX_FRAMES + 1

    with pytest.raises(InputError, match='cut it'):
        Performance.of(Endless())
