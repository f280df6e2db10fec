from dataclasses import replace

import numpy as np
import pytest
from support.rooms import BEDROOM, WALL, labels, rendered, watched
from support.scenes import reports

from training.demo_recording import living_room
from training.simulator.actor import Actor
from training.simulator.shapes import box
from training.simulator.video import bare_room

LOOKING_UP = replace(WALL, position=(0, 0, 1.3), pitch=-16)


def errors(report, viewpoint):
    """Metres of height and degrees of tilt."""
    camera = report.scene.floor_pose.inverse
    tilt = np.arccos(min(camera.rotation[2] @ viewpoint.floor.up, 1))
    return abs(camera.position[2] - viewpoint.floor.height), np.degrees(tilt)


@pytest.mark.parametrize(
    ('height', 'pitch', 'roll'),
    [(0.4, 0, 0), (1.0, 10, -20), (1.6, 25, 35), (2.4, 40, -10), (2.6, 88, 0)],
)
def test_the_floor_is_found_under_any_tilt_and_roll(height, pitch, roll):
    viewpoint = replace(WALL, position=(1, 0, height), pitch=pitch, roll=roll)
    report = watched(things=living_room(), viewpoint=viewpoint, seconds=0.3)[-1]
    metres, degrees = errors(report, viewpoint)
    assert report.scene.floor_source == 'seen'
    assert metres < 0.04
    assert degrees < 1.5


@pytest.mark.parametrize(
    'things', [BEDROOM, [*bare_room(), box((3.2, 0, 0.72), (1.6, 2.4, 0.05))]], ids=['bed', 'table']
)
def test_furniture_that_fills_more_of_the_view_is_not_the_floor(things):
    viewpoint = replace(WALL, position=(2.0, 0, 1.7), pitch=42)
    report = watched(things=things, viewpoint=viewpoint, seconds=0.3)[-1]
    assert errors(report, viewpoint)[0] < 0.05


def test_with_no_floor_in_view_a_level_camera_is_assumed():
    report = watched(Actor((2.5, 0)).stay(0.5), viewpoint=LOOKING_UP)[-1]
    assert (report.scene.floor_source, report.fall_detection.status) == ('assumed', 'floor_unknown')
    assert len(report.postures) == 1


def test_a_floor_that_leaves_the_view_is_remembered():
    def viewpoint(time):
        return replace(LOOKING_UP, pitch=max(10 - 13 * time, LOOKING_UP.pitch))

    report = watched(Actor().stay(3), things=living_room(), viewpoint=viewpoint)[-1]
    assert (report.scene.floor_source, labels(report)) == ('remembered', ['standing'])
    assert errors(report, LOOKING_UP)[1] < 5


def test_a_given_height_and_pitch_are_used():
    frames = rendered(Actor((2.5, 0)).stay(0.5), viewpoint=LOOKING_UP)
    report = reports(frames, camera_height=1.3, camera_pitch=-16)[-1]
    assert (report.scene.floor_source, labels(report)) == ('given', ['standing'])
    assert report.postures[0].person.top_height == pytest.approx(1.75, abs=0.06)


def test_a_bare_wall_is_not_the_floor_of_someone_who_walks_in_front_of_it():
    viewpoint = replace(WALL, position=(3.2, 0, 1.4), pitch=0)
    actor = Actor((4.9, 2.4), heading=-90).walk_to((4.9, 0)).stay(1.5)
    report = watched(actor, viewpoint=viewpoint)[-1]
    assert (report.scene.floor_source, len(report.postures)) == ('assumed', 1)


def test_a_floor_seen_from_the_ceiling_stays_the_floor():
    viewpoint = replace(WALL, position=(2.6, 0, 2.6), pitch=80)
    seen = watched(Actor((3, 0), heading=100, posture='lying').stay(3), viewpoint=viewpoint)
    assert {report.scene.floor_source for report in seen} == {'seen'}
    assert labels(seen[-1]) == ['lying']


def test_the_floor_does_not_drift_while_a_camera_keeps_turning():
    def viewpoint(time):
        return replace(WALL, yaw=10 * np.sin(2 * time), pitch=14 + 3 * np.sin(3 * time))

    seen = watched(things=living_room(), viewpoint=viewpoint, seconds=4, fps=30)
    worst = np.max([errors(report, viewpoint(report.scene.stamp)) for report in seen], 0)
    assert (worst < (0.06, 1.5)).all()


@pytest.mark.parametrize('pitch', [0, 14, 25])
def test_a_bare_room_is_not_taken_to_be_upside_down(pitch):
    viewpoint = replace(WALL, position=(0, 0, 1.2), pitch=pitch)
    assert errors(watched(viewpoint=viewpoint, seconds=0.2)[-1], viewpoint)[1] < 1.5


@pytest.mark.parametrize(
    'change', [{'pitch': 18}, {'pitch': 35, 'yaw': 30}, {'position': (1, 1, 1.0), 'pitch': 5}]
)
def test_a_floor_in_plain_view_wins_within_two_seconds_of_a_knock(change):
    knocked = replace(WALL, **change)
    seen = watched(things=living_room(), viewpoint=lambda t: knocked if t > 1 else WALL, seconds=3)
    metres, degrees = errors(seen[-1], knocked)
    assert (seen[-1].scene.floor_source, metres < 0.04, degrees < 1.5) == ('seen', True, True)


def test_with_no_floor_in_view_the_walls_and_the_person_tell_the_pose():
    report = watched(Actor((2.5, 0)).stay(1), things=living_room(), viewpoint=LOOKING_UP)[-1]
    metres, degrees = errors(report, LOOKING_UP)
    assert (labels(report), metres < 0.3, degrees < 3) == (['standing'], True, True)
