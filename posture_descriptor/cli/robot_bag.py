"""A robot's bag as the nodes would get it: with TF, and with further cameras."""

import argparse
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from posture_descriptor.cli.options import recording_from, settings_from
from posture_descriptor.depth.frame import BadFrame, Frame
from posture_descriptor.pipeline.describer import Mounting, OtherCamera
from posture_descriptor.pipeline.rig import (
    GONE_AFTER,
    CameraRig,
    TransformSource,
    of_the_moment,
    standing_in,
)
from posture_descriptor.settings import DescribeSettings, RobotSettings

LOG = logging.getLogger(__name__)


class _FurtherCamera:
    """Its last two frames, kept round the first camera's stamp."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        self._frames = (frame for frame in frames if not isinstance(frame, BadFrame))
        self.recent: deque[Frame] = deque(maxlen=2)

    def read_to(self, stamp_ns: int) -> bool:
        """Whether there is a frame at that stamp or later."""
        while not self.recent or self.recent[-1].stamp_ns < stamp_ns:
            if (frame := next(self._frames, None)) is None:
                return False
            self.recent.append(frame)
        return True


class RobotBag:
    def __init__(
        self, options: argparse.Namespace, path: str | Path, transforms: TransformSource
    ) -> None:
        robot = settings_from(options, RobotSettings)
        self._rig = CameraRig(
            transforms,
            robot,
            cache(lambda text: LOG.warning(f'Warning: {text}.')),  # each one once
            segmented=settings_from(options, DescribeSettings).segmented,
        )
        self._others = [
            _FurtherCamera(recording_from(options, path, further_topic=topic))
            for topic in robot.other_depth_topics
        ]

    def paced(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """The first camera's frames, and stand-ins for it while only the others go on."""
        last = None
        for frame in frames:
            yield from self._stand_ins(last, frame.stamp_ns) if last else ()
            yield (last := frame)
        yield from self._stand_ins(last, 2**63) if last else ()

    def place(self, frame: Frame) -> tuple[Mounting, tuple[OtherCamera, ...]]:
        others = []
        for number, camera in enumerate(self._others, 1):
            camera.read_to(frame.stamp_ns)
            if other := of_the_moment(camera.recent, frame.stamp_ns):
                others.append((number, other))
        return self._rig.mounting(frame), self._rig.placed(frame, others)

    def _stand_ins(self, last: Frame, until_ns: int) -> Iterator[Frame]:
        after_ns = last.stamp_ns + round(GONE_AFTER * 1e9)
        while after_ns < until_ns:
            stamps = [c.recent[-1].stamp_ns for c in self._others if c.read_to(after_ns)]
            if not stamps or min(stamps) >= until_ns:
                return
            yield standing_in(last, min(stamps))
            after_ns = min(stamps) + 1
