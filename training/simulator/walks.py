"""A straight walk with planted feet, whose heel strikes and step lengths are known exactly.

render_video([Walk((5, 0), heading=180, steps=5)], segmented=True)
"""

from math import acos, atan2, cos, degrees, floor, hypot, pi, radians, sin, sqrt

import numpy as np

from training.simulator.body import Body
from training.simulator.figures import Figure
from training.simulator.poses import walking
from training.simulator.shapes import Vector, moved, turn
from training.simulator.skeleton import ANKLE_HEIGHT, SHIN, THIGH

HEEL_OFF, TOE_OFF = 0.4, 0.6  # shares of a leg's cycle, from its heel strike
AHEAD = 0.42  # share of a step by which the foot lands ahead of the pelvis
FOOT, CLEARANCE = 0.1, 0.03  # shares of stature: ankle to ball, and the lift in the swing
PUSH = 45  # degrees that the foot points down at toe-off


class Walk:
    """Is rendered like an Actor. The left heel strikes at `first_strike` seconds.

    `step` is the mean step as a share of stature, and `asymmetry` the left step less the right,
    over their mean. `unevenness` is the spread of each step's length and time, as a share.
    """

    def __init__(
        self,
        at: Vector = (5, 0),
        heading: float = 180,
        *,
        steps: float = 5,
        cadence: float = 108,
        step: float = 0.37,
        asymmetry: float = 0.0,
        unevenness: float = 0.0,
        first_strike: float = 0.25,
        stature: float = 1.75,
        seed: int = 0,
    ) -> None:
        rng = np.random.default_rng(seed)
        self._body, self._step = Body(rng, stature).without_quirks(), step
        self._at, self._turn = np.array([*at, 0.0][:3]), turn('z', heading)
        self.steps, self.duration = steps, steps * 60 / cadence
        self.speed = step * stature * cadence / 60
        # Strikes from well before the start to well after the end; the even ones are the left's.
        numbers = np.arange(-4.0, steps + 5)
        slips = rng.normal(0, unevenness / sqrt(2), (2, len(numbers)))
        self._times = first_strike + (numbers + slips[0]) * 60 / cadence
        self._pelvis = (numbers + slips[1]) * step
        self._prints = self._pelvis + step * (AHEAD + asymmetry / 4 * (-1) ** numbers)

    @property
    def strikes(self) -> list[tuple[float, str]]:
        """The time and side of each heel strike, with a few from before and after the walk."""
        return [(float(t), ('left', 'right')[i % 2]) for i, t in enumerate(self._times)]

    def figure(self, time: float) -> Figure:
        count = float(np.interp(time, self._times, np.arange(len(self._times))))
        travelled = float(np.interp(time, self._times, self._pelvis))
        lowest = sqrt((THIGH + SHIN) ** 2 - (1.05 * AHEAD * self._step) ** 2)
        hips = lowest + (THIGH + SHIN - 0.004 - lowest) * sin(pi * (count - 0.05)) ** 2
        pose = walking(count / 2)  # for the arms and the trunk
        for side in (0, 1):
            forward, up, toes = self._ankle(count, side)
            thigh, knee = _leg_angles(forward - travelled, hips - up)
            pose.legs[side] = (thigh + pose.pelvis[0], 0, 4, knee, toes + thigh - knee)
        parts, centre = self._body.posed(pose)
        gone = travelled - float(np.interp(0, self._times, self._pelvis))
        pelvis = np.array([gone, 0.012 * sin(pi * count), hips + ANKLE_HEIGHT]) * self._body.stature
        offset = self._at + self._turn @ pelvis
        parts = moved(parts, offset, self._turn)
        return Figure(parts, self._turn @ centre + offset, 'standing', self._body.stature)

    def _ankle(self, count: float, side: int) -> tuple[float, float, float]:
        """Its place along the way, its lift, and the degrees that the foot points down."""
        strike = floor((count - side) / 2) * 2 + side
        phase = (count - strike) / 2
        toes = PUSH * min(max((phase - HEEL_OFF) / (TOE_OFF - HEEL_OFF), 0), 1) ** 1.5
        forward = self._prints[strike] + FOOT * (1 - cos(radians(toes)))
        up = FOOT * sin(radians(toes))
        swing = max((phase - TOE_OFF) / (1 - TOE_OFF), 0)
        share = (1 - cos(pi * swing)) / 2
        forward += share * (self._prints[strike + 2] - forward)
        return forward, up * (1 - share) + CLEARANCE * sin(pi * swing), toes * (1 - share)


def _leg_angles(forward: float, down: float) -> tuple[float, float]:
    """The thigh's degrees forward of plumb, and the knee's bend, that put the ankle there."""
    reach = min(hypot(forward, down), THIGH + SHIN - 1e-6)
    at_hip = acos((THIGH**2 + reach**2 - SHIN**2) / (2 * THIGH * reach))
    at_knee = acos((THIGH**2 + SHIN**2 - reach**2) / (2 * THIGH * SHIN))
    return degrees(atan2(forward, down) + at_hip), 180 - degrees(at_knee)
