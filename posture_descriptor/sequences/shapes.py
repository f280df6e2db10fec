"""Occupancy as a smooth field in a box, in which a limb's movement is a plain shift.

The box is the same whatever the descriptor's grid, so one action model serves different grids.
"""

from functools import lru_cache

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import RADIUS_PER_STATURE

# Voxels, as shares of stature: along the line of sight (little shows behind a body), and across.
STEP = 0.11
DEPTHS, WIDTHS = np.arange(-4, 3) * STEP, np.arange(-4, 5) * STEP
LEVELS = 14
BOX = LEVELS, len(DEPTHS), len(WIDTHS)
LEVEL_BLUR, FLAT_BLUR = 0.65, 0.6  # in voxels
POWER = 0.15  # so low that a hand counts nearly as much as the trunk
FINE = 8  # samples each way in a cell
FAINTEST = 1e-15  # keeps products clear of subnormal numbers, which are slow


def shapes_of(occupancy: Array, turn: float = 0.0) -> Array:
    """From frames x sections x circles x sectors to frames x BOX; `turn` is in radians."""
    frames, sections, circles, sectors = occupancy.shape
    flat = occupancy.astype(np.float32, copy=False).reshape(-1, circles * sectors)
    mass = (flat @ _flat_spread(circles, sectors, turn)).reshape(frames, sections, -1)
    return np.asarray((_level_spread(sections) @ mass) ** np.float32(POWER)).reshape(frames, *BOX)


def centre_level(shape: Array) -> float:
    """The height of one shape's centroid, as a share of the box's."""
    mass = (shape.astype(float) ** (1 / POWER)).sum((1, 2))
    return float(mass @ middles(LEVELS) / mass.sum())


def middles(count: int) -> Array:
    """Of equal parts of 0 to 1."""
    return (np.arange(count) + 0.5) / count


def bell(offsets: Array) -> Array:
    """Gaussian weights that sum to 1 along the last axis."""
    weights = np.exp(-0.5 * offsets**2) + FAINTEST
    return np.asarray(weights / weights.sum(-1, keepdims=True), np.float32)


@lru_cache(maxsize=16)
def _level_spread(sections: int) -> Array:
    weights = bell((middles(sections * FINE)[:, None] - middles(LEVELS)) * LEVELS / LEVEL_BLUR)
    return np.asarray(weights.reshape(sections, FINE, LEVELS).mean(1).T)


@lru_cache(maxsize=16)
def _flat_spread(circles: int, sectors: int, turn: float) -> Array:
    angles = middles(sectors * FINE) * 2 * np.pi + turn
    places = np.outer(middles(circles * FINE) * RADIUS_PER_STATURE, np.exp(1j * angles))
    along = places.real.clip(DEPTHS[0], DEPTHS[-1])[..., None, None] - DEPTHS[:, None]
    across = places.imag.clip(WIDTHS[0], WIDTHS[-1])[..., None, None] - WIDTHS
    weights = bell(np.hypot(along, across).reshape(*places.shape, -1) / (STEP * FLAT_BLUR))
    cells = weights.reshape(circles, FINE, sectors, FINE, -1).mean((1, 3))
    return np.asarray(cells.reshape(circles * sectors, -1))
