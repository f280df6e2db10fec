"""What the set-up page and the clips need from ROS: the depth, and a way to set the zones."""

from collections.abc import Mapping
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from rcl_interfaces.srv import SetParametersAtomically
from rclpy.parameter import Parameter

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.home.clips import Shot
from posture_descriptor.home.journal import Journal
from posture_descriptor.msg import Coverage
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.depth_subscription import DepthSubscription
from posture_descriptor.nodes.transforms import Transforms
from posture_descriptor.outputs.messages import read_coverage
from posture_descriptor.results import Report
from posture_descriptor.settings import InputSettings, PageSettings, RobotSettings
from posture_descriptor.web.server import Page
from posture_descriptor.web.setup import Setup


class PageHost:
    def __init__(self, node: BaseNode, journal: Journal, config: Path) -> None:
        self.problem = ''
        self._node, self._journal = node, journal
        self._depth = DepthSubscription(node, self._on_frame)
        self._coverage = AdaptiveSubscription(node, [Coverage], 'descriptors/coverage')
        self._classifier = node.create_client(
            SetParametersAtomically, 'classifier_node/set_parameters_atomically'
        )
        self._new_zones: SimpleQueue[Mapping[str, Any]] = SimpleQueue()
        self._latest: tuple[Frame, Pose] | None = None
        self._free_space: Array | None = None
        self._page: Page | None = None
        self._transforms = Transforms(node) if node.settings(RobotSettings).fixed_frame else None
        node.ticking.append(self._send_zones)
        try:
            inputs = node.settings(InputSettings)
            self._coverage.open(depth=1)
            self._depth.open(inputs, self._depth.given_camera(inputs))
            if (settings := node.settings(PageSettings)).page:
                given = vars(journal.bridge.settings) | vars(journal.settings)
                self._page = Page(Setup(journal, config, self._new_zones.put, given), settings)
                print(f'Open {self._page.url}', flush=True)  # the log would go out on /rosout
        except InputError as error:  # the alarms do not depend on any of this
            self.problem = str(error)

    def close(self) -> None:
        self._node.ticking.remove(self._send_zones)
        self._node.destroy_client(self._classifier)
        for part in (self._page, self._depth, self._coverage, self._transforms):
            if part:
                part.close()

    def show(self, report: Report) -> None:
        """On the newest frame, which is its own or the next."""
        for message in self._coverage.waiting():
            self._free_space = read_coverage(message).free_space
        if self._latest:
            frame, to_camera = self._latest
            self._journal.show(Shot(frame, report, {}, self._free_space, to_camera))

    def _on_frame(self, frame: Frame) -> None:
        tf = self._transforms
        if tf:
            tf.catch_up(frame.stamp_ns)
        self._latest = frame, tf.rig.mounting(frame).pose.inverse if tf else IDENTITY

    def _send_zones(self) -> None:
        while self._classifier.service_is_ready() and not self._new_zones.empty():
            values = self._new_zones.get().items()
            parameters = [Parameter(k, value=[*v] or ['']).to_parameter_msg() for k, v in values]
            self._classifier.call_async(SetParametersAtomically.Request(parameters=parameters))
