"""A floor with the errors to expect in it."""

from dataclasses import dataclass, replace
from math import acos

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import Pose

DRIFT = 0.03  # share of the camera's motion by which its alignment errs
SPREADS = 3.0  # errors by which two estimates of one floor may differ


@dataclass(frozen=True, eq=False)
class Estimate:
    floor: Floor
    tilt: float  # mean error of the way up, in radians
    rise: float  # mean error of the height of `anchor`, in metres
    anchor: Array  # the point in the optical frame whose height is best known

    @classmethod
    def through(
        cls, anchor: Array, height: float, up: Array, tilt: float, rise: float
    ) -> 'Estimate':
        return cls(Floor(up, height - float(up @ anchor)), tilt, rise, anchor)

    def height_of(self, point: Array) -> float:
        return float(self.floor.up @ point) + self.floor.height

    def moved(self, motion: Pose) -> 'Estimate':
        """`motion` is the last frame's camera in this one's frame."""
        floor = Floor.beneath(self.floor.camera_pose @ motion.inverse)
        turn = float(np.linalg.norm(motion.rotation - np.eye(3))) / 2**0.5
        way = float(np.linalg.norm(motion.position))
        tilt, rise = self.tilt + DRIFT * turn, self.rise + DRIFT * (way + turn)
        return replace(self, floor=floor, tilt=tilt, rise=rise)

    def agrees_with(self, other: 'Estimate') -> bool:
        angle = acos(min(max(float(self.floor.up @ other.floor.up), -1), 1))
        gap = abs(self.height_of(other.anchor) - other.height_of(other.anchor))
        return angle < SPREADS * (self.tilt + other.tilt) and gap < SPREADS * (
            self.rise + other.rise
        )

    def updated(self, new: 'Estimate') -> 'Estimate':
        """Looks at one scene share their errors, so more of them make nothing surer, and a worse
        one must not wear a better one down."""
        turn, lift = _gain(self.tilt, new.tilt), _gain(self.rise, new.rise)
        up = _between(self.floor.up, new.floor.up, turn)
        anchor = _between(self.anchor, new.anchor, lift)
        return Estimate.through(
            anchor,
            float(_between(self.height_of(anchor), new.height_of(anchor), lift)),
            up / np.linalg.norm(up),
            float(_between(self.tilt, new.tilt, turn)),
            float(_between(self.rise, new.rise, lift)),
        )


def _gain(held: float, new: float) -> float:
    return held**2 / (held**2 + new**2) if new < 1.5 * held else 0.0


def _between(start: Array | float, end: Array | float, share: float) -> Array:
    return np.asarray(start + share * (end - start))
