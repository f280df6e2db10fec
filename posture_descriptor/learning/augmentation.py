"""More rows to train on: each example as another person might hold it, and its mirror image.

Examples keep their points, so that training can vary them and tuning can count them anew.
"""

from collections.abc import Iterator
from itertools import cycle
from math import cos, radians, sin, tau
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import (
    HEIGHT_PER_STATURE,
    RADIUS_PER_STATURE,
    Cylinder,
    Grid,
    occupancy,
)
from posture_descriptor.learning.examples import Examples
from posture_descriptor.postures.features import Features

MOST_POINTS, VARIED_POINTS = 12_000, 3000
UNIT = Cylinder((0, 0, 0), HEIGHT_PER_STATURE, RADIUS_PER_STATURE)

# Standard deviations, then the shares of augmented rows that lose the lower legs or some patches.
TURN, STRETCH, LEAN, TILT, LIFT = radians(12), 0.05, 0.05, 0.12, 0.015
LEGLESS, PATCHY = 0.1, 0.25


class Augmented(NamedTuple):
    occupancy: Array
    label: str
    origin: int  # the example that it comes from


def augmented(examples: Examples, features: Features, unvaried: str = '') -> Iterator[Augmented]:
    """Without end. The labels take turns, so that a rare one gets as many as a common one."""
    rng, mirrors = np.random.default_rng(0), mirror_labels(examples, features)
    members = {
        label: cycle(rng.permutation(np.flatnonzero(examples.labels == label)))
        for label in np.unique(examples.labels).tolist()
        if label != unvaried
    }
    for label in cycle(members):
        origin = next(members[label])
        points = None if examples.points is None else examples.points[origin]
        if points is None:
            points = scattered(rng, examples.occupancy[origin])
        cells = counted(varied(rng, points), examples.grid)
        if mirrors.get(label) in members and rng.random() < 0.5:
            yield Augmented(cells[..., ::-1], mirrors[label], origin)
        else:
            yield Augmented(cells, label, origin)


def mirror_labels(examples: Examples, features: Features) -> dict[str, str]:
    """What each posture is in a mirror: itself, such as a bend, or its twin, such as a reach to
    the other side. A posture whose mirror image was not taught is left out."""
    names = np.unique(examples.labels).tolist()
    means, mirrored, spreads = [], [], []
    for name in names:
        cells = examples.occupancy[examples.labels == name]
        cells = cells[:: 1 + len(cells) // 200]
        values = features(cells)
        means.append(values.mean(0))
        mirrored.append(features(cells[..., ::-1]).mean(0))
        spreads.append(np.linalg.norm(values - means[-1], axis=1).mean())
    gaps = np.array([np.linalg.norm(np.array(means) - mean, axis=1) for mean in mirrored])
    nearest = gaps.argmin(1)
    return {
        names[own]: names[twin]
        for own, twin in enumerate(nearest)
        if nearest[twin] == own and gaps[own, twin] < min(spreads[own], spreads[twin])
    }


def normalised(points: Array, cylinder: Cylinder) -> Array:
    """3 x N in statures, from the foot of the axis, with x along the line of sight."""
    offsets = points[:, :: 1 + points.shape[1] // MOST_POINTS] - np.array(cylinder.base)[:, None]
    turned = _turn(-cylinder.heading) @ offsets
    return np.asarray(turned * (HEIGHT_PER_STATURE / cylinder.height), np.float16)


def counted(points: Array, grid: Grid) -> Array:
    """The occupancy of normalised points."""
    return occupancy(points.T, UNIT, grid)


def scattered(rng: np.random.Generator, cells: Array) -> Array:
    """Normalised points with about that occupancy, for an example that has none of its own."""
    shares = np.cumsum(cells, dtype=float)
    drawn = np.searchsorted(shares, (np.arange(VARIED_POINTS) + 0.5) * shares[-1] / VARIED_POINTS)
    # Near the middle of the cell: counting them again blurs them enough.
    places = np.array(np.unravel_index(drawn, cells.shape)) + rng.uniform(0.2, 0.8, (3, len(drawn)))
    height, radius, turns = places / np.array(cells.shape)[:, None]
    x, y = radius * UNIT.radius * np.array([np.cos(tau * turns), np.sin(tau * turns)])
    return np.array([x, y, height * UNIT.height], np.float32)


def varied(rng: np.random.Generator, points: Array) -> Array:
    """The same posture as another person might hold it, or another camera might see it."""
    step = max(1, points.shape[1] // VARIED_POINTS)
    change = _turn(rng.normal(0, TURN)) * np.exp(rng.normal(0, STRETCH, 3))
    change[:2, 2] = rng.normal(0, LEAN, 2)
    moved = change.astype(np.float32) @ points[:, rng.integers(step) :: step].astype(np.float32)
    _, y, z = moved
    kept = np.ones(len(z), bool)
    if rng.random() < LEGLESS:
        kept &= z > rng.uniform(0, 0.3) * z.max()
    if rng.random() < PATCHY:
        for centre in rng.integers(len(z), size=6):
            kept &= (y - y[centre]) ** 2 + (z - z[centre]) ** 2 > rng.uniform(0.025, 0.08) ** 2
    if kept.mean() > 0.5:
        moved = moved.compress(kept, 1)
    moved[:2] -= moved[:2].mean(1, keepdims=True)
    moved[2] += rng.normal(0, TILT, 2) @ moved[:2] + rng.normal(0, LIFT)
    return np.asarray(moved)


def _turn(angle: float) -> Array:
    return np.array([[cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0], [0, 0, 1]])
