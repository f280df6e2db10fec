#!/usr/bin/env python3
"""Follows whoever last raised a hand, until they are gone.

It needs posture.launch.xml with a fixed_frame, and Nav2 with a behaviour tree that follows the
poses on goal_update and keeps its distance, such as follow_point.xml.
"""

from contextlib import suppress

import rclpy
from geometry_msgs.msg import PoseStamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

from posture_descriptor.msg import TrackedPersonArray


class FollowRaisedHand(Node):
    def __init__(self):
        super().__init__('follow_raised_hand')
        self._goals = self.create_publisher(PoseStamped, 'goal_update', 1)
        self._leader = None
        self.create_subscription(TrackedPersonArray, 'tracked_people', self._on_people, 1)

    def _on_people(self, message):
        raised = [person.id for person in message.people if person.label == 'hand_raised']
        if raised and self._leader not in raised:
            self._leader = raised[0]  # the nearest
        for person in message.people:
            if person.id == self._leader:
                goal = PoseStamped(header=message.header, pose=person.pose.pose)
                goal.pose.position.z = message.floor_pose.position.z
                self._goals.publish(goal)


if __name__ == '__main__':
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(FollowRaisedHand())
