"""How the camera has moved since an earlier image, by point-to-plane alignment."""

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.geometry import Pose

SPACING = 5  # pixels between the points that are aligned
FEWEST = 40
SCALES = (0.05, 0.025, 0.012, 0.008)  # of a good match in each round, as a share of depth
DAMPING = 0.004 * np.eye(6)  # a bare wall says nothing of motion along it


class Landmarks:
    """Patches of an image's fixed surfaces, to be found again in later images."""

    def __init__(self, cloud: Cloud, fixed: Array) -> None:
        depth = cloud.depth * fixed
        weight = cv2.blur((depth > 0).astype(np.float32), (3, 3))
        smooth = cv2.blur(depth, (3, 3)) / np.maximum(weight, 0.1)
        grid = (cloud.rays * smooth)[:, 2::SPACING, 2::SPACING]
        middle = grid[:, 1:-1, 1:-1]
        left, right, above, below = (
            grid[:, 1:-1, :-2], grid[:, 1:-1, 2:], grid[:, :-2, 1:-1], grid[:, 2:, 1:-1]
        )  # fmt: skip
        bend = np.abs(left + right - 2 * middle)[2] + np.abs(above + below - 2 * middle)[2]
        flat = bend < 0.05 * middle[2]
        normals = np.cross((right - left)[:, flat], (below - above)[:, flat], axis=0)
        self._normals = normals / (np.linalg.norm(normals, axis=0) + 1e-9)
        self._points = middle[:, flat]
        self._pixels = np.indices(depth.shape)[::-1, 2::SPACING, 2::SPACING][:, 1:-1, 1:-1][:, flat]

    def locate(self, cloud: Cloud, guess: Pose) -> Pose | None:
        """The earlier camera's pose in the present one's frame; None if their views differ."""
        if self._points.shape[1] < FEWEST:
            return None
        rows, columns = cloud.depth.shape
        origin = self._pixels - cloud.focal * self._points[:2] / self._points[2] + 0.5
        pose = guess
        for scale in SCALES:
            points, normals = pose.apply(self._points), pose.rotation @ self._normals
            u, v = origin + cloud.focal * points[:2] / np.maximum(points[2], 0.1)
            inside = (u >= 0) & (u < columns) & (v >= 0) & (v < rows)
            seen = cloud.points((v.astype(int) * columns + u.astype(int)) * inside)
            gaps = ((seen - points) * normals).sum(0)
            usable = inside & (seen[2] > 0)
            weights = usable / (1 + (gaps / (scale * points[2])) ** 2) ** 2
            weights *= np.abs(seen[2] - points[2]) < 0.25 * points[2]
            if weights.sum() < max(FEWEST / 2, 0.25 * usable.sum()):
                return None
            (x, y, z), (a, b, c) = points, normals
            slopes = np.array([y * c - z * b, z * a - x * c, x * b - y * a, a, b, c])
            weighted = slopes * (weights / weights.sum())
            step = np.linalg.solve(weighted @ slopes.T + DAMPING, weighted @ gaps)
            pose = Pose(cv2.Rodrigues(step[:3])[0], step[3:]) @ pose
        return pose
