"""Postures and events in; MQTT and the set-up page out."""

from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from rclpy.qos import DurabilityPolicy, QoSProfile

from posture_descriptor.clock import Clock
from posture_descriptor.errors import InputError
from posture_descriptor.home.bridge import Bridge
from posture_descriptor.home.journal import Journal
from posture_descriptor.home.removal import remove_device
from posture_descriptor.msg import IncidentArray, PostureArray, PostureEvent
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode, run
from posture_descriptor.nodes.internals import given_parameters
from posture_descriptor.outputs.messages import read_event, read_incidents, read_report
from posture_descriptor.results import WATCHING
from posture_descriptor.settings import (
    PASSWORD_VARIABLE,
    ConfigFileSettings,
    DescribeSettings,
    HomeSettings,
    InputSettings,
    KeepSettings,
    PageSettings,
    RobotSettings,
)

if TYPE_CHECKING:
    from posture_descriptor.nodes.page import PageHost

FIXED = HomeSettings, KeepSettings, PageSettings, ConfigFileSettings
SETTINGS = *FIXED, DescribeSettings, InputSettings, RobotSettings
PAST_EVENTS = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class MqttNode(BaseNode):
    def __init__(self) -> None:
        super().__init__('mqtt_node', *SETTINGS)
        if 'password' in given_parameters(self):
            raise InputError(
                f'the password cannot be a parameter: use password_file or {PASSWORD_VARIABLE}'
            )
        self._fixed = [self.settings(group) for group in FIXED]
        self._home, self._keep = self.settings(HomeSettings), self.settings(KeepSettings)
        self._postures = AdaptiveSubscription(self, [PostureArray], 'postures', self._on_postures)
        self._events = AdaptiveSubscription(self, [PostureEvent], 'posture_events', self._on_event)
        self._incidents = AdaptiveSubscription(
            self, [IncidentArray], 'incidents', self._on_incidents, latched=True
        )
        self._bridge: Bridge | None = None
        self._page: PageHost | None = None

    def configure(self) -> None:
        # Otherwise anyone on the ROS network could have the password sent to a broker of theirs.
        if [self.settings(group) for group in FIXED] != self._fixed:
            raise InputError('the MQTT settings are fixed at the start')
        if self._home.remove_device:
            self.get_logger().info(remove_device(self._home, self.get_namespace()))
            self.exit_code = 0

    def start(self) -> None:
        if self._home.remove_device:
            return
        self._bridge = Bridge(self._home, self.get_namespace(), self.get_logger())
        self._journal, self._stamps = Journal(self._bridge, self._keep), Clock()
        self._patient_until = monotonic() + self._home.unavailable_after
        self._postures.open()
        self._incidents.open()
        # One subscription hears any publisher, such as a bag; the other gets what we missed.
        self._events.open(PAST_EVENTS.depth)
        self._past_events = self.create_subscription(
            PostureEvent, 'posture_events', self._on_event, PAST_EVENTS
        )
        if config := self.settings(ConfigFileSettings).config_file:
            from posture_descriptor.nodes.page import PageHost

            self._page = PageHost(self, self._journal, Path(config).expanduser())

    def stop(self) -> None:
        if self._bridge is None:
            return
        self._postures.close()
        self._incidents.close()
        self._events.close()
        self.destroy_subscription(self._past_events)
        if self._page:
            self._page.close()
        self._journal.close()
        self._bridge.close()
        self._home, self._keep = self._bridge.settings, self._journal.settings  # the page's changes
        self._bridge = self._page = None

    def diagnose(self) -> dict[str, object]:
        if self._bridge is None:
            return {}
        found = self._bridge.fall_detection
        if found != WATCHING and monotonic() > self._patient_until:
            self.health.warn(f'{found.status}: {found.advice}')
        if self._bridge.problem:
            self.health.error(self._bridge.problem)
        self._journal.tick()
        page_problem = self._page.problem if self._page else ''
        for problem in filter(
            None, (self._bridge.disk_problem, self._journal.problem, page_problem)
        ):
            self.health.warn(problem)
        return {'fall_detection': found.status}

    def _on_postures(self, message: Any) -> None:
        if self._bridge:
            self._bridge.postures(report := read_report(message))
            now = self._stamps.tick(report.scene.stamp_ns).time
            report = replace(report, time=now, fall_detection=self._bridge.fall_detection)
            self._journal.report(report)
            if self._page:
                self._page.show(report)

    def _on_incidents(self, message: Any) -> None:
        if self._bridge:
            self._bridge.incidents(*read_incidents(message))

    def _on_event(self, message: Any) -> None:
        if self._bridge:
            self._bridge.event(read_event(message))


def main() -> int:
    return run(MqttNode)
