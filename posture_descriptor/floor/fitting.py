"""Fits a plane to the pixels that the network takes for floor."""

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor

SAMPLE, FEWEST, GUESSES = 400, 25, 48
NARROWEST = 0.05  # metres of spread across a patch that can fix a plane
LOWEST, HIGHEST = 0.04, 4.0  # metres up to a camera; a farther plane is more likely a wall
OWNED = 0.35  # share of a plane that the network must take for floor
_TRIPLES = np.random.default_rng(0).random((3, GUESSES))


def floor_points(cloud: Cloud, likely: Array) -> Array:
    """A sample, 3 x N. `likely` marks the floor in every second pixel each way."""
    marked = np.flatnonzero(likely & cloud.valid[::2, ::2])
    rows, columns = np.divmod(marked[:: 1 + len(marked) // SAMPLE], likely.shape[1])
    return cloud.points(2 * (rows * cloud.depth.shape[1] + columns))


def is_disowned(floor: Floor, cloud: Cloud, likely: Array) -> bool:
    """Whether the network takes most of that plane for something else."""
    depth = cloud.depth[::2, ::2]
    on_it = (np.abs(floor.heights(depth, cloud.rays[:, ::2, ::2])) < 0.04) & (depth > 0)
    return bool(np.count_nonzero(on_it & likely) < OWNED * np.count_nonzero(on_it))


def _tolerance(points: Array) -> Array:
    return np.asarray(0.02 + 0.008 * points[2])


def fitted(points: Array) -> Floor | None:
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
    guess = refined(points, Floor(normals[best], heights[best]))
    return guess and refined(points, guess)


def refined(points: Array, guess: Floor) -> Floor | None:
    """The plane through the points near the guess, if most of them are."""
    near = points.compress(np.abs(guess.up @ points + guess.height) < _tolerance(points), 1)
    if near.shape[1] < max(FEWEST, 0.55 * points.shape[1]):
        return None
    middle, axes, variances = cv2.PCACompute2(near.T.astype(float, order='C'), np.empty(0))
    height = -float(axes[2] @ middle[0])
    if variances[1, 0] < NARROWEST**2 or not LOWEST < abs(height) < HIGHEST:
        return None
    return Floor(axes[2] * np.sign(height), abs(height))
