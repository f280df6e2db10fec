"""Camera poses from TF. Imported only when a frame or a further camera is set."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from rclpy.time import Time
from tf2_ros import Buffer, TransformException, TransformListener

from posture_descriptor.clock import Clock
from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.floor.axes import AxesCheck
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.internals import unwatch, waiting
from posture_descriptor.outputs.messages import read_pose
from posture_descriptor.people.segmenter import floor_in
from posture_descriptor.pipeline.describer import Mounting, OtherCamera
from posture_descriptor.pipeline.frame_queue import NotYetError
from posture_descriptor.settings import DescribeSettings, RobotSettings

MOST_WAITING = 1000  # messages on /tf


class Transforms:
    def __init__(self, node: BaseNode) -> None:
        self._node, self._settings = node, node.settings(RobotSettings)
        self._buffer = Buffer()
        self._listener = TransformListener(self._buffer, node, qos=MOST_WAITING)
        # A robot sends hundreds of transforms a second, and each would wake the node.
        for subscription in self._listener.tf_sub, self._listener.tf_static_sub:
            unwatch(subscription, node.unwatched)
        self._static: dict[str, Any] = {}
        node.ticking.append(self._catch_up)
        search = None if node.settings(DescribeSettings).segmented else floor_in
        self._checks: dict[str, AxesCheck] = defaultdict(
            lambda: AxesCheck(node.health.warn, search)
        )
        self._clock = Clock()

    def close(self) -> None:
        self._node.ticking.remove(self._catch_up)
        self._listener.unregister()

    def mounting(self, frame: Frame) -> Mounting:
        self.follow_clock(frame.stamp_ns)
        self._catch_up()
        base, fixed = self._settings.base_frame, self._settings.fixed_frame
        in_fixed = self._lookup(fixed, frame) if fixed else IDENTITY
        in_base = self._lookup(base, frame) if base else IDENTITY
        check = self._checks[frame.frame_id]
        if base or fixed:
            check.update(frame, in_base if base else in_fixed, on_floor=bool(base))
        trusted = base and not check.contradicted
        floor = Floor.beneath(in_base @ check.correction) if trusted else None
        return Mounting(floor, fixed, in_fixed @ check.correction if fixed else IDENTITY)

    def placed(self, first: Frame, others: Sequence[tuple[int, Frame]]) -> tuple[OtherCamera, ...]:
        """The further cameras whose poses are known. The rest must not hold up the first."""
        upright = self._settings.base_frame or self._settings.fixed_frame
        to_first = self._checks[first.frame_id].correction.inverse
        cameras = []
        for number, frame in others:
            check, stamp_ns = self._checks[frame.frame_id], min(frame.stamp_ns, first.stamp_ns)
            try:
                pose = self._lookup(first.frame_id, frame, stamp_ns)
                if upright:
                    check.update(frame, self._lookup(upright, frame, stamp_ns), on_floor=False)
            except NotYetError as lack:
                self._node.health.warn(f'camera {number + 1} is not used: {lack}')
            else:
                cameras.append(OtherCamera(number, frame, to_first @ pose @ check.correction))
        return tuple(cameras)

    def follow_clock(self, stamp_ns: int) -> None:
        """TF refuses what is older than what it holds, as is all of a bag's second lap."""
        if self._clock.tick(stamp_ns, lambda: True).kind == 'restart':
            self._buffer.clear()
            for transform in self._static.values():  # which newer releases clear too
                self._buffer.set_transform_static(transform, 'posture_descriptor')

    def _catch_up(self) -> None:
        for message in waiting(self._listener.tf_static_sub):
            self._listener.static_callback(message)
            self._static |= {item.child_frame_id: item for item in message.transforms}
        for message in waiting(self._listener.tf_sub):
            self._listener.callback(message)

    def _lookup(self, target: str, frame: Frame, stamp_ns: int | None = None) -> Pose:
        if not frame.frame_id:
            raise InputError('the depth has no frame_id, so TF cannot place it')
        time = Time(nanoseconds=max(0, frame.stamp_ns if stamp_ns is None else stamp_ns))
        names = target.lstrip('/'), frame.frame_id.lstrip('/')  # ROS 1 wrote them with a slash
        try:
            transform = self._buffer.lookup_transform(*names, time).transform
        except TransformException as error:
            if self._buffer.can_transform(*names, Time()):
                advice = 'at the stamp of the depth: they must share a clock'
            else:
                advice = 'at all: check the names, and that both are published'
            raise NotYetError(f'TF does not link {names[1]} to {names[0]} {advice}') from error
        return read_pose(transform.translation, transform.rotation)
