"""People who are hard to see, things that are easy to take for them, and poor sensors."""

from dataclasses import replace

import numpy as np
import pytest
from support.rooms import WALL, alarms, ids, labels, rendered, watched
from support.scenes import reports

from bench import tracking
from training.demo_recording import living_room
from training.simulator import bedding, figures, furniture
from training.simulator.actor import Actor
from training.simulator.body import Body
from training.simulator.render import Mesh, render
from training.simulator.shapes import box, moved, smooth_noise
from training.simulator.video import KINECT, bare_room


class Still:
    """Is filmed like an Actor."""

    duration = 1.0

    def __init__(self, figure):
        self.figure = lambda time: figure


def falls():
    return Actor((3, 0), heading=100).stay(1.5).fall().stay(2)


@pytest.mark.parametrize('heading', [70, 100, 250])
def test_someone_first_seen_on_the_floor_and_partly_out_of_view_is_found(heading):
    level = replace(WALL, position=(0, 0, 1.0), pitch=0)
    actor = Actor((1.85, 0.2), heading, 'lying').stay(0.6)
    person = watched(actor, things=living_room(), viewpoint=level)[-1].postures[0]
    assert (person.label, person.person.cut) == ('lying', True)


@pytest.mark.parametrize('seed', range(3))
def test_a_dropped_coat_is_nobody(seed):
    seen = reports(tracking.dropped_coat(seed))
    assert (labels(seen[-1]), alarms(seen)) == ([], {})


@pytest.mark.parametrize('seed', range(4))
def test_a_heap_of_bedding_is_nobody(seed):
    heap = moved(bedding.heap(np.random.default_rng(seed)), (2.8, 1.3, 0))
    assert ids(watched(things=bare_room() + heap, seconds=1)) == set()


@pytest.mark.parametrize('seed', range(2))
def test_a_sleeper_stays_under_the_covers_and_leaves_an_empty_bed(seed):
    frames, rises_at = tracking.night(seed)
    seen = reports(frames)
    assert {tuple(labels(r)) for r in seen if rises_at - 8 < r.scene.stamp < rises_at} == {
        ('lying',)
    }
    assert (labels(seen[-1]), alarms(seen)) == ([], {})


def test_a_wheelchair_user_sits_and_a_fall_from_the_chair_alarms():
    frames, falls_at = tracking.wheelchair(2)
    seen = reports(frames)
    assert {tuple(labels(r)) for r in seen if 0.5 < r.scene.stamp < falls_at} == {('sitting',)}
    assert min(alarms(seen).values()) > falls_at


def test_someone_seated_behind_a_desk_is_found():
    rng = np.random.default_rng(2)
    chair = furniture.chair(np.random.default_rng(1)).placed((3.6, 0, 0), 180)
    desk = [box((3.0, 0, 0.38), (0.7, 1.6, 0.76))]
    figure = figures.on_furniture(rng, Body(rng, 1.72), chair.spots[0]._replace(at_table=True))
    assert labels(watched(Still(figure), things=bare_room() + desk + chair.parts)[-1]) == [
        'sitting'
    ]


def test_neighbours_under_a_ceiling_camera_stand():
    above = replace(WALL, position=(3, 0, 2.7), pitch=90)
    pair = Actor((3, 0.3), stature=1.55).stay(0.6), Actor((3, -0.3), stature=1.7, seed=3)
    assert labels(watched(*pair, viewpoint=above)[-1]) == ['standing', 'standing']


def test_a_camera_at_floor_level_does_not_take_the_wall_for_the_floor():
    low, sensor = replace(WALL, position=(3.2, 0, 0.08), pitch=-14), replace(KINECT, floor_loss=2)
    assert labels(watched(Actor((4.9, 0)).stay(0.6), viewpoint=low, sensor=sensor)[-1]) == [
        'standing'
    ]


def test_a_helper_who_kneels_close_takes_neither_the_track_nor_the_id():
    fallen = Actor((3.4, 0), heading=90).stay(1).fall().stay(6)
    helper = Actor((2.8, 2), heading=-90, seed=3).stay(2.5).walk_to((2.9, 0)).face(0)
    seen = watched(fallen, helper.become('crouching').stay(1))
    first = min(seen[5].postures, key=lambda posture: abs(posture.person.cylinder.base[1]))
    assert {p.person.id: p.label for p in seen[-1].postures}[first.person.id] == 'lying'
    assert len(ids(seen)) == len(seen[-1].postures) == 2


def test_someone_down_keeps_their_id_while_the_camera_looks_away():
    def viewpoint(time):
        return replace(WALL, yaw=np.interp(time, (3, 5, 11, 13), (0, 70, 70, 0)))

    seen = watched(falls(), things=bare_room(), viewpoint=viewpoint, seconds=14, fps=5)
    assert (labels(seen[40]), labels(seen[-1]), ids(seen)) == ([], ['lying'], {1})


def test_a_projector_that_is_on_in_every_other_frame_changes_nothing():
    frames = rendered(falls(), things=living_room(), fps=20)
    lit = (np.random.default_rng(1).random((12, 16)) > 0.7).repeat(10, 0).repeat(10, 1)
    frames[1::2] = [replace(frame, depth=frame.depth * lit) for frame in frames[1::2]]
    seen = reports(frames)
    assert (list(alarms(seen)), labels(seen[-1]), ids(seen)) == (['fall'], ['lying'], {1})


def test_black_trousers_change_nothing():
    actor = falls()
    actor._body.wear_black('thigh', 'shin')
    seen = watched(actor, things=living_room())
    assert (labels(seen[10]), list(alarms(seen)), ids(seen)) == (['standing'], ['fall'], {1})


@pytest.mark.parametrize('floor', ['black', 'polished'])
def test_a_floor_that_returns_nothing_or_mirrors_changes_nothing(floor):
    rng, actor, room, frames = np.random.default_rng(0), falls(), Mesh(living_room()), []
    polished = smooth_noise(rng, (120, 160), 30) > -0.3 if floor == 'polished' else None
    sensor = replace(KINECT, floor_loss=2 * (floor == 'black'))
    for frame in rendered(actor):
        picture = render([room, Mesh(actor.figure(frame.stamp_ns / 1e9).parts)], WALL, polished)
        frames.append(replace(frame, depth=sensor.capture(rng, picture, WALL.camera.fx).depth))
    seen = reports(frames)
    assert (list(alarms(seen)), labels(seen[-1]), ids(seen)) == (['fall'], ['lying'], {1})


@pytest.mark.parametrize('seed', [5002, 5013])
def test_five_people_who_cross_keep_their_ids(seed):
    frames, truth = tracking.crowd(seed)
    assert tracking.identity_switches(tracking.played(frames), truth) == 0
