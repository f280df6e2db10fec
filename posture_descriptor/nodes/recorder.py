"""Collects one person's descriptors from the running nodes, for the record command."""

import logging
from collections.abc import Iterator
from time import monotonic
from typing import Any

import rclpy
from rclpy.exceptions import InvalidTopicNameException
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.msg import DescriptorArray
from posture_descriptor.outputs.messages import OURS, read_description
from posture_descriptor.results import Description

LOG = logging.getLogger(__name__)
AWAITED_FOR = 4.0  # seconds
APART_NS = 90_000_000  # closer frames are too alike to teach anything
FEWEST = 5


def record(
    topic: str, label: str, countdown: int, seconds: float, grid: Grid | None
) -> list[Array]:
    """The occupancies, which must be on `grid` if that is given."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        listener = _Listener(topic)
        live = listener.first().grid
        if grid not in (None, live):
            raise InputError(f'the file has grid {grid} but {topic} has {live}: give another --out')
        LOG.info('Get into the posture %s. Then turn slowly, and vary it a little.', label)
        for left in range(countdown, 0, -1):
            LOG.info('%d', left)
            list(listener.during(1))
        LOG.info('Recording for %g seconds', seconds)
        return _nearest_person(listener.during(seconds), live)
    finally:
        rclpy.shutdown()


class _Listener:
    def __init__(self, topic: str) -> None:
        self._node = rclpy.create_node('posture_recorder')
        self._messages: list[Any] = []
        try:
            self._subscription = self._node.create_subscription(
                DescriptorArray, topic, self._messages.append, qos_profile_sensor_data
            )
        except InvalidTopicNameException as error:
            raise InputError(f'{topic!r} is no topic name') from error

    def first(self) -> Description:
        for description in self.during(AWAITED_FOR):
            return description
        topic = self._subscription.topic_name
        others = [
            name
            for name, types in self._node.get_topic_names_and_types()
            if OURS + 'DescriptorArray' in types and name != topic
        ]
        advice = f'give --topic {" or ".join(others)}' if others else 'start the camera and nodes'
        raise InputError(f'nothing arrives on {topic}: {advice}')

    def during(self, seconds: float) -> Iterator[Description]:
        end = monotonic() + seconds
        while monotonic() < end:
            rclpy.spin_once(self._node, timeout_sec=0.05)
            if self._messages:
                yield read_description(self._messages.pop())


def _nearest_person(descriptions: Iterator[Description], grid: Grid) -> list[Array]:
    """Whoever is nearest at the start is followed: a passer-by must not get their label."""
    cells: list[Array] = []
    chosen, bystanders, stamp_ns = None, set(), -APART_NS
    for description in descriptions:
        resets = description.scene.resets
        present = {(resets, item.person.id): item for item in description.descriptors}
        # A new id may be the same person, lost for a moment.
        if chosen not in present:
            chosen = next((key for key in present if key not in bystanders), None)
        bystanders |= {key for key in present if key != chosen}
        due = abs(description.scene.stamp_ns - stamp_ns) >= APART_NS
        if chosen and due and present[chosen].person.seen and description.grid == grid:
            cells.append(present[chosen].occupancy)
            stamp_ns = description.scene.stamp_ns
    if len(cells) < FEWEST:
        raise InputError(f'a person was seen in only {len(cells)} frames, so nothing is saved')
    return cells
