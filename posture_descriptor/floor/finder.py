"""Finds the floor among the pixels that the network takes for it, and follows it."""

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import ASSUMED_HEIGHT, Floor
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.results import FloorSource

SAMPLE, FEWEST, GUESSES = 400, 25, 48
NARROWEST = 0.05  # metres of spread across a patch that can fix a plane
LOWEST, HIGHEST = 0.08, 4.0  # metres up to a camera; a farther plane is more likely a wall
SUNKEN = 0.04  # share of the scene that may seem to lie under the floor: noise and reflections
OWNED = 0.35  # share of a plane that the network must take for floor
STEP = 0.25  # metres from the floor to the lowest bed
RAISED_AFTER = 10.0  # seconds before a higher plane replaces a floor that is out of sight
_TRIPLES = np.random.default_rng(0).random((3, GUESSES))


class FloorFinder:
    def __init__(self) -> None:
        self.floor: Floor | None = None
        self.source: FloorSource = 'assumed'
        self._higher_since: float | None = None

    def best_guess(self, quarters: int) -> Floor:
        return self.floor or Floor.under(ASSUMED_HEIGHT, roll=-90 * quarters)

    def search(self, cloud: Cloud, likely: Array, now: float) -> None:
        """`likely` marks the floor in every second pixel each way."""
        rows, columns = np.nonzero(likely & cloud.valid[::2, ::2])
        pixels = (2 * (rows * cloud.depth.shape[1] + columns))[:: 1 + len(rows) // SAMPLE]
        points = cloud.points(pixels)
        found = _refined(points, self.floor) if self.floor else None
        if found is None and (fitted := _fitted(points)) and not is_disowned(fitted, cloud, likely):
            found = fitted
        if found is None or _has_things_beneath(found, cloud) or self._is_furniture(found, now):
            self.source = 'remembered' if self.floor else 'assumed'
        else:
            self.floor, self.source = found, 'seen'

    def move(self, motion: Pose) -> None:
        """Keep up between searches; `motion` is the last frame's camera in this one's frame."""
        if self.floor and motion is not IDENTITY:
            self.floor = Floor.beneath(self.floor.camera_pose @ motion.inverse)

    def _is_furniture(self, found: Floor, now: float) -> bool:
        """A bed that fills the view looks like a floor, but it is higher than the one we know."""
        if self.floor is None or found.height > self.floor.height - STEP:
            self._higher_since = None
            return False
        if self._higher_since is None:
            self._higher_since = now
        return now - self._higher_since < RAISED_AFTER


def is_disowned(floor: Floor, cloud: Cloud, likely: Array) -> bool:
    """Whether the network takes most of that plane for something else."""
    depth = cloud.depth[::2, ::2]
    on_it = (np.abs(floor.heights(depth, cloud.rays[:, ::2, ::2])) < 0.04) & (depth > 0)
    return bool(np.count_nonzero(on_it & likely) < OWNED * np.count_nonzero(on_it))


def _tolerance(points: Array) -> Array:
    return np.asarray(0.02 + 0.008 * points[2])


def _fitted(points: Array) -> Floor | None:
    """RANSAC, with the same guesses each time so that a recording always gives the same result."""
    if points.shape[1] < FEWEST:
        return None
    a, b, c = points.T[(_TRIPLES * points.shape[1]).astype(int)]
    normals = np.cross(b - a, c - a)
    lengths = np.linalg.norm(normals, axis=1)
    normals /= lengths[:, None] + 1e-9
    heights = -(normals * a).sum(1)
    support = (np.abs(normals @ points + heights[:, None]) < _tolerance(points)).sum(1)
    best = (support * (lengths > 1e-4)).argmax()
    guess = _refined(points, Floor(normals[best], heights[best]))
    return guess and _refined(points, guess)


def _refined(points: Array, guess: Floor) -> Floor | None:
    """The plane through the points near the guess, if most of them are."""
    near = points[:, np.abs(guess.up @ points + guess.height) < _tolerance(points)].astype(float)
    if near.shape[1] < max(FEWEST, 0.55 * points.shape[1]):
        return None
    middle = near.mean(1)
    near -= middle[:, None]
    variances, axes = np.linalg.eigh(near @ near.T / near.shape[1])
    height = -float(axes[:, 0] @ middle)
    if variances[1] < NARROWEST**2 or not LOWEST < abs(height) < HIGHEST:
        return None
    return Floor(axes[:, 0] * np.sign(height), abs(height))


def _has_things_beneath(floor: Floor, cloud: Cloud) -> bool:
    depth = cloud.depth[::4, ::4]
    sunken = floor.heights(depth, cloud.rays[:, ::4, ::4]) < -0.1 - 0.04 * depth
    return bool(np.count_nonzero(sunken) > SUNKEN * np.count_nonzero(depth))
