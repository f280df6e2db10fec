"""Descriptors in; postures, events and incidents out."""

from dataclasses import replace
from time import monotonic
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.events.fall_detection import NO_DATA, SILENT_FOR
from posture_descriptor.events.incident_state import IncidentState
from posture_descriptor.geometry import IDENTITY
from posture_descriptor.msg import (
    Action,
    Coverage,
    DescriptorArray,
    IncidentArray,
    PostureArray,
    PostureEvent,
)
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import LATCHED, BaseNode, run
from posture_descriptor.nodes.conversion import WRITER
from posture_descriptor.nodes.robot_outputs import RobotOutputs
from posture_descriptor.outputs.incidents import is_news
from posture_descriptor.outputs.messages import read_coverage, read_description
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.topic_statistics import SILENT_AFTER, TopicStatistics
from posture_descriptor.postures.model import Model
from posture_descriptor.results import (
    INCIDENT_EVENTS,
    WATCHING,
    Event,
    FallDetection,
    Report,
    Scene,
)
from posture_descriptor.results import Coverage as CoverageResult
from posture_descriptor.settings import (
    ALARM_TYPES,
    ClassifySettings,
    ModelSettings,
    OutputSettings,
    StateSettings,
)
from posture_descriptor.storage.state_file import StateFile

SETTINGS = ModelSettings, ClassifySettings, StateSettings, OutputSettings
NOTHING_YET = Report(Scene(0, '', False, IDENTITY, 'assumed'), (), ())
EVENT_QOS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class ClassifierNode(BaseNode):
    def __init__(self) -> None:
        super().__init__('classifier_node', *SETTINGS)
        self._postures = self.publisher(PostureArray, 'postures', 30)
        self._label = self.publisher(String, 'posture_label', 30)
        self._events = self.publisher(PostureEvent, 'posture_events', EVENT_QOS)
        # Each publisher has its own history, so everyday events cannot push a fall out of this one.
        self._alarms = self.publisher(PostureEvent, 'posture_events', EVENT_QOS)
        self._actions = self.publisher(Action, 'actions', 30)
        self._incidents = self.publisher(IncidentArray, 'incidents', LATCHED)
        self._input = AdaptiveSubscription(self, [DescriptorArray], 'descriptors', self._classify)
        self._coverages = AdaptiveSubscription(self, [Coverage], f'{self._input.topic}/coverage')
        self._robot = RobotOutputs(self, f'{self._input.topic}/kinematics')
        self._statistics = TopicStatistics()
        self._sent: Report | None = None  # on `incidents`
        self._file: StateFile[IncidentState] | None = None
        self._classifier: Classifier | None = None
        self._coverage: CoverageResult | None = None
        self._waiting: list[CoverageResult] = []
        self._report: Report | None = None
        self._answered = 0.0
        self._fault = ''

    def configure(self) -> None:
        model = Model.load(self.settings(ModelSettings).model)
        settings, path = self.settings(ClassifySettings), self.state_path('incidents')
        file = StateFile[IncidentState](path) if path else None
        if self._classifier:
            self._classifier.configure(model, settings)
        else:
            saved = file.read(IncidentState.load) if file else None
            self._classifier = Classifier(model, settings, saved)
        self._file = file

    def start(self) -> None:
        self._statistics.resume()
        self._coverages.open(depth=8)
        self._robot.open(self.settings(OutputSettings))
        self._input.open(depth=100)

    def stop(self) -> None:
        self._input.close()
        self._coverages.close()
        self._robot.close()
        if self._file and self._classifier:
            self._file.flush(self._classifier.state)

    def paused(self) -> None:
        self._publish_incidents(FallDetection('no_data', 'classifier_node is not active'))

    def diagnose(self) -> dict[str, object]:
        if self._statistics.silence > SILENT_AFTER:
            cause = 'see its diagnostics' if self._input.publishers else 'start it'
            self.health.warn(f'nothing on {self._input.topic} from descriptor_node: {cause}')
        if self._file and self._file.problem:
            self.health.warn(self._file.problem)
        if self._report and monotonic() - self._answered < SILENT_FOR:
            found = self._report.fall_detection
        else:
            is_refusing = self._fault and self._statistics.silence < SILENT_FOR
            found = FallDetection('misconfigured', self._fault) if is_refusing else NO_DATA
        self._publish_incidents(found)
        if found not in (WATCHING, NO_DATA):
            self.health.warn(f'{found.status}: {found.advice}')
        return {'fall_detection': found.status, **self._statistics.values()}

    def _classify(self, message: Any) -> None:
        arrived = monotonic()
        self._statistics.arrive(stamp_ns_of(message))
        assert self._classifier
        try:
            description = read_description(message)
            coverage = self._coverage_at(description.scene.stamp_ns)
            report = self._classifier.classify(replace(description, coverage=coverage))
        except Exception as error:
            self._statistics.refused += 1
            self._fault = str(error)
            raise
        self._report, self._answered = report, arrived
        for event in report.events:
            self._publish_event(event, report)
        if is_news(report, self._sent):
            self._publish_incidents(report.fall_detection)
        if self._postures.get_subscription_count():
            self._postures.publish(WRITER.posture_array(report))
        if self._label.get_subscription_count():
            self._label.publish(String(data=report.nearest_label))
        self._robot.add(report)
        if self._file:
            self._file.keep(self._classifier.state)
        self._statistics.answer(arrived)

    def _coverage_at(self, stamp_ns: int) -> CoverageResult | None:
        """The latest, but none from a frame that still waits in the queue, as offline."""
        self._waiting += map(read_coverage, self._coverages.waiting())
        while self._waiting and not 0 < self._waiting[0].stamp_ns - stamp_ns < 5e9:
            self._coverage = self._waiting.pop(0)
        return self._coverage

    def _publish_event(self, event: Event, report: Report) -> None:
        publisher = self._alarms if event.type in INCIDENT_EVENTS else self._events
        publisher.publish(WRITER.posture_event(event, report.scene))
        if event.action:
            self._actions.publish(WRITER.action(event, event.action, report.scene))
        kind = '' if event.type == 'posture_changed' else f'{event.type}, '
        text = f'person {event.person_id}: {kind}{event.label}'
        # rclpy allows each line of code one severity.
        if event.type in ALARM_TYPES:
            self.get_logger().warning(text)
        else:
            self.get_logger().info(text)

    def _publish_incidents(self, found: FallDetection) -> None:
        """Also once a second, so that a reader can tell that we are alive."""
        saved = self._classifier.incidents if self._classifier else ()
        report = self._report or replace(NOTHING_YET, incidents=saved)
        if found != report.fall_detection:
            unseen = tuple(replace(item, in_sight=False) for item in report.incidents)
            report = replace(report, incidents=unseen, fall_detection=found)
        self._sent = report
        self._incidents.publish(WRITER.incident_array(report))


def main() -> int:
    return run(ClassifierNode)
