"""The further cameras, whose latest frames join those of the first."""

from collections import deque
from collections.abc import Callable
from functools import partial

from posture_descriptor.depth import Frame
from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.depth_subscription import DepthSubscription
from posture_descriptor.pipeline.rig import GONE_AFTER, of_the_moment
from posture_descriptor.settings import InputSettings

KEPT = 16  # frames of each


class OtherCameras:
    """`on_beat` gets each stamp of the first of them that is alive."""

    def __init__(self, node: BaseNode, on_beat: Callable[[int], None]) -> None:
        self._node, self._on_beat = node, on_beat
        self._known: dict[str, DepthSubscription] = {}  # kept, as camera_info may come only once
        self._frames: dict[str, deque[Frame]] = {}

    def open(self, topics: tuple[str, ...], settings: InputSettings) -> None:
        for topic in topics:
            if topic not in self._known:
                receive = partial(self._receive, topic)
                self._known[topic] = DepthSubscription(self._node, receive, topic, info_topic='')
            self._frames[topic] = deque(maxlen=KEPT)
            self._known[topic].open(settings)

    def close(self) -> None:
        for topic in self._frames:
            self._known[topic].close()
        self._frames = {}

    def near(self, stamp_ns: int) -> list[tuple[int, Frame]]:
        """Each camera's number, from 1, and its frame of about that moment."""
        found = []
        for number, (topic, frames) in enumerate(self._frames.items(), 1):
            if frame := of_the_moment(frames, stamp_ns):
                found.append((number, frame))
            elif self._is_alive(topic) and all(abs(f.stamp_ns - stamp_ns) > 1e9 for f in frames):
                self._node.health.warn(f'{topic} is not used: it is on another clock')
        return found

    def diagnose(self) -> dict[str, object]:
        return {
            f'camera_{number}_{key}': value
            for number, topic in enumerate(self._frames, 2)
            for key, value in self._known[topic].diagnose().items()
        }

    def _is_alive(self, topic: str) -> bool:
        return bool(self._frames[topic]) and self._known[topic].statistics.silence < GONE_AFTER

    def _receive(self, topic: str, frame: Frame) -> None:
        self._frames[topic].append(frame)
        if topic == next(filter(self._is_alive, self._frames), topic):
            self._on_beat(frame.stamp_ns)
