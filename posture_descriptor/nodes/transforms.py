"""Live TF."""

from typing import Any

from rclpy.time import Time

from posture_descriptor.clock import Clock
from posture_descriptor.geometry import Pose, read_pose
from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.internals import unwatch, waiting
from posture_descriptor.pipeline.rig import CameraRig
from posture_descriptor.settings import DescribeSettings, RobotSettings

MOST_WAITING = 1000  # messages on /tf


class Transforms:
    """Call `catch_up` with each frame before asking `rig` about it."""

    def __init__(self, node: BaseNode) -> None:
        from tf2_ros import Buffer, TransformException, TransformListener  # only when it is used

        self._unknown = TransformException
        self._node, self._buffer, self._clock = node, Buffer(), Clock()
        self._listener = TransformListener(self._buffer, node, qos=MOST_WAITING)
        # A robot sends hundreds of transforms a second, and each would wake the node.
        for subscription in self._listener.tf_sub, self._listener.tf_static_sub:
            unwatch(subscription, node.unwatched)
        self._static: dict[str, Any] = {}
        node.ticking.append(self._take)
        segmented = node.settings(DescribeSettings).segmented
        self.rig = CameraRig(
            self, node.settings(RobotSettings), node.health.warn, segmented=segmented
        )

    def close(self) -> None:
        self._node.ticking.remove(self._take)
        self._listener.unregister()

    def catch_up(self, stamp_ns: int) -> None:
        # TF refuses what is older than what it holds, as is all of a bag's second lap.
        if self._clock.tick(stamp_ns, lambda: True).kind == 'restart':
            self._buffer.clear()
            for transform in self._static.values():  # which newer releases clear too
                self._buffer.set_transform_static(transform, 'posture_descriptor')
        self._take()

    def pose(self, target: str, source: str, stamp_ns: int) -> Pose | None:
        try:
            found = self._buffer.lookup_transform(target, source, Time(nanoseconds=stamp_ns))
        except self._unknown:
            return None
        return read_pose(found.transform.translation, found.transform.rotation)

    def links(self, target: str, source: str) -> bool:
        return bool(self._buffer.can_transform(target, source, Time()))

    def _take(self) -> None:
        for message in waiting(self._listener.tf_static_sub):
            self._listener.static_callback(message)
            self._static |= {item.child_frame_id: item for item in message.transforms}
        for message in waiting(self._listener.tf_sub):
            self._listener.callback(message)
