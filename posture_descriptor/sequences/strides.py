"""Cuts a performance into stretches of steady, straight walking, and follows the legs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import HEIGHT_PER_STATURE
from posture_descriptor.sequences.sequence import DescriptorSequence

# Shares of stature: feet, shins, knees, hips and trunk.
BANDS = 0.015, 0.11, 0.22, 0.34, 0.55, 0.8
ANKLES = 0.02, 0.085  # clear of the floor, and low enough to keep still in a planted leg
FEET, LEG_BANDS = 0, 3
REAR, FRONT = 0, 1
AHEAD, LEFT = 0, 1
FEWEST_POINTS = 4  # in a band
SLOWEST = 0.15  # metres a second
SMOOTHED_OVER = 0.45  # seconds; spans a cycle, so that sway does not bend the way
STEADY = 0.22  # share of the velocity by which it may vary, in size or direction
LONGEST_GAP = 0.26  # seconds without a usable frame
SHORTEST = 0.6  # seconds


@dataclass(frozen=True, eq=False)
class Bout:
    """The arrays have a row for each frame. Lengths are in metres, ahead along the way and to its
    left, from the floor frame's origin."""

    times: Array
    axes: Array  # (ahead, left) x (x, y)
    trunk: Array
    legs: Array  # bands x (rear, front) x (ahead, left), from the trunk
    ankles: tuple[Array, ...]  # the points between ANKLES, as (ahead, left) x N


def bouts_of(performance: DescriptorSequence) -> Iterator[Bout]:
    people = performance.detections
    stature = float(np.median([p.cylinder.height for p in people])) / HEIGHT_PER_STATURE
    limits = np.multiply(BANDS, stature)
    whole = [
        not person.cut and np.histogram(points[2].astype(float), limits)[0].min() >= FEWEST_POINTS
        for person, points in zip(people, performance.points, strict=True)
    ]
    times = performance.times
    ids = np.array([person.id for person in people])
    places = np.array([person.cylinder.base[:2] for person in people])
    for seen in _unbroken(np.flatnonzero(np.array(whole)), times, ids):
        velocity = np.zeros_like(places)
        velocity[seen] = _velocities(places[seen], times[seen])
        for rows in _steady(seen, times, velocity):
            ahead = np.polyfit(times[rows] - times[rows[0]], places[rows], 1)[0]
            axes = np.array([ahead, (-ahead[1], ahead[0])]) / np.hypot(*ahead)
            trunk, legs, ankles = zip(
                *(_measure(performance.points[row], places[row], axes, stature) for row in rows),
                strict=True,
            )
            yield Bout(times[rows], axes, np.array(trunk), np.array(legs), ankles)


def _velocities(places: Array, times: Array) -> Array:
    """The slope of a line through the places near each time, which holds at the ends too."""
    spans = np.searchsorted(times, [times - 3 * SMOOTHED_OVER, times + 3 * SMOOTHED_OVER])
    slopes = []
    for time, near in zip(times, map(slice, *spans), strict=True):
        weights = np.exp(-0.5 * ((times[near] - time) / SMOOTHED_OVER) ** 2)
        offsets = times[near] - weights @ times[near] / weights.sum()
        slopes.append((weights * offsets) @ places[near] / (weights @ offsets**2 + 1e-12))
    return np.array(slopes)


def _steady(rows: Array, times: Array, velocity: Array) -> list[Array]:
    """The longest stretch at about one velocity, then the longest in what is left, and so on."""
    found, left = [], [np.arange(len(rows))]
    times, velocity = times[rows], velocity[rows]
    while left:
        part, best = left.pop(), np.arange(0)
        moving = part[np.hypot(*velocity[part].T) > SLOWEST]
        for usual in velocity[moving[:: 1 + len(moving) // 30]]:
            alike = part[np.hypot(*(velocity[part] - usual).T) < STEADY * np.hypot(*usual)]
            best = max(best, *np.split(alike, np.flatnonzero(np.diff(alike) > 1) + 1), key=len)
        if len(best) and np.ptp(times[best]) >= SHORTEST:
            found.append(rows[best])
            left += [part[part < best[0]], part[part > best[-1]]]
    return sorted(found, key=lambda run: run[0])


def _unbroken(rows: Array, times: Array, ids: Array) -> list[Array]:
    breaks = np.flatnonzero((np.diff(times[rows]) > LONGEST_GAP) | (np.diff(ids[rows]) != 0))
    runs = np.split(rows, breaks + 1)
    return [run for run in runs if len(run) and np.ptp(times[run]) >= SHORTEST]


def _measure(
    points: Array, place: Array, axes: Array, stature: float
) -> tuple[Array, Array, Array]:
    flat, height = axes @ (points[:2] + place[:, None]), points[2].astype(float)
    *bands, ankles = (
        flat[:, (low * stature <= height) & (height <= high * stature)]
        for low, high in (*pairwise(BANDS), ANKLES)
    )
    trunk = np.median(bands[-1], axis=1)
    return trunk, np.array([_two_legs(band) for band in bands[:LEG_BANDS]]) - trunk, ankles


def _two_legs(flat: Array) -> Array:
    """The means of the best split along the way, which hold when one leg is half hidden."""
    sums = np.cumsum(flat[:, np.argsort(flat[AHEAD])], axis=1)
    behind = np.arange(1, flat.shape[1])
    rear, front = sums[:, :-1] / behind, (sums[:, -1:] - sums[:, :-1]) / behind[::-1]
    best = np.argmax((front[AHEAD] - rear[AHEAD]) ** 2 * behind * behind[::-1])
    return np.array([rear[:, best], front[:, best]])
