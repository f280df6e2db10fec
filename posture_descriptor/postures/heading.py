"""Which way a person faces in one frame or, if they lie, where their head is.

Front and back differ by centimetres, so the descriptor is taken on a cylinder that hugs the body.
"""

from cmath import phase
from dataclasses import replace
from functools import cache
from math import tau
from pathlib import Path

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Cylinder, Grid, occupancy
from posture_descriptor.people.measures import spread
from posture_descriptor.postures.model import Model

SHIPPED = Path(__file__).parents[1] / 'models' / 'headings.npz'
GRID = Grid(14, 6, 12)
BINS = 12  # the labels: directions, anticlockwise from the line of sight
BIN_ANGLES, ANGLES = (tau * np.arange(count) / count for count in (BINS, 24))
TURNING = 0.35  # square radians a second
INDEPENDENT_AFTER = 0.3  # seconds; frames that are closer make the same mistakes
# Metres a second between which motion comes to count, and how much it then does.
STROLL, WALK, WALKS_AHEAD = 0.25, 0.6, 25.0


def close_occupancy(points: Array, cylinder: Cylinder) -> Array:
    """Of 3 x N points in the floor frame."""
    radius = 2.2 * spread(points[:2]) + 0.02
    close = replace(cylinder, height=max(float(points[2].max()), 0.1), radius=radius)
    return occupancy(points.T, close, GRID)


class HeadingFilter:
    """A histogram over directions. Front and back look alike, but nobody turns from one to the
    other without showing their side, so a frame that says so counts for little."""

    def __init__(self) -> None:
        self.mean = 0j  # as x + iy; its length, up to 1, is how sure that is
        self._chances = np.full(len(ANGLES), 1 / len(ANGLES))

    def update(
        self,
        points: Array,
        cylinder: Cylinder,
        turn: float,
        velocity: complex,
        elapsed: float,
        upset: float,
    ) -> None:
        """`turn` is the angle of the floor frame in ours. `upset` is the chance that what we knew
        no longer holds, as when they lie down."""
        cells = close_occupancy(points, cylinder)
        plain, mirrored = _model().probabilities(np.array([cells, cells[..., ::-1]]))
        seen = (plain + np.roll(mirrored[::-1], 1)) / 2
        seen = np.interp(ANGLES - cylinder.heading - turn, BIN_ANGLES, seen, period=tau)
        walking = np.interp(abs(velocity), (STROLL, WALK), (0, WALKS_AHEAD))
        evidence = np.log(seen + 0.01) + walking * np.cos(ANGLES - phase(velocity))
        turning = np.exp((np.cos(ANGLES[:, None] - ANGLES) - 1) / (TURNING * elapsed))
        before = turning @ self._chances / turning[0].sum() + upset / len(ANGLES) + 1e-5
        chances = before * np.exp((evidence - evidence.max()) * min(elapsed / INDEPENDENT_AFTER, 1))
        self._chances = chances / chances.sum()
        self.mean = complex(self._chances @ np.exp(1j * ANGLES))


@cache
def _model() -> Model:
    return Model.load(SHIPPED)
