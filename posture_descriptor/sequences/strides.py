"""Cuts a performance into stretches of walking, and takes the body's outline along the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import HEIGHT_PER_STATURE
from posture_descriptor.sequences.performance import Performance

# Shares of stature: above the feet, which the floor swallows; then shins, knees, thighs and trunk.
BANDS = 0.05, 0.14, 0.24, 0.36, 0.52, 0.68, 0.84
LEGS, TRUNK = slice(0, 3), slice(4, 6)
BACK, FRONT, RIGHT, LEFT = range(4)
EDGE = 0.12  # the share of a band's points that make each of its edges
FEWEST_POINTS = 6  # in a band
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
    outline: Array  # bands x (back, front, right, left), from the trunk
    lead: Array  # above 0 if the left leg is ahead, and below if the right

    @property
    def frontal(self) -> float:
        """From 0 for a walk across the view, to 1 along the line of sight."""
        sight = self.trunk / np.linalg.norm(self.trunk, axis=1, keepdims=True)
        return float(((sight * self.forward).sum(1) ** 2).mean())


def bouts_of(performance: Performance) -> Iterator[Bout]:
    people = performance.sightings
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
        velocity[seen] = _velocity(places[seen], times[seen])
        for rows in _unbroken(seen[np.hypot(*velocity[seen].T) > SLOWEST], times, ids):
            forward = velocity[rows] / np.hypot(*velocity[rows].T)[:, None]
            measures = [
                _measure(performance.points[row].astype(float), way, limits)
                for row, way in zip(rows, forward, strict=True)
            ]
            trunk, outline, lead = map(np.array, zip(*measures, strict=True))
            yield Bout(times[rows], places[rows] + trunk, forward, outline, lead)


def _unbroken(rows: Array, times: Array, ids: Array) -> list[Array]:
    breaks = np.flatnonzero((np.diff(times[rows]) > LONGEST_GAP) | (np.diff(ids[rows]) != 0))
    runs = np.split(rows, breaks + 1)
    return [run for run in runs if len(run) and np.ptp(times[run]) >= SHORTEST]


def _velocity(places: Array, times: Array) -> Array:
    """The slope of a line through the places near each time, which holds at the ends too."""
    firsts, lasts = np.searchsorted(times, [times - 3 * SMOOTHED_OVER, times + 3 * SMOOTHED_OVER])
    slopes = []
    for time, near in zip(times, map(slice, firsts, lasts), strict=True):
        weights = np.exp(-0.5 * ((times[near] - time) / SMOOTHED_OVER) ** 2)
        offsets = times[near] - weights @ times[near] / weights.sum()
        slopes.append((weights * offsets) @ places[near] / (weights @ offsets**2))
    return np.array(slopes)


def _measure(points: Array, forward: Array, limits: Array) -> tuple[Array, Array, float]:
    axes = np.array([forward, (-forward[1], forward[0])])
    flat, height = axes @ points[:2], points[2]
    outline = np.array(
        [_edges(flat[:, (a <= height) & (height <= b)]) for a, b in pairwise(limits)]
    )
    trunk = outline[TRUNK].reshape(-1, 2, 2).mean((0, 2))
    legs = flat[:, (limits[0] <= height) & (height <= limits[LEGS.stop])]
    return trunk @ axes, outline - trunk.repeat(2), float(np.cov(legs)[0, 1])


def _edges(flat: Array) -> Array:
    ordered, count = np.sort(flat), max(round(EDGE * flat.shape[1]), 1)
    return np.column_stack([ordered[:, :count].mean(1), ordered[:, -count:].mean(1)]).ravel()
