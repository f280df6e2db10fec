"""Descriptors in, postures and events out."""

from time import monotonic
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.msg import DescriptorArray, PostureArray, PostureEvent
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode, run
from posture_descriptor.nodes.conversion import WRITER
from posture_descriptor.outputs.messages import read_description
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.topic_statistics import SILENT_AFTER, TopicStatistics
from posture_descriptor.postures.model import Model
from posture_descriptor.settings import ClassifySettings, ModelSettings

SETTINGS = ModelSettings, ClassifySettings
ALARMS = 'fall', 'on_floor', 'recovered'
EVENT_QOS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class ClassifierNode(BaseNode):
    def __init__(self) -> None:
        super().__init__('classifier_node', *SETTINGS)
        self._postures = self.publisher(PostureArray, 'postures', 30)
        self._label = self.publisher(String, 'posture_label', 30)
        self._events = self.publisher(PostureEvent, 'posture_events', EVENT_QOS)
        # Each publisher has its own history, so everyday events cannot push a fall out of this one.
        self._alarms = self.publisher(PostureEvent, 'posture_events', EVENT_QOS)
        self._input = AdaptiveSubscription(self, [DescriptorArray], 'descriptors', self._classify)
        self._statistics = TopicStatistics()

    def configure(self) -> None:
        model = Model.load(self.settings(ModelSettings).model)
        self._classifier = Classifier(model, self.settings(ClassifySettings))

    def start(self) -> None:
        self._statistics.resume()
        self._input.open()

    def stop(self) -> None:
        self._input.close()
        # What happened during a pause is unknown, so nobody's past may be carried across it.
        self._classifier = Classifier(self._classifier.model, self.settings(ClassifySettings))

    def diagnose(self) -> dict[str, object]:
        if self._statistics.silence > SILENT_AFTER:
            cause = 'see its diagnostics' if self._input.publishers else 'start it'
            self.health.warn(f'nothing on {self._input.topic} from descriptor_node: {cause}')
        return self._statistics.values()

    def _classify(self, message: Any) -> None:
        arrived = monotonic()
        self._statistics.arrive(stamp_ns_of(message))
        try:
            report = self._classifier.classify(read_description(message))
        except Exception:
            self._statistics.refused += 1
            raise
        for event in report.events:
            publisher = self._alarms if event.type in ALARMS else self._events
            publisher.publish(WRITER.posture_event(event, report.scene))
            kind = '' if event.type == 'posture_changed' else f'{event.type}, '
            text = f'person {event.person_id}: {kind}{event.label}'
            # rclpy allows each line of code one severity.
            if event.type in ('fall', 'on_floor'):
                self.get_logger().warning(text)
            else:
                self.get_logger().info(text)
        if self._postures.get_subscription_count():
            self._postures.publish(WRITER.posture_array(report))
        if self._label.get_subscription_count():
            self._label.publish(String(data=report.nearest_label))
        self._statistics.answer(arrived)


def main() -> int:
    return run(ClassifierNode)
