"""Checks a height and pitch that the user typed against the floor in the depth."""

from collections.abc import Callable
from math import asin, degrees

import numpy as np

from posture_descriptor.depth import Frame
from posture_descriptor.floor.plane import Floor

LOOK_EVERY_NS, LOOKS = 2 * 10**9, 5
AHEAD, TOLERATED = 3.0, 0.1  # metres; with a larger error, the floor may be taken for a bed


class GivenFloor:
    def __init__(self, floor: Floor, floor_in: Callable[[Frame], Floor | None]) -> None:
        self._floor_in = floor_in
        self.floor = floor
        self._warnings: tuple[str, ...] = ()
        self._looks_left = LOOKS
        self._looked_ns: int | None = None

    def check(self, frame: Frame) -> tuple[str, ...]:
        due = self._looked_ns is None or abs(frame.stamp_ns - self._looked_ns) >= LOOK_EVERY_NS
        if not (due and self._looks_left):
            return self._warnings
        self._looked_ns, self._looks_left = frame.stamp_ns, self._looks_left - 1
        if seen := self._floor_in(frame):
            self._looks_left = 0
            place = seen.camera_pose.inverse.apply(np.array([AHEAD, 0, 0]))
            if (error := abs(self.floor.up @ place + self.floor.height)) > TOLERATED:
                self._warnings = (
                    f'what looks like the floor is {error:.2f} m from the given one, so falls may '
                    f'be missed. It has camera_height {seen.height:.2f} and camera_pitch '
                    f'{degrees(asin(-seen.up[2])):.1f}: if it is the floor, leave both unset',
                )
        return self._warnings
