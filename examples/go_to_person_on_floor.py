#!/usr/bin/env python3
"""Sends the robot to someone on the floor, to stop clear of them, by their head.

It needs posture.launch.xml with fixed_frame:=map, and Nav2, which takes goals on goal_pose.
"""

from cmath import phase, rect
from contextlib import suppress
from math import atan2, cos, sin

import rclpy
from geometry_msgs.msg import PoseStamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from posture_descriptor.msg import IncidentArray, TrackedPersonArray

CLEARANCE = 0.7  # metres from their box to the robot's middle
UNSEEN_REACH = 1.0  # metres that a hidden person may stretch from their place
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def place_of(point):
    """On the floor, as x + iy."""
    return complex(point.x, point.y)


def beside_the_head(person, robot):
    """Where to stop, on the robot's side of them, and what to look at."""
    turn, size = person.box_centre.orientation, person.box_size
    towards_head = rect(1, 2 * atan2(turn.z, turn.w))
    head = place_of(person.box_centre.position) + towards_head * max(size.x / 2 - 0.15, 0)
    side = 1j if ((robot - head) / towards_head).imag > 0 else -1j
    return head + towards_head * side * (size.y / 2 + CLEARANCE), head


class GoToPersonOnFloor(Node):
    def __init__(self):
        super().__init__('go_to_person_on_floor')
        self._goals = self.create_publisher(PoseStamped, 'goal_pose', 1)
        self._incidents, self._answered = [], set()
        self.create_subscription(IncidentArray, 'incidents', self._on_incidents, LATCHED)
        self.create_subscription(TrackedPersonArray, 'tracked_people', self._on_people, 1)

    def _on_incidents(self, message):
        self._incidents = [item for item in message.incidents if item.raised]

    def _on_people(self, message):
        incident = next((item for item in self._incidents if item.id not in self._answered), None)
        if incident is None or not self._goals.get_subscription_count():
            return
        robot = place_of(message.floor_pose.position)
        person = next((item for item in message.people if item.id == incident.person_id), None)
        if person and incident.seconds < 2:  # their box and facing are still settling
            return
        if person:
            stop, target = beside_the_head(person, robot)
        else:
            target = place_of(incident.position)
            stop = target + rect(UNSEEN_REACH + CLEARANCE, phase(robot - target))
        goal, yaw = PoseStamped(header=message.header), phase(target - stop)
        goal.pose.position.x, goal.pose.position.y = stop.real, stop.imag
        goal.pose.orientation.z, goal.pose.orientation.w = sin(yaw / 2), cos(yaw / 2)
        self._goals.publish(goal)
        self._answered.add(incident.id)


if __name__ == '__main__':
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(GoToPersonOnFloor())
