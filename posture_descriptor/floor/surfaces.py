"""Flat patches of an image, and the way up that walls, ceilings and table tops agree on."""

from math import hypot
from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud

SPACING = 5  # pixels between patches
BENT = 0.05  # second difference of nearness, as a share of it, at which a patch is not flat
NOISE = 0.07  # radians by which a patch of a plumb wall seems to lean
ASKEW = 0.03  # radians by which whole walls seem to, which no number of patches mends
INDEPENDENT = 40  # patches in an image full of them, since neighbours share their errors


class Patches(NamedTuple):
    points: Array  # 3 x N, in the optical frame
    normals: Array
    pixels: Array  # 2 x N: columns and rows


def flat_patches(cloud: Cloud, among: Array) -> Patches:
    # A plane is linear in nearness, the inverse of depth, even at a grazing angle.
    usable = (cloud.valid & among).astype(np.float32)
    nearness = cv2.blur(usable / np.maximum(cloud.depth, 0.1), (3, 3))[2::SPACING, 2::SPACING]
    nearness = nearness / np.maximum(cv2.blur(usable, (3, 3))[2::SPACING, 2::SPACING], 0.1)
    if not nearness.size:
        return Patches(np.empty((3, 0)), np.empty((3, 0)), np.empty((2, 0)))
    bends = sum(np.abs(cv2.Sobel(nearness, -1, x, 2 - x, ksize=1)) for x in (0, 2))
    rows, columns = np.nonzero((bends < BENT * nearness)[1:-1, 1:-1])
    rows, columns = rows + 1, columns + 1
    grid = cloud.rays[:, 2::SPACING, 2::SPACING] / np.maximum(nearness, 0.01)
    across = grid[:, rows, columns + 1] - grid[:, rows, columns - 1]
    normals = np.cross(across, grid[:, rows + 1, columns] - grid[:, rows - 1, columns], axis=0)
    normals = normals / (np.linalg.norm(normals, axis=0) + 1e-9)
    return Patches(grid[:, rows, columns], normals, np.array([columns, rows]) * SPACING + 2.5)


def levelled(up: Array, tilt: float, cloud: Cloud, among: Array) -> tuple[Array, float]:
    """A guess of the way up and its error in radians, improved by the patches that are nearly
    plumb or level. One wall alone says nothing of a roll about its normal."""
    normals = flat_patches(cloud, among).normals.astype(float)
    weight = INDEPENDENT * SPACING**2 / cloud.depth.size / NOISE**2
    guess = up
    for reach in (NOISE + 1.5 * tilt, NOISE + 0.5 * tilt, 1.5 * NOISE):
        cosines = (up @ normals) ** 2
        plumb, level = (weight * np.exp(-0.5 * miss / reach**2) for miss in (cosines, 1 - cosines))
        information = (normals * (plumb - level)) @ normals.T + np.eye(3) * level.sum()
        information += (np.eye(3) - np.outer(guess, guess)) / tilt**2
        strengths, axes = np.linalg.eigh(information)
        up = axes[:, 0] * np.sign(axes[:, 0] @ guess)
    return up, min(hypot(max(strengths[1] - strengths[0], 1e-9) ** -0.5, ASKEW), max(tilt, ASKEW))
