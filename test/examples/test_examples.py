"""The examples as processes, beside the real nodes."""

from support.ros import Graph  # isort: skip

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from support.rooms import WALL, held, rendered
from support.scenes import shipped_model

from posture_descriptor import Describer
from posture_descriptor.msg import DescriptorArray, TrackedPersonArray
from posture_descriptor.nodes.conversion import WRITER
from posture_descriptor.pipeline.describer import Mounting
from posture_descriptor.pipeline.kinematics import Kinematics
from training.simulator.actor import Actor
from training.simulator.shapes import vertices_of

EXAMPLES = Path(__file__).parents[2] / 'examples'


def goals_of(example, topic, frames):
    """The test stands in for descriptor_node with a fixed frame, which would need tf2."""
    with Graph() as graph:
        command = [
            sys.executable,
            EXAMPLES / example,
            '--ros-args',
            '-r',
            f'__ns:={graph.namespace}',
        ]
        process = graph.enter_context(subprocess.Popen(command))
        graph.callback(process.terminate)
        graph.start('classifier_node')
        goals, people = (
            graph.listen(PoseStamped, topic),
            graph.listen(TrackedPersonArray, 'tracked_people'),
        )
        graph.until(lambda: graph.node.count_subscribers(f'{graph.namespace}/tracked_people') == 2)
        descriptors = graph.publisher(DescriptorArray, 'descriptors')
        tracked = graph.publisher(TrackedPersonArray, 'descriptors/kinematics')
        describer, kinematics = Describer(shipped_model().grid), Kinematics()
        for count, frame in enumerate(frames, 1):
            description = describer.describe(frame, Mounting(WALL.floor, 'map', WALL.pose))
            descriptors.publish(WRITER.descriptor_array(description))
            tracked.publish(
                WRITER.tracked_people(kinematics.update(description), description.scene)
            )
            graph.until(lambda: len(people) >= count)  # noqa: B023
            graph.wait(0.02)
        graph.until(lambda: goals, 'a goal')
        graph.wait(0.2)
        return goals


def test_the_robot_stops_clear_of_someone_on_the_floor_by_their_head():
    actor = Actor((3, 0), heading=100).stay(1).fall().stay(1.5)
    (goal,) = goals_of('go_to_person_on_floor.py', 'goal_pose', held(rendered(actor), 4))
    stop, turn = np.array([goal.pose.position.x, goal.pose.position.y]), goal.pose.orientation
    head = (actor.place - 0.7 * actor.ahead)[:2]
    body = vertices_of(actor.figure(9).parts)[:, :2]
    assert goal.header.frame_id == 'map'
    assert np.hypot(*(body - stop).T).min() > 0.55
    assert np.hypot(*(head - stop)) < 1.2
    assert stop[0] < 3
    assert 2 * np.arctan2(turn.z, turn.w) == pytest.approx(
        np.arctan2(*(head - stop)[::-1]), abs=0.35
    )


def test_the_robot_follows_who_raised_a_hand_and_not_the_nearer_one():
    leader = Actor((3.6, 0.5)).become('hand_raised', 0.5).stay(0.8).become('standing', 0.5)
    frames = rendered(leader.walk_to((4.4, 1.2)).stay(0.5), Actor((2.8, -0.8), seed=3), fps=6)
    last = goals_of('follow_raised_hand.py', 'goal_update', frames)[-1].pose.position
    assert (last.x, last.y, last.z) == pytest.approx((4.4, 1.2, 0), abs=0.25)
