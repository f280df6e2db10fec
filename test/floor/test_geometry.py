"""The floor's parts on their own, with exact depth and no network."""

from dataclasses import replace
from math import degrees, radians

import numpy as np
import pytest
from support.rooms import BEDROOM, WALL

from posture_descriptor import Frame
from posture_descriptor.floor import checks
from posture_descriptor.floor.estimate import Estimate
from posture_descriptor.floor.finder import FloorFinder
from posture_descriptor.floor.plane import Floor
from posture_descriptor.floor.surfaces import levelled
from posture_descriptor.geometry import Pose
from training.demo_recording import living_room
from training.simulator.actor import Actor
from training.simulator.render import Mesh, render
from training.simulator.shapes import FIRST_PERSON, FLOOR, box, owned, turn
from training.simulator.video import bare_room

LOOKING_UP = replace(WALL, position=(0, 0, 1.3), pitch=-16)
AHEAD = np.array([0, 0, 3.0])


def shot(viewpoint, things=None, actor=None, polished=None):
    """The cloud, and whose each pixel is."""
    parts = (things or living_room()) + (
        owned(actor.figure(0).parts, FIRST_PERSON) if actor else []
    )
    depth, owner, _ = render([Mesh(parts)], viewpoint, polished)
    return Frame(depth, viewpoint.camera).cloud(depth.size), owner


def survey(finder, viewpoint, now, guess=None, errors=(0.05, 0.1), **scene):
    """As a network would that marks all rightly, and guesses that floor."""
    cloud, owner = shot(viewpoint, **scene)
    guess = Estimate(guess or viewpoint.floor, *errors, AHEAD)
    finder.survey(cloud, owner[::2, ::2] == FLOOR, owner == FIRST_PERSON, guess, now)
    return finder


def angle(first, second):
    return degrees(np.arccos(min(first @ second, 1)))


@pytest.mark.parametrize('seed', range(8))
def test_walls_mend_a_guess_of_the_way_up(seed):
    rng = np.random.default_rng(seed)
    viewpoint = replace(LOOKING_UP, yaw=rng.uniform(15, 35), roll=rng.uniform(-20, 20))
    cloud, _ = shot(viewpoint, bare_room())
    guess = turn('x', rng.choice([-6, 6])) @ turn('z', rng.choice([-4, 4])) @ viewpoint.floor.up
    up, tilt = levelled(guess, radians(6), cloud, cloud.valid)
    assert angle(up, viewpoint.floor.up) < 1.5
    assert degrees(tilt) < 3


def test_one_wall_leaves_the_roll_as_unsure_as_it_was():
    viewpoint = replace(WALL, position=(4, 0, 1.4), pitch=0)
    cloud, _ = shot(viewpoint, bare_room())
    assert degrees(levelled(viewpoint.floor.up, radians(8), cloud, cloud.valid)[1]) > 7.5


def test_a_table_has_things_beneath_it_and_a_polished_floor_has_not():
    cloud, _ = shot(WALL, polished=np.ones((120, 160), bool))
    assert not checks.has_things_beneath(WALL.floor, cloud)
    assert checks.has_things_beneath(Floor(WALL.floor.up, WALL.floor.height - 0.7), shot(WALL)[0])


def test_someone_before_a_wall_would_float_and_someone_in_bed_does_not():
    facing = replace(WALL, position=(2.7, 0, 1.0), pitch=0)
    cloud, owner = shot(facing, bare_room(), Actor((4.8, 0)))
    assert checks.floats_someone(Floor.under(2.75, 90), cloud, owner == FIRST_PERSON)
    above = replace(WALL, position=(3.6, 0, 2.7), pitch=90)
    cloud, owner = shot(above, BEDROOM, Actor((3.6, 0, 0.5), 90, 'lying'))
    assert not checks.floats_someone(above.floor, cloud, owner == FIRST_PERSON)


def test_a_wall_that_the_network_takes_for_the_floor_is_refused():
    facing, finder = replace(WALL, position=(2.7, 0, 1.0), pitch=0), FloorFinder()
    cloud, owner = shot(facing, bare_room(), Actor((4.8, 0)))
    guess = Estimate(Floor.under(2.75, 90), 0.05, 0.05, AHEAD)
    finder.survey(cloud, owner[::2, ::2] < FIRST_PERSON, owner == FIRST_PERSON, guess, 0)
    assert finder.source == 'assumed'
    assert angle(finder.best_guess(0).up, facing.floor.up) < 5


def test_a_floor_out_of_view_stays_assumed_however_sure_the_guess():
    finder = survey(FloorFinder(), LOOKING_UP, 0, errors=(0.01, 0.01))
    assert (finder.source, finder.floor) == ('assumed', None)
    assert finder.best_guess(0).height == pytest.approx(1.3, abs=0.05)


@pytest.mark.parametrize(('rise', 'source'), [(0.04, 'seen'), (0.2, 'assumed')])
def test_a_black_floor_is_found_by_what_stands_on_it_if_the_guess_is_sure(rise, source):
    things = [part for part in living_room() if part.owner != FLOOR]
    guess = Floor(WALL.floor.up, WALL.floor.height + 0.07)
    finder = survey(FloorFinder(), WALL, 0, guess, (0.03, rise), things=things)
    assert finder.source == source
    assert finder.floor is None or finder.floor.height == pytest.approx(1.6, abs=0.04)


def test_poor_guesses_do_not_wear_a_remembered_floor_down():
    finder = FloorFinder()
    finder.remember(LOOKING_UP.floor)
    for now in range(30):
        survey(finder, LOOKING_UP, now, Floor(LOOKING_UP.floor.up, 1.5))
    assert finder.source == 'remembered'
    assert finder.floor.height == pytest.approx(1.3, abs=0.01)


def test_a_floor_that_drifts_with_the_camera_is_pulled_back():
    finder, creep = (
        FloorFinder(),
        Pose(np.eye(3), np.array([0.3, 0, 0]) - 0.02 * LOOKING_UP.floor.up),
    )
    finder.remember(LOOKING_UP.floor)
    for now in range(50):
        finder.move(creep)
        survey(finder, LOOKING_UP, now)
    assert finder.best_guess(0).height == pytest.approx(1.3, abs=0.15)


def test_a_remembered_floor_that_the_view_contradicts_is_given_up():
    finder = FloorFinder()
    finder.remember(WALL.floor)
    sources = [survey(finder, LOOKING_UP, now).source for now in (0, 1)]
    assert sources == ['remembered', 'assumed']


@pytest.mark.parametrize(('rise', 'at_once'), [(0.03, True), (0.2, False)])
def test_a_higher_plane_replaces_the_floor_at_once_only_if_it_is_surely_no_bed(rise, at_once):
    finder = FloorFinder()
    finder.remember(Floor(WALL.floor.up, 2.1))
    things = [*bare_room(), box((4, 2, 0.4), (1, 1, 0.8))]
    heights = [
        survey(finder, WALL, t, errors=(0.03, rise), things=things).floor.height for t in (0, 11)
    ]
    assert heights == pytest.approx([1.6 if at_once else 2.1, 1.6], abs=0.02)
