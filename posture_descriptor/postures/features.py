"""Turns occupancy into what a classifier is given."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from posture_descriptor.arrays import Array


@dataclass(frozen=True)
class Features:
    """Mass spreads to neighbouring cells, so that near misses count as near. A root then lifts
    thin limbs against the trunk, and the result has unit length."""

    blur: float = 0.6  # spread of the Gaussian, in cells
    power: float = 1 / 3
    outward: float = 1.0  # how many times as far it spreads from ring to ring
    unit_length: bool = True

    def __call__(self, occupancy: Array) -> Array:
        """From (..., sections, circles, sectors) to (..., cells)."""
        *batch, sections, circles, sectors = occupancy.shape
        mass = occupancy.astype(np.float32, copy=False)
        if self.blur:
            mass = mass.reshape(-1, sectors) @ _spread(sectors, self.blur, True).T
            mass = _spread(circles, self.blur * self.outward, False) @ mass.reshape(
                -1, circles, sectors
            )
            mass = _spread(sections, self.blur, False) @ mass.reshape(
                -1, sections, circles * sectors
            )
        values = mass.reshape(*batch, sections * circles * sectors) ** np.float32(self.power)
        return unit(values) if self.unit_length else values


def unit(values: Array) -> Array:
    """Scaled to length 1 along the last axis."""
    length = np.sqrt(np.einsum('...i,...i', values, values))[..., None]
    return np.asarray(values / np.maximum(length, np.float32(1e-12)))


@lru_cache(maxsize=64)
def _spread(count: int, blur: float, wraps: bool) -> Array:
    steps = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    if wraps:
        steps = np.minimum(steps, count - steps)
    weights = np.where(steps <= max(1, 3 * blur), np.exp(-0.5 * (steps / blur) ** 2), 0)
    return np.asarray(weights / weights.sum(0), np.float32)
