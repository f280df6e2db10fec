"""Figures of a walk with their 95% intervals, from the places or the times of its heel strikes."""

from collections.abc import Sequence
from math import hypot, inf, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from posture_descriptor.arrays import Array

# A few steps can agree by chance, so their scatter is pooled with that of so many usual ones.
USUAL_STEPS = 4


class Estimate(NamedTuple):
    value: float
    margin: float  # half the interval

    @property
    def interval(self) -> tuple[float, float]:
        return max(self.value - self.margin, 0.0), self.value + self.margin


class Alternation(NamedTuple):
    """All are shares of a mean step."""

    asymmetry: Estimate  # the left step less the right; its margin is infinite if nothing says
    scatter: float  # of one strike, times Student's t
    bias: float

    def mean(self, means: Sequence[float], counts: Sequence[int]) -> Estimate:
        """Of runs with these means and numbers of steps."""
        mean = float(np.average(means, weights=counts))
        between = np.average((np.divide(means, mean) - 1) ** 2, weights=counts)
        variance = 2 * self.scatter**2 / sum(counts) + 4 * between / max(len(means) - 1, 1)
        return Estimate(mean, mean * hypot(sqrt(variance), self.bias))


def alternation(runs: Sequence[tuple[Array, Array]], usual: float, bias: float) -> Alternation:
    """Each run is its strikes' places or times, in mean steps and NaN if unseen, and their sides.
    `usual` is the scatter of a usual walk's strikes, and `bias` an error that more steps do not
    average away, as from the view of each shoe.

    A longer left step puts every left strike a little further on than an even walk would. That
    zigzag is fitted beside a parabola, so that speeding up or slowing down is not taken for it.
    """
    rests, freedom = [np.empty((0, 2))], -1
    for values, sides in runs:
        seen = np.flatnonzero(np.isfinite(values))
        if min(np.sum(sides[seen] > 0), np.sum(sides[seen] < 0)) >= 2:
            curve, both = np.vander(seen - seen.mean(), 3), np.c_[values[seen], sides[seen]]
            rests.append(both - curve @ np.linalg.lstsq(curve, both, rcond=None)[0])
            freedom += len(seen) - 3
    offsets, zigzag = np.concatenate(rests).T
    weight = float(zigzag @ zigzag)
    shift = float(zigzag @ offsets) / weight if weight else 0.0
    squares = ((offsets - shift * zigzag) ** 2).sum() + USUAL_STEPS * usual**2
    pooled = max(freedom, 0) + USUAL_STEPS
    scatter = float(stdtrit(pooled, 0.975)) * sqrt(squares / pooled)
    margin = hypot(4 * scatter / sqrt(weight), 2 * bias) if freedom > 0 else inf
    return Alternation(Estimate(4 * shift, margin), scatter, bias)
