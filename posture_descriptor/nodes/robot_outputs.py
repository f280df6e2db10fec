"""What a robot needs of each person. Nothing is worked out unless somebody listens."""

from collections import deque
from typing import Any

from geometry_msgs.msg import PoseArray

from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.msg import TrackedPersonArray
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.conversion import make, optional_type
from posture_descriptor.nodes.ros4hri import Postures
from posture_descriptor.outputs.messages import read_tracked
from posture_descriptor.outputs.standard import StandardWriter
from posture_descriptor.results import Report, with_labels
from posture_descriptor.settings import OutputSettings

WRITER = StandardWriter(make)
KEPT = 120  # frames, as one topic may run ahead of the other


class RobotOutputs:
    """Joins descriptor_node's kinematics, which need the points, with the labels of that frame."""

    def __init__(self, node: BaseNode, topic: str) -> None:
        self._node = node
        self._input = AdaptiveSubscription(node, [TrackedPersonArray], topic, self._on_people)
        self._writers = {
            node.publisher(TrackedPersonArray, 'tracked_people', 30): WRITER.tracked_people,
            node.publisher(PoseArray, 'people_poses', 30): WRITER.poses,
        }
        if kind := optional_type('vision_msgs/msg/Detection3DArray'):
            self._writers[node.publisher(kind, 'detections', 30)] = WRITER.detections
        self._reports: deque[Report] = deque(maxlen=KEPT)
        self._messages: deque[Any] = deque(maxlen=KEPT)
        self._settings = OutputSettings()
        self._broadcaster: Any = None
        self._hri: Postures | None = None
        self._prefix = f'{node.get_namespace()}/'.lstrip('/')

    def open(self, settings: OutputSettings) -> None:
        self._settings = settings
        self._hri = Postures.if_installed(self._node) if settings.ros4hri else None
        if (settings.publish_tf or self._hri) and not self._broadcaster:
            try:
                from tf2_ros import TransformBroadcaster

                self._broadcaster = TransformBroadcaster(self._node)
            except ImportError as error:
                self._node.health.warn(f'no TF frames are published: {error}')
        self._node.ticking.append(self._follow_demand)
        self._follow_demand()

    def close(self) -> None:
        if self._follow_demand in self._node.ticking:
            self._node.ticking.remove(self._follow_demand)
        self._input.close()
        if self._hri:
            self._hri.close()

    def add(self, report: Report) -> None:
        if self._input.is_open:
            self._reports.append(report)
            self._join()

    def _follow_demand(self) -> None:
        is_read = any(publisher.get_subscription_count() for publisher in self._writers)
        if not (is_read or self._settings.publish_tf or self._hri):
            self._input.close()
        elif not self._input.is_open:
            self._input.open(KEPT)

    def _on_people(self, message: Any) -> None:
        self._messages.append(message)
        self._join()

    def _join(self) -> None:
        """Each side comes in order, so whatever is before a pair has lost its partner."""
        stamps = [stamp_ns_of(message) for message in self._messages]
        for count, report in enumerate(self._reports):
            if report.scene.stamp_ns in stamps:
                for _ in range(stamps.index(report.scene.stamp_ns)):
                    self._messages.popleft()
                for _ in range(count + 1):
                    self._reports.popleft()
                self._publish(self._messages.popleft(), report)
                return

    def _publish(self, message: Any, report: Report) -> None:
        people, scene = with_labels(read_tracked(message), report), report.scene
        for publisher, write in self._writers.items():
            if publisher.get_subscription_count():
                publisher.publish(write(people, scene))
        frames = WRITER.frames(people, scene, self._prefix) if self._settings.publish_tf else []
        if self._hri:
            self._hri.publish(people, message.header)
            frames += WRITER.body_frames(people, scene)
        if frames and self._broadcaster:
            self._broadcaster.sendTransform(frames)
