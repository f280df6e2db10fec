"""Lets a frame through to be measured only if it holds news, and at least ten times a second."""

from collections.abc import Mapping

import numpy as np

from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.background import is_noticeable
from posture_descriptor.people.thresholds import MEASURED_EVERY

TWO_PIXELS = np.ones((2, 2), np.uint8)  # outlines flicker by one


def is_due(measured_at: float, now: float, period: float) -> bool:
    """Whether the next frame, which is `period` away, would come too late."""
    return now + period - measured_at > MEASURED_EVERY


class MotionGate:
    def __init__(self) -> None:
        self._measured_at = -np.inf
        self._clouds: Mapping[int, Cloud] = {}

    def passes(self, clouds: Mapping[int, Cloud], now: float, period: float) -> bool:
        """`clouds` are by camera."""
        if (
            is_due(self._measured_at, now, period)
            or clouds.keys() != self._clouds.keys()
            or any(_has_changed(self._clouds[key], cloud) for key, cloud in clouds.items())
        ):
            self._measured_at, self._clouds = now, clouds
            return True
        return False


def _has_changed(before: Cloud, cloud: Cloud) -> bool:
    if before.rays is not cloud.rays or before.is_blind != cloud.is_blind:
        return True
    changed = before.differs_from(cloud.depth) & cloud.valid
    return is_noticeable(cloud, changed, TWO_PIXELS)
