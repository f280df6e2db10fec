"""Depth frames from whatever a camera publishes."""

import os
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

from sensor_msgs.msg import CompressedImage, Image, PointCloud2

from posture_descriptor.depth import Camera, Frame
from posture_descriptor.depth.camera_info import camera_from_yaml, is_rectified, raw_topic
from posture_descriptor.depth.clouds import Projector, points_of
from posture_descriptor.depth.compressed import decode_depth
from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.errors import InputError, NotYetError
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription, type_name
from posture_descriptor.nodes.base import TICK, BaseNode
from posture_descriptor.nodes.calibration import Calibration
from posture_descriptor.pipeline.frame_queue import FrameQueue
from posture_descriptor.pipeline.topic_statistics import SILENT_AFTER, TopicStatistics
from posture_descriptor.settings import InputSettings

TYPES = (Image, CompressedImage, PointCloud2)
OUR_OUTPUTS = '/people_points', '/overlay'
RETRY, LONGEST_TURN = 0.008, 0.05  # seconds; after a turn, other callbacks get theirs


class DepthSubscription:
    """Calls `on_frame` with each frame, in order. That may raise NotYetError to get it again.

    Make it once, then `open` it in the node's `start`, `close` it in `stop`, and return
    `diagnose()` from the node's own.
    """

    def __init__(
        self,
        node: BaseNode,
        on_frame: Callable[[Frame], None],
        topic: str = 'depth/image',
        info_topic: str = 'depth/camera_info',
    ) -> None:
        self.topic: str = node.resolve_topic_name(topic)
        self.statistics = TopicStatistics()
        self._node, self._on_frame = node, on_frame
        likeliest = Image if raw_topic(self.topic) == self.topic else CompressedImage
        self._depth = AdaptiveSubscription(node, [likeliest, *TYPES], topic, self._receive)
        self._calibration = Calibration(node, self.topic, info_topic)
        self._projector = Projector()
        self._queue = FrameQueue(1)
        self._retry: Any = None
        self._unit: float | None = None

    def given_camera(self, settings: InputSettings) -> Camera | None:
        path, rectified = settings.camera_info_file, is_rectified(self.topic, settings.intrinsics)
        return camera_from_yaml(Path(path).expanduser(), rectified) if path else None

    def open(self, settings: InputSettings, camera: Camera | None = None) -> None:
        """`camera` stands in for camera_info: see `given_camera`."""
        self._queue = FrameQueue(settings.queue_size)
        self._unit = settings.depth_unit or None
        self.statistics.resume()
        self._calibration.open(settings.intrinsics, camera)
        self._depth.open(depth=settings.queue_size + 12)

    def close(self) -> None:
        self._depth.close()
        self._calibration.close()
        self._cancel_retry()

    def diagnose(self) -> dict[str, object]:
        if self.statistics.silence > SILENT_AFTER:
            if self._depth.publishers and monotonic() < self._depth.published_since + SILENT_AFTER:
                self._node.health.warn(f'waiting for the first frame on {self.topic}')
            else:
                self._node.health.error(self._why_silent())
        if self.statistics.is_falling_behind():
            self._node.health.warn(f'frames of {self.topic} are being dropped or lost')
        reliability = 'reliable' if self._depth.reliable else 'best effort'
        return {'topic': self.topic, 'reliability': reliability, **self.statistics.values()}

    def _receive(self, message: Any) -> None:
        self._enqueue(message)
        self._work()

    def _enqueue(self, message: Any) -> None:
        self.statistics.arrive(stamp_ns_of(message))
        self._queue.add(message)

    def _work(self) -> None:
        self._cancel_retry()
        queue, end = self._queue, monotonic() + LONGEST_TURN
        while monotonic() < end:
            for message in self._depth.waiting():
                self._enqueue(message)
            self.statistics.dropped += queue.shed()
            if not queue.items or not self._try_first():
                break
        if queue.items:
            self._retry = self._node.every(TICK if queue.stuck else RETRY, self._work)

    def _try_first(self) -> bool:
        item = self._queue.items[0]
        try:
            item.frame = item.frame or self._decode(item.message)
            self._on_frame(item.frame)
            self.statistics.answer(item.arrived)
        except NotYetError as lack:
            self.statistics.refused += (in_vain := self._queue.hold())
            if in_vain or self._queue.stuck:
                self._node.health.error(str(lack))
            return False
        except InputError as error:
            self.statistics.refused += 1
            self._node.health.error(f'{self.topic}: {error}')
        except Exception as error:
            self.statistics.refused += 1
            self._node.report(error)
        self._queue.finish()
        return True

    def _cancel_retry(self) -> None:
        if self._retry:
            self._node.destroy_timer(self._retry)
            self._retry = None

    def _decode(self, message: Any) -> Frame:
        if isinstance(message, PointCloud2):
            (depth, camera), unit = self._projector.image_of(points_of(message)), None
        else:
            depth, unit = decode_depth(message, self.topic), self._unit
            camera = self._calibration.camera(depth.shape[1], depth.shape[0])
        return Frame(depth, camera, stamp_ns_of(message), message.header.frame_id, unit)

    def _why_silent(self) -> str:
        if self._depth.publishers:
            return (
                f'{self.topic} has a publisher but no frames arrive: check the camera; across '
                'containers or users, check that they share /dev/shm'
            )
        kinds = set(map(type_name, TYPES))
        topics = [
            name
            for name, types in self._node.get_topic_names_and_types()
            if kinds.intersection(types) and self._node.count_publishers(name)
            if name != self.topic and not name.endswith(OUR_OUTPUTS)
        ]
        topics.sort(key=lambda name: ('depth' not in name, name))
        advice = 'start the camera, and check ROS_DOMAIN_ID'
        if os.environ.get('ROS_LOCALHOST_ONLY') == '1':  # on Humble, others are then not found
            advice = 'start the camera with ROS_LOCALHOST_ONLY=1 too, and check ROS_DOMAIN_ID'
        if topics:
            advice = f'set depth_topic, perhaps to one of {", ".join(topics[:8])}'
        return f'waiting for depth on {self.topic}, which nobody publishes: {advice}'
