"""Finding and following people in whole simulated rooms."""

from dataclasses import replace
from math import sin

import numpy as np
import pytest
from support.rooms import WALL, blanked, ids, labels, rendered, watched
from support.scenes import reports

from training.demo_recording import living_room
from training.simulator import clutter, furniture
from training.simulator.actor import POSES, Actor
from training.simulator.shapes import box, moved
from training.simulator.snapshots import pinhole
from training.simulator.video import bare_room


@pytest.mark.parametrize('posture', POSES)
def test_someone_there_from_the_start_is_labelled_within_a_third_of_a_second(posture):
    seen = watched(Actor((3.2, 0), heading=125, posture=posture).stay(1), things=living_room())
    assert all(labels(report) == [posture] for report in seen[3:])
    assert seen[-1].postures[0].person.cylinder.base[:2] == pytest.approx((3.2, 0), abs=0.35)


def test_an_empty_room_is_seen_to_be_empty():
    seen = watched(things=living_room(), seconds=2)
    assert {report.nearest_label for report in seen} == {'nobody'}


def test_a_blind_camera_is_no_empty_room_and_the_person_keeps_their_id():
    frames = rendered(Actor().stay(2))
    seen = reports([*frames[:8], *map(blanked, frames[8:12]), *frames[12:]])
    assert [(r.scene.seeing, r.nearest_label) for r in seen[8:12]] == [(False, 'unknown')] * 4
    assert (labels(seen[-1]), ids(seen)) == (['standing'], {1})


def test_someone_who_walks_through_is_found_quickly_and_then_gone():
    seen = watched(Actor((3, 3.0), heading=-90).stay(1).walk_to((3, -2.9), 1.3).stay(1))
    # Their middle crosses the image's edge, 2.2 m to the side, 1.9 s into the script.
    assert all(labels(report) == ['standing'] for report in seen[22:50])
    assert (labels(seen[5]), labels(seen[-1]), ids(seen)) == ([], [], {1})


def test_two_who_touch_are_two():
    seen = watched(Actor((3, 0.26)).stay(1), Actor((3, -0.26), stature=1.65, seed=3))
    assert labels(seen[-1]) == ['standing', 'standing']


def test_two_who_cross_keep_their_ids():
    near = Actor((2.6, 1.1), heading=-90).walk_to((2.6, -1.1))
    far = Actor((3.5, -1.3), heading=90, stature=1.65, seed=3).walk_to((3.5, 1.3), 1.2)
    seen = watched(near, far)
    first, last = ([p.person.id for p in seen[index].postures] for index in (3, -1))
    assert first == last
    assert len(first) == len(ids(seen)) == 2


def test_an_id_survives_passing_behind_a_pillar():
    pillar = box((2.2, 0, 1.4), (0.4, 0.7, 2.8))
    actor = Actor((3.3, 1.4), heading=-90).walk_to((3.3, -1.4))
    seen = watched(actor, things=[*bare_room(), pillar])
    assert any(not posture.person.seen for report in seen for posture in report.postures)
    assert (labels(seen[-1]), ids(seen)) == (['standing'], {1})


def test_a_chair_that_is_moved_is_nobody():
    chair = furniture.chair(np.random.default_rng(1))
    seen = watched(
        seconds=4, moving_things=lambda time: chair.placed((3, min(time, 2) - 1, 0), 150).parts
    )
    assert ids(seen) == set()


@pytest.mark.parametrize(
    'make',
    [
        lambda rng: clutter.pet(rng, 0.25, 'standing'),
        lambda rng: clutter.pet(rng, 0.65, 'standing'),
        lambda rng: clutter.pet(rng, 0.65, 'lying'),
        clutter.vacuum,
    ],
    ids=['cat', 'large dog', 'resting dog', 'vacuum'],
)
def test_of_a_pet_or_a_vacuum_and_an_adult_on_the_floor_only_the_adult_counts(make):
    thing = make(np.random.default_rng(0))
    adult = Actor((3.4, 1.0), heading=60, posture='lying').stay(3)
    seen = watched(adult, moving_things=lambda time: moved(thing, (2.5 + 0.4 * time, -0.9, 0)))
    assert (labels(seen[-1]), ids(seen)) == (['lying'], {1})


def test_a_robot_that_drives_and_turns_keeps_one_person():
    def viewpoint(time):
        return replace(WALL, position=(0.3 * time, 0, 1.0), pitch=5, yaw=12 * sin(2 * time))

    actor = Actor((3.6, 0), heading=100).stay(1.5).become('lying', 1.5).stay(1.5)
    seen = watched(actor, things=living_room(), viewpoint=viewpoint)
    assert (labels(seen[10]), labels(seen[-1]), ids(seen)) == (['standing'], ['lying'], {1})


@pytest.mark.parametrize('roll', [90, 180, -90])
def test_a_camera_on_its_side_or_upside_down(roll):
    camera = pinhole(160, 120, 70)
    seen = watched(Actor().stay(1), viewpoint=replace(WALL, camera=camera, roll=roll))
    assert (labels(seen[-1]), seen[-1].scene.floor_source) == (['standing'], 'seen')


@pytest.mark.parametrize('stature', [1.2, 1.6, 1.95])
def test_the_cylinder_follows_the_stature_once_someone_has_stood(stature):
    seen = watched(Actor(stature=stature).stay(1).become('crouching').stay(0.5))
    person = seen[-1].postures[0].person
    assert person.cylinder.height == pytest.approx(1.25 * stature, rel=0.06)
    assert labels(seen[-1]) == ['crouching']
