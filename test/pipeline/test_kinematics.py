from dataclasses import replace

import numpy as np
import pytest
from support.rooms import WALL, rendered

from posture_descriptor import Describer, Grid, Kinematics
from posture_descriptor.pipeline.describer import UNMOUNTED, Mounting
from training.simulator.actor import Actor
from training.simulator.shapes import vertices_of


def followed(actor, viewpoint=lambda time: WALL, fixed=True):
    """The one person of each frame that has one, by default in the simulator's own frame."""
    describer, kinematics, people = Describer(Grid()), Kinematics(), []
    for frame in rendered(actor, viewpoint=viewpoint):
        view = viewpoint(frame.stamp_ns / 1e9)
        mounting = Mounting(view.floor, 'odom', view.pose) if fixed else UNMOUNTED
        people += kinematics.update(describer.describe(frame, mounting))
    return people


@pytest.mark.parametrize('robot_speed', [0, 0.4])
def test_a_walkers_velocity_and_facing_are_their_own(robot_speed):
    def viewpoint(time):
        return replace(WALL, position=(robot_speed * (time - 1), 0, 1.6))

    last = followed(Actor((3.2, -0.9), heading=90).walk_on(1.6, 0, 0.9), viewpoint)[-1]
    assert last.velocity == pytest.approx((0, 0.9, 0), abs=0.15)
    assert last.pose.rotation[:, 0] == pytest.approx((0, 1, 0), abs=0.3)
    assert last.pose.position[:2] == pytest.approx((3.2, 0.6), abs=0.15)
    assert last.facing_confidence > 0.7


@pytest.mark.parametrize('heading', [20, 100, 250])
def test_someone_lying_has_a_tight_box_that_points_to_their_head(heading):
    actor = Actor((3.2, 0), heading=heading).stay(0.4).become('lying').stay(1)
    last = followed(actor)[-1]
    assert last.pose.rotation[:, 0] @ -actor.ahead > 0.8
    assert last.box_centre.rotation[:, 0] @ -actor.ahead > 0.9
    body = vertices_of(actor.figure(9).parts) @ last.box_centre.rotation
    assert last.box_size == pytest.approx(np.ptp(body, axis=0), abs=0.3)


def test_without_a_fixed_frame_all_is_in_the_cameras():
    last = followed(Actor((3, 0.5)).stay(1), fixed=False)[-1]
    for pose in last.pose, last.box_centre:
        assert (WALL.pose @ pose).position == pytest.approx((3, 0.5, 0.9), abs=0.15)
        assert (WALL.pose @ pose).rotation[2, 2] > 0.99
    assert last.box_size[2] == pytest.approx(1.75, abs=0.1)
    assert max(last.box_size[:2]) < 0.7


def test_at_the_images_edge_the_position_does_not_jump_and_grows_unsure():
    people = followed(Actor((3, 0.8), heading=90).walk_on(2, 0, 0.8))
    steps = np.diff([person.pose.position[:2] for person in people[5:]], axis=0)
    assert np.abs(steps - (0, 0.08)).max() < 0.05
    assert people[-1].spread > people[8].spread
