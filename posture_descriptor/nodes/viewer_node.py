"""Depth and postures in, an overlay and RViz markers out."""

from collections import deque
from dataclasses import replace
from typing import Any

from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from posture_descriptor.depth import Frame
from posture_descriptor.drawing.markers import MarkerWriter
from posture_descriptor.drawing.overlay import overlay
from posture_descriptor.errors import InputError, NotYetError
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.msg import IncidentArray, PostureArray, TrackedPersonArray
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode, run
from posture_descriptor.nodes.conversion import WRITER, image_message, make
from posture_descriptor.nodes.depth_subscription import DepthSubscription
from posture_descriptor.nodes.transforms import Transforms
from posture_descriptor.outputs.messages import read_incidents, read_report, read_tracked
from posture_descriptor.pipeline.frame_queue import MOST_HELD
from posture_descriptor.results import Report, Scene, TrackedPerson
from posture_descriptor.settings import DescribeSettings, InputSettings, RobotSettings

SETTINGS = DescribeSettings, InputSettings, RobotSettings
MARKERS = MarkerWriter(make)


class ViewerNode(BaseNode):
    def __init__(self) -> None:
        super().__init__('viewer_node', *SETTINGS)
        self._overlay = self.publisher(Image, 'overlay', 5)
        self._markers = self.publisher(MarkerArray, 'markers', 5)
        self._depth = DepthSubscription(self, self._on_frame)
        self._postures = AdaptiveSubscription(self, [PostureArray], 'postures', self._on_postures)
        self._tracked = AdaptiveSubscription(
            self, [TrackedPersonArray], 'tracked_people', self._on_people
        )
        self._incidents = AdaptiveSubscription(
            self, [IncidentArray], 'incidents', self._on_incidents, latched=True
        )
        self._people: tuple[TrackedPerson, ...] = ()
        self._alarms: dict[str, Any] = {}
        self._reports: deque[Report] = deque(maxlen=MOST_HELD)
        self._transforms: Transforms | None = None

    def configure(self) -> None:
        self._camera = self._depth.given_camera(self.settings(InputSettings))

    def start(self) -> None:
        if self.settings(RobotSettings).fixed_frame:
            self._transforms = Transforms(self)
        for subscription in self._postures, self._tracked, self._incidents:
            subscription.open()
        self._depth.open(self.settings(InputSettings), self._camera)

    def stop(self) -> None:
        for part in (self._depth, self._postures, self._tracked, self._incidents, self._transforms):
            if part:
                part.close()
        self._transforms = None
        self._reports.clear()

    def diagnose(self) -> dict[str, object]:
        return self._depth.diagnose()

    def _on_postures(self, message: Any) -> None:
        report = replace(read_report(message), **self._alarms)
        if self._reports and self._reports[-1].scene.resets != report.scene.resets:
            self._reports.clear()
        self._reports.append(report)
        if self._markers.get_subscription_count():
            present = {posture.person.id for posture in report.postures}
            people = [person for person in self._people if person.id in present]
            self._markers.publish(MARKERS.marker_array(report, people))

    def _on_people(self, message: Any) -> None:
        self._people = read_tracked(message)

    def _on_incidents(self, message: Any) -> None:
        fall_detection, incidents = read_incidents(message)
        self._alarms = {'fall_detection': fall_detection, 'incidents': incidents}

    def _on_frame(self, frame: Frame) -> None:
        if self._transforms:  # also while nobody looks
            self._transforms.catch_up(frame.stamp_ns)
        if self._overlay.get_subscription_count() and (report := self._report_of(frame)):
            image = overlay(frame, report, to_camera=self._to_camera(frame, report.scene))
            header = WRITER.header(frame.stamp_ns, frame.frame_id)
            self._overlay.publish(image_message(header, image, 'rgb8'))

    def _report_of(self, frame: Frame) -> Report | None:
        """None for a frame that the other nodes have dropped."""
        for report in reversed(self._reports):
            if report.scene.stamp_ns == frame.stamp_ns:
                return report
        # A report that is further ahead is from before a bag looped.
        if self._reports and 0 < self._reports[-1].scene.stamp_ns - frame.stamp_ns < 10**9:
            return None
        raise NotYetError(f'nothing on {self._postures.topic}: start the other two nodes')

    def _to_camera(self, frame: Frame, scene: Scene) -> Pose:
        if not scene.fixed:
            return IDENTITY
        if not self._transforms or self.settings(RobotSettings).fixed_frame != scene.frame_id:
            raise InputError(f'postures are in {scene.frame_id}: set fixed_frame to that here too')
        return self._transforms.rig.mounting(frame).pose.inverse


def main() -> int:
    return run(ViewerNode)
