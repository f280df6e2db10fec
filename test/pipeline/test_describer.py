"""Time, masks from another detector, a robot's frames and further cameras."""

from dataclasses import replace

import numpy as np
import pytest
from support.rooms import WALL, blanked, ids, labels, rendered
from support.scenes import shipped_model

from posture_descriptor import Classifier, Describer, InputError
from posture_descriptor.pipeline.describer import Mounting, OtherCamera
from training.simulator.actor import Actor
from training.simulator.shapes import box
from training.simulator.video import bare_room

SIDE = replace(WALL, position=(3.4, -2.8, 1.7), yaw=95)


def follow(frames, **columns):
    """Each keyword is an argument of `describe`, with one value for each frame."""
    describer, classifier = Describer(shipped_model().grid), Classifier(shipped_model())
    return [
        classifier.classify(describer.describe(frame, **{k: v[i] for k, v in columns.items()}))
        for i, frame in enumerate(frames)
    ]


def from_the_side(frames):
    return [(OtherCamera(1, frame, WALL.pose.inverse @ SIDE.pose),) for frame in frames]


def test_a_late_frame_changes_nothing():
    frames = rendered(Actor().stay(1))
    seen = follow([*frames, blanked(frames[-3]), frames[-1]])
    assert seen[-2].scene.stamp_ns == frames[-3].stamp_ns
    assert [(labels(report), report.scene.resets) for report in seen[-2:]] == [
        (['standing'], 0)
    ] * 2


def test_a_camera_that_never_advances_its_stamp_is_still_followed():
    frames = rendered(Actor(heading=125).stay(0.5).become('crouching').stay(2))
    assert labels(follow([replace(frame, stamp_ns=0) for frame in frames])[-1]) == ['crouching']


def test_a_loose_mask_of_another_size_stands_in_for_our_segmentation():
    actors = Actor((3, 0.8), heading=125, posture='crouching').stay(0.5), Actor((3, -0.8))
    frames = rendered(*actors)
    mask = np.zeros((240, 320), np.uint8)
    mask[::2, ::2] = rendered(actors[0], segmented=True)[0].depth > 0
    mask = np.max([np.roll(mask, (v, u), (0, 1)) for v in range(-2, 4) for u in range(-2, 4)], 0)
    (posture,) = follow(frames, mask=[mask] * len(frames))[-1].postures
    assert posture.label == 'crouching'
    assert posture.person.cylinder.base[:2] == pytest.approx((2.8, 0.8), abs=0.2)  # their near side


def test_a_mask_of_another_shape_is_refused():
    with pytest.raises(InputError, match=r'\(50, 160\) does not fit depth of 160x120'):
        follow(rendered(seconds=0.1), mask=[np.zeros((50, 160), np.uint8)])


def test_in_a_fixed_frame_the_robots_motion_is_not_the_persons():
    def viewpoint(time):
        return replace(
            WALL, position=(0.4 * time, 0.2 * time, 1.6), yaw=-10 * time, pitch=10 + time
        )

    frames = rendered(Actor((3.6, 0)).stay(2), viewpoint=viewpoint)
    views = [viewpoint(frame.stamp_ns / 1e9) for frame in frames]
    seen = follow(frames, mounting=[Mounting(view.floor, 'odom', view.pose) for view in views])
    assert (seen[-1].scene.frame_id, seen[-1].scene.floor_source, ids(seen)) == (
        'odom',
        'given',
        {1},
    )
    for report in seen[3:]:
        assert report.postures[0].person.position[:2] == pytest.approx((3.5, 0), abs=0.12)


def test_two_views_are_one_person_who_outlasts_either_camera():
    actor = Actor((3.2, 0), heading=125, posture='crouching').stay(3)
    first, second = rendered(actor), rendered(actor, viewpoint=SIDE)
    first[20:], second[10:15] = map(blanked, first[20:]), map(blanked, second[10:15])
    seen = follow(first, others=from_the_side(second))
    assert ids(seen) == {1}
    assert all(labels(report) == ['crouching'] for report in seen[3:])
    both, one, other = (seen[index].postures[0].person.point_count for index in (8, 12, 25))
    assert both == pytest.approx(one + other, rel=0.15)


def test_the_second_camera_sees_who_is_hidden_from_the_first():
    room = [*bare_room(), box((2.2, 0, 0.6), (0.4, 2.2, 1.2))]
    actor = Actor((3.2, 0), heading=10, posture='lying').stay(1)
    first, second = (rendered(actor, things=room, viewpoint=view) for view in (WALL, SIDE))
    assert labels(follow(first)[-1]) == []
    assert labels(follow(first, others=from_the_side(second))[-1]) == ['lying']


def test_a_first_camera_that_sees_no_floor_takes_the_seconds():
    actor, upwards = Actor((3.2, 0)).stay(0.5), replace(WALL, pitch=-16)
    pose = upwards.pose.inverse @ SIDE.pose
    others = [(OtherCamera(1, frame, pose),) for frame in rendered(actor, viewpoint=SIDE)]
    report = follow(rendered(actor, viewpoint=upwards), others=others)[-1]
    assert (report.fall_detection.status, labels(report)) == ('watching', ['standing'])
    assert report.postures[0].person.top_height == pytest.approx(1.75, abs=0.06)
