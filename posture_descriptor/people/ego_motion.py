"""How the camera has moved since an earlier image, by point-to-plane alignment."""

from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.surfaces import flat_patches
from posture_descriptor.geometry import IDENTITY, Pose

FEWEST = 40
SCALES = (0.05, 0.025, 0.012, 0.008)  # of a good match in each round, as a share of depth
PULL = 0.003 * np.eye(6)  # towards no motion: a bare wall says nothing of motion along it
CONVERGED = 0.004  # radians and metres in one step, after which only the last round is left
GAIN = 0.015  # share by which motion must fit better than none


class _Fit(NamedTuple):
    points: Array
    normals: Array
    gaps: Array
    weights: Array
    usable: int


class IcpReference:
    """Patches of an image's fixed surfaces, to be found again in later images."""

    def __init__(self, cloud: Cloud, fixed: Array) -> None:
        points, self._normals, pixels = flat_patches(cloud, fixed)
        self._points = points
        self._origins = (pixels - cloud.focal * points[:2] / points[2]).astype(np.float32)

    def locate(self, cloud: Cloud, guess: Pose) -> Pose | None:
        """The earlier camera's pose in the present one's frame; None if their views differ."""
        if self._points.shape[1] < FEWEST:
            return None
        # Each guess builds on the last two poses, so its rounding errors would grow exponentially.
        pose = Pose.from_quaternion(guess.quaternion, guess.position)
        step = np.full(6, np.inf)
        for scale in SCALES:
            if scale != SCALES[-1] and np.abs(step).max() < CONVERGED:
                continue
            (x, y, z), (a, b, c), gaps, weights, usable = self._fit(cloud, pose, scale)
            if weights.sum() < max(FEWEST / 2, 0.25 * usable):
                return None
            slopes = np.array([y * c - z * b, z * a - x * c, x * b - y * a, a, b, c])
            weighted = slopes * (weights / weights.sum())
            # For so small a turn, the rotation vector is twice the quaternion's.
            so_far = np.array([*(2 * term for term in pose.quaternion[:3]), *pose.position])
            pull = weighted @ gaps - PULL @ so_far
            step = cv2.solve(weighted @ slopes.T + PULL, pull[:, None])[1].ravel()
            pose = Pose(cv2.Rodrigues(step[:3])[0], step[3:]) @ pose
        still = self._fit(cloud, IDENTITY, scale)
        moved = weights.sum() / usable > (1 + GAIN) * still.weights.sum() / max(still.usable, 1)
        return pose if moved else IDENTITY

    def _fit(self, cloud: Cloud, pose: Pose, scale: float) -> _Fit:
        rows, columns = cloud.depth.shape
        points, normals = pose.apply(self._points), pose.rotation @ self._normals
        u, v = self._origins + cloud.focal * points[:2] / np.maximum(points[2], 0.1)
        inside = (u >= 0) & (u < columns) & (v >= 0) & (v < rows)
        seen = cloud.points((v.astype(int) * columns + u.astype(int)) * inside)
        gaps = ((seen - points) * normals).sum(0)
        usable = inside & (seen[2] > 0)
        weights = usable / (1 + (gaps / (scale * points[2])) ** 2) ** 2
        weights *= np.abs(seen[2] - points[2]) < 0.25 * points[2]
        return _Fit(points, normals, gaps, weights, int(np.count_nonzero(usable)))
