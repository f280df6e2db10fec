"""Depth in, descriptors out."""

from dataclasses import replace
from time import time

from rclpy.exceptions import InvalidTopicNameException
from rclpy.validate_topic_name import validate_topic_name
from sensor_msgs.msg import PointCloud2

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.events.fall_detection import BLIND, FLOOR_UNKNOWN
from posture_descriptor.msg import Coverage, DescriptorArray, TrackedPersonArray
from posture_descriptor.nodes.base import BaseNode, run
from posture_descriptor.nodes.conversion import WRITER
from posture_descriptor.nodes.depth_subscription import DepthSubscription
from posture_descriptor.nodes.masks import Masks
from posture_descriptor.nodes.other_cameras import OtherCameras
from posture_descriptor.nodes.ros4hri import Crops
from posture_descriptor.nodes.transforms import Transforms
from posture_descriptor.pipeline.describer import UNMOUNTED, Describer
from posture_descriptor.pipeline.kinematics import Kinematics
from posture_descriptor.pipeline.rig import GONE_AFTER, standing_in
from posture_descriptor.pipeline.room_state import SAVE_EVERY, RoomState
from posture_descriptor.postures.model import Model
from posture_descriptor.results import Description
from posture_descriptor.settings import (
    DescribeSettings,
    GridSettings,
    InputSettings,
    ModelSettings,
    OutputSettings,
    RobotSettings,
    StateSettings,
)
from posture_descriptor.storage.state_file import StateFile

SETTINGS = (
    ModelSettings,
    GridSettings,
    DescribeSettings,
    InputSettings,
    RobotSettings,
    StateSettings,
    OutputSettings,
)


class DescriptorNode(BaseNode):
    def __init__(self) -> None:
        super().__init__('descriptor_node', *SETTINGS)
        self._output = self.publisher(DescriptorArray, 'descriptors', 30)
        self._coverage = self.publisher(Coverage, f'{self._output.topic_name}/coverage', 8)
        topic = f'{self._output.topic_name}/kinematics'
        self._tracked = self.publisher(TrackedPersonArray, topic, 30)
        self._kinematics = Kinematics()
        self._crops: Crops | None = None
        self._points = self.publisher(PointCloud2, 'people_points', 2)
        self._depth = DepthSubscription(self, self._on_frame)
        self._others = OtherCameras(self, self._stand_in)
        self._masks = Masks(self)
        self._transforms: Transforms | None = None
        self._frame: Frame | None = None
        self._last: Description | None = None
        self._file: StateFile[RoomState] | None = None
        self._state: RoomState | None = None

    def configure(self) -> None:
        camera = self._depth.given_camera(self.settings(InputSettings))
        grid = Model.load(self.settings(ModelSettings).model).grid
        for topic in self.settings(RobotSettings).other_depth_topics:
            try:
                validate_topic_name(topic)
            except InvalidTopicNameException as error:
                raise InputError(f'other_depth_topics: {topic!r} is no topic name') from error
        self._grid = grid.overridden(self.settings(GridSettings))
        self._camera = camera

    def start(self) -> None:
        inputs, robot = self.settings(InputSettings), self.settings(RobotSettings)
        if robot.base_frame or robot.fixed_frame or robot.other_depth_topics:
            self._transforms = Transforms(self)
        path = self.state_path('room')
        self._file = StateFile(path, SAVE_EVERY) if path else None
        saved = self._state or (self._file.read(RoomState.load) if self._file else None)
        self._describer = Describer(self._grid, self.settings(DescribeSettings), saved)
        # Counted from the clock, so that it also rises when this process is restarted.
        self._resets = max(int(time()), self._last.scene.resets + 1 if self._last else 0)
        self._crops = Crops.if_installed(self) if self.settings(OutputSettings).ros4hri else None
        if robot.use_mask:
            self._masks.subscription.open()
        self._others.open(robot.other_depth_topics, inputs)
        self._depth.open(inputs, self._camera)

    def stop(self) -> None:
        for part in (self._depth, self._others, self._masks.subscription):
            part.close()
        if self._crops:
            self._crops.close()
        if self._transforms:
            self._transforms.close()
            self._transforms = None
        if self._last:
            self._state = self._describer.state()
        if self._file:
            self._file.flush(lambda: self._state)

    def diagnose(self) -> dict[str, object]:
        values = self._depth.diagnose() | self._others.diagnose()
        if self._file and self._file.problem:
            self.health.warn(self._file.problem)
        if self._last:
            scene = self._last.scene
            if not scene.seeing:
                self.health.warn(BLIND.advice)
            elif scene.floor_source == 'assumed' and not self.settings(DescribeSettings).segmented:
                self.health.warn(FLOOR_UNKNOWN.advice)
            values |= {'floor': scene.floor_source, 'people': len(self._last.descriptors)}
            for warning in self._last.warnings:
                self.health.warn(warning)
            values['camera_height'] = round(float(self._last.camera_pose.position[2]), 2)
        return values

    def _on_frame(self, frame: Frame) -> None:
        if not self.settings(RobotSettings).use_mask:
            self._answer(frame)
        elif (mask := self._masks.at(frame.stamp_ns)) is not None:
            self._answer(frame, mask)

    def _stand_in(self, stamp_ns: int) -> None:
        gone = self._depth.statistics.silence > GONE_AFTER
        if self._frame and gone:
            blank = standing_in(self._frame, stamp_ns)
            self._answer(blank, blank.depth if self.settings(RobotSettings).use_mask else None)

    def _answer(self, frame: Frame, mask: Array | None = None) -> None:
        tf = self._transforms
        if tf:
            tf.catch_up(frame.stamp_ns)
        mounting = tf.rig.mounting(frame) if tf else UNMOUNTED
        others = tf.rig.placed(frame, self._others.near(frame.stamp_ns)) if tf else ()
        description = self._describer.describe(frame, mounting, others, mask)
        if description.late:
            self._depth.statistics.dropped += 1
            return
        if description.coverage and (
            not self._last or description.coverage is not self._last.coverage
        ):
            self._coverage.publish(WRITER.coverage(description.coverage))
        scene = replace(description.scene, resets=self._resets + description.scene.resets)
        self._frame, self._last = frame, replace(description, scene=scene)
        message = WRITER.descriptor_array(self._last)
        self._output.publish(message)
        if self._tracked.get_subscription_count():
            self._tracked.publish(WRITER.tracked_people(self._kinematics.update(self._last), scene))
        if self._crops:
            self._crops.publish(frame, description)
        if self._points.get_subscription_count():
            from posture_descriptor.nodes.clouds import people_cloud

            cloud = people_cloud(message.header, description.points, scene.floor_pose)
            self._points.publish(cloud)
        if self._file:
            self._file.keep(self._describer.state)


def main() -> int:
    return run(DescriptorNode)
