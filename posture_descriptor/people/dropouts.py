"""Fills a frame that lacks much of the last one's depth, as when a projector blinks."""

import numpy as np

from posture_descriptor.depth.frame import Cloud

POOR = 0.8  # share of the last frame's readings
RECENT = 0.25  # seconds


class DropoutFiller:
    def __init__(self) -> None:
        self._last: tuple[Cloud, int, float] | None = None

    def filled(self, cloud: Cloud, now: float) -> Cloud:
        readings = int(np.count_nonzero(cloud.valid))
        last, self._last = self._last, (cloud, readings, now)
        if last is None:
            return cloud
        earlier, had, then = last
        if readings >= POOR * had or now - then > RECENT or earlier.rays is not cloud.rays:
            return cloud
        return Cloud(cloud.filled(earlier.depth), cloud.rays, cloud.focal)
