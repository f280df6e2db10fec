"""Where a robot's cameras are, from TF, be that live or in a bag."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Reversible
from dataclasses import replace
from typing import Protocol

import numpy as np

from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError, NotYetError
from posture_descriptor.floor.axes import AxesCheck
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.people.segmenter import floor_in
from posture_descriptor.pipeline.describer import Mounting, OtherCamera
from posture_descriptor.settings import RobotSettings

SAME_MOMENT_NS = 250_000_000  # a little over a frame of the slowest cameras
GONE_AFTER = 0.5  # seconds of silence, after which another camera sets the pace


class TransformSource(Protocol):
    def pose(self, target: str, source: str, stamp_ns: int) -> Pose | None:
        """Of `source` in `target`; None if that is not known at that stamp."""

    def links(self, target: str, source: str) -> bool:
        """At any stamp."""


class CameraRig:
    def __init__(
        self,
        transforms: TransformSource,
        settings: RobotSettings,
        warn: Callable[[str], None],
        *,
        segmented: bool,
    ) -> None:
        self._transforms, self._settings, self._warn = transforms, settings, warn
        self._checks: dict[str, AxesCheck] = defaultdict(
            lambda: AxesCheck(warn, None if segmented else floor_in)
        )

    def mounting(self, frame: Frame) -> Mounting:
        """Raises NotYetError if TF lacks something."""
        base, fixed = self._settings.base_frame, self._settings.fixed_frame
        in_fixed = self._lookup(fixed, frame, frame.stamp_ns) if fixed else IDENTITY
        in_base = self._lookup(base, frame, frame.stamp_ns) if base else IDENTITY
        check = self._checks[frame.frame_id]
        if base or fixed:
            check.update(frame, in_base if base else in_fixed, on_floor=bool(base))
        trusted = base and not check.contradicted
        floor = Floor.beneath(in_base @ check.correction) if trusted else None
        return Mounting(floor, fixed, in_fixed @ check.correction if fixed else IDENTITY)

    def placed(self, first: Frame, others: Iterable[tuple[int, Frame]]) -> tuple[OtherCamera, ...]:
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
                self._warn(f'camera {number + 1} is not used: {lack}')
            else:
                cameras.append(OtherCamera(number, frame, to_first @ pose @ check.correction))
        return tuple(cameras)

    def _lookup(self, target: str, frame: Frame, stamp_ns: int) -> Pose:
        if not frame.frame_id:
            raise InputError('the depth has no frame_id, so TF cannot place it')
        names = target.lstrip('/'), frame.frame_id.lstrip('/')  # ROS 1 wrote them with a slash
        if pose := self._transforms.pose(*names, max(0, stamp_ns)):
            return pose
        if self._transforms.links(*names):
            advice = 'at the stamp of the depth: they must share a clock'
        else:
            advice = 'at all: check the names, and that both are published'
        raise NotYetError(f'TF does not link {names[1]} to {names[0]} {advice}')


def of_the_moment(frames: Reversible[Frame], stamp_ns: int) -> Frame | None:
    frame = min(reversed(frames), key=lambda item: abs(item.stamp_ns - stamp_ns), default=None)
    return frame if frame and abs(frame.stamp_ns - stamp_ns) < SAME_MOMENT_NS else None


def standing_in(last: Frame, stamp_ns: int) -> Frame:
    """While the first camera is silent it counts as blind, and the others carry on."""
    return replace(last, depth=np.zeros(last.depth.shape, np.uint16), stamp_ns=stamp_ns)
