"""Cuts a performance into stretches of walking, and follows the legs along the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import HEIGHT_PER_STATURE
from posture_descriptor.sequences.sequence import DescriptorSequence

# Shares of stature: feet, shins, knees, hips and trunk.
BANDS = 0.015, 0.11, 0.22, 0.34, 0.55, 0.8
FEET, LEG_BANDS = 0, 3
REAR, FRONT = 0, 1
AHEAD, LEFT = 0, 1
FEWEST_POINTS = 4  # in a band
SLOWEST = 0.15  # metres a second
SMOOTHED_OVER = 0.45  # seconds; spans a cycle, so that sway does not bend the way
LONGEST_GAP = 0.26  # seconds without a usable frame
SHORTEST = 0.6  # seconds


@dataclass(frozen=True, eq=False)
class Bout:
    """Unbroken walking. The arrays have a row for each frame, and lengths are in metres."""

    times: Array
    trunk: Array  # x, y on the floor
    forward: Array  # unit x, y
    legs: Array  # bands x (rear, front) x (ahead, left), from the trunk

    @property
    def travelled(self) -> Array:
        advances = (np.diff(self.trunk, axis=0) * self.forward[1:]).sum(1)
        return np.asarray(np.r_[0, np.cumsum(advances)])

    @property
    def facing(self) -> float:
        """1 for a walk towards the camera, 0 across its view and -1 away."""
        sight = self.trunk / np.linalg.norm(self.trunk, axis=1, keepdims=True)
        return float(-(sight * self.forward).sum(1).mean())


def bouts_of(performance: DescriptorSequence) -> Iterator[Bout]:
    people = performance.detections
    stature = float(np.median([p.cylinder.height for p in people])) / HEIGHT_PER_STATURE
    limits = np.multiply(BANDS, stature)
    whole = [
        not person.cut and np.histogram(points[2], limits)[0].min() >= FEWEST_POINTS
        for person, points in zip(people, performance.points, strict=True)
    ]
    times = performance.times
    ids = np.array([person.id for person in people])
    places = np.array([person.cylinder.base[:2] for person in people])
    for seen in _unbroken(np.flatnonzero(whole), times, ids):
        velocity = np.zeros_like(places)
        velocity[seen] = trend(places[seen], times[seen], SMOOTHED_OVER)[1]
        for rows in _unbroken(seen[np.hypot(*velocity[seen].T) > SLOWEST], times, ids):
            forward = velocity[rows] / np.hypot(*velocity[rows].T)[:, None]
            measures = [
                _measure(performance.points[row].astype(float), way, limits)
                for row, way in zip(rows, forward, strict=True)
            ]
            trunk, legs = map(np.array, zip(*measures, strict=True))
            yield Bout(times[rows], places[rows] + trunk, forward, legs)


def trend(values: Array, times: Array, spread: float) -> tuple[Array, Array]:
    """The level and slope of a line through the values near each time. It holds at the ends too."""
    firsts, lasts = np.searchsorted(times, [times - 3 * spread, times + 3 * spread])
    levels, slopes = [], []
    for time, near in zip(times, map(slice, firsts, lasts), strict=True):
        weights = np.exp(-0.5 * ((times[near] - time) / spread) ** 2)
        weights /= weights.sum()
        middle = weights @ times[near]
        offsets = times[near] - middle
        slopes.append((weights * offsets) @ values[near] / (weights @ offsets**2 + 1e-12))
        levels.append(weights @ values[near] + slopes[-1] * (time - middle))
    return np.array(levels), np.array(slopes)


def _unbroken(rows: Array, times: Array, ids: Array) -> list[Array]:
    breaks = np.flatnonzero((np.diff(times[rows]) > LONGEST_GAP) | (np.diff(ids[rows]) != 0))
    runs = np.split(rows, breaks + 1)
    return [run for run in runs if len(run) and np.ptp(times[run]) >= SHORTEST]


def _measure(points: Array, forward: Array, limits: Array) -> tuple[Array, Array]:
    axes = np.array([forward, (-forward[1], forward[0])])
    flat, height = axes @ points[:2], points[2]
    bands = [flat[:, (low <= height) & (height <= high)] for low, high in pairwise(limits)]
    trunk = np.median(bands[-1], axis=1)
    return trunk @ axes, np.array([_two_legs(band) for band in bands[:LEG_BANDS]]) - trunk


def _two_legs(flat: Array) -> Array:
    """The means of the best split along the way, which hold when one leg is half hidden."""
    sums = np.cumsum(flat[:, np.argsort(flat[AHEAD])], axis=1)
    behind = np.arange(1, flat.shape[1])
    rear, front = sums[:, :-1] / behind, (sums[:, -1:] - sums[:, :-1]) / behind[::-1]
    best = np.argmax((front[AHEAD] - rear[AHEAD]) ** 2 * behind * behind[::-1])
    return np.array([rear[:, best], front[:, best]])
