"""Turns occupancy into what a classifier is given."""

from dataclasses import dataclass
from functools import lru_cache
from math import prod

import numpy as np

from posture_descriptor.arrays import Array, unit

POOLING = 0.9, 1.0, 0.5  # spread of an edge, in sections, circles and sectors


@dataclass(frozen=True)
class Features:
    """Mass spreads to neighbouring cells, so that near misses count as near. A root then lifts
    thin limbs against the trunk, and the result has unit length."""

    blur: float = 0.6  # spread of the Gaussian, in cells
    power: float = 1 / 3
    outward: float = 1.0  # how many times as far it spreads from ring to ring
    unit_length: bool = True
    edges: bool = False  # give how the values rise and fall, and not the values

    def __call__(self, occupancy: Array) -> Array:
        """From (..., sections, circles, sectors) to (..., features)."""
        cells = occupancy.astype(np.float32, copy=False).reshape(-1, *occupancy.shape[-3:])
        if self.blur:
            cells = _blurred(cells, (self.blur, self.blur * self.outward, self.blur))
        if self.power != 1:  # NumPy vectorises log and exp on more processors than it does power
            logs = np.log(np.maximum(cells, np.float32(1e-30)))
            cells = np.exp(logs * np.float32(self.power))
        if self.edges:
            cells = _edges(cells)
        values = cells.reshape(*occupancy.shape[:-3], prod(cells.shape[1:]))
        return unit(values) if self.unit_length else values


def _edges(cells: Array) -> Array:
    """N x 6 x half the sections x half the circles x sectors: the rises and the falls upwards,
    outwards and around. Each is pooled over its neighbours, so a limb may move a little."""
    steps = np.zeros((len(cells), 6, *cells.shape[1:]), np.float32)
    steps[:, 0, 1:] = cells[:, 1:] - cells[:, :-1]
    steps[:, 1, :, 1:] = cells[:, :, 1:] - cells[:, :, :-1]
    steps[:, 2] = cells - np.roll(cells, 1, -1)
    steps[:, 3:] = -steps[:, :3]
    pooled = _blurred(np.maximum(steps, 0), POOLING, step=-2)
    # The outer rings hold the limbs, and the inner ones mostly the person's build.
    rings = np.arange(cells.shape[2], dtype=np.float32)[::-2, None] + 0.5
    return np.asarray(np.sqrt(pooled * rings))


def _blurred(cells: Array, blurs: tuple[float, float, float], step: int = 1) -> Array:
    """Along the last three axes. `step` picks the sections and circles to keep."""
    *batch, sections, circles, sectors = cells.shape
    up = _spread(sections, blurs[0], False)[::step].copy()
    out = _spread(circles, blurs[1], False)[::step].copy()
    mass = up @ cells.reshape(-1, sections, circles * sectors)
    mass = out @ mass.reshape(-1, circles, sectors)
    mass = mass.reshape(-1, sectors) @ _spread(sectors, blurs[2], True).T
    return np.asarray(mass.reshape(*batch, len(up), len(out), sectors))


@lru_cache(maxsize=64)
def _spread(count: int, blur: float, wraps: bool) -> Array:
    steps = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    if wraps:
        steps = np.minimum(steps, count - steps)
    weights = np.where(steps <= max(1, 3 * blur), np.exp(-0.5 * (steps / blur) ** 2), 0)
    return np.asarray(weights / weights.sum(0), np.float32)
