"""Publishes a recording as a camera would, and exits at its end."""

from time import monotonic

import numpy as np
from sensor_msgs.msg import CameraInfo, Image

from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.nodes.base import BaseNode, run
from posture_descriptor.nodes.conversion import WRITER, image_message, info_message
from posture_descriptor.recordings import open_recording
from posture_descriptor.settings import PlayerSettings

SETTINGS = (PlayerSettings,)
SETTLING = 0.5  # seconds for subscribers to connect at the start, and to take the last frame
LONGEST_PAUSE = 1.0  # seconds; a longer gap in the stamps is cut


class PlayerNode(BaseNode):
    def __init__(self) -> None:
        super().__init__('player_node', *SETTINGS)
        self._images = self.publisher(Image, 'depth/image', 30)
        self._infos = self.publisher(CameraInfo, 'depth/camera_info')

    def configure(self) -> None:
        if not (path := self.settings(PlayerSettings).recording):
            raise InputError('set the parameter recording to what is to be played')
        self._recording = open_recording(path)

    def start(self) -> None:
        self._frames = iter(self._recording)
        self._frame = next(self._frames, None)
        self._due = monotonic() + 0.05
        self._timer = self.every(0.05, self._await_subscribers)

    def stop(self) -> None:
        self.destroy_timer(self._timer)

    def _await_subscribers(self) -> None:
        self._due = monotonic()
        topics = map(self.resolve_topic_name, self.settings(PlayerSettings).wait_for)
        if all(map(self.count_subscribers, topics)):
            self._step_after(SETTLING)

    def _step_after(self, seconds: float) -> None:
        # Late by a little, it catches up; held up for long, it does not then send a burst.
        self._due = max(self._due + seconds, monotonic() - 0.1)
        self.destroy_timer(self._timer)
        self._timer = self.every(max(self._due - monotonic(), 1e-4), self._step)

    def _step(self) -> None:
        if (frame := self._frame) is None:
            self.exit_code = 0
            return
        settings = self.settings(PlayerSettings)
        self._publish(frame)
        try:
            self._frame = next(self._frames, None)
        except InputError:
            self.exit_code = 1
            raise
        if self._frame is None and settings.loop:
            self._frames = iter(self._recording)
            self._frame = next(self._frames)
        gap = (self._frame.stamp_ns - frame.stamp_ns) / 1e9 if self._frame else 0.0
        pause = (min(gap, LONGEST_PAUSE) if gap > 0 else 1 / 30) / settings.speed
        self._step_after(pause if self._frame else SETTLING)

    def _publish(self, frame: Frame) -> None:
        header = WRITER.header(frame.stamp_ns, frame.frame_id)
        self._infos.publish(info_message(header, frame.camera))
        if frame.depth.dtype == np.uint16 and frame.unit in (None, 0.001):
            self._images.publish(image_message(header, frame.depth, '16UC1'))
        else:
            self._images.publish(image_message(header, frame.metres(), '32FC1'))


def main() -> int:
    return run(PlayerNode)
