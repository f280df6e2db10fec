"""Rigid poses."""

from dataclasses import dataclass
from functools import cached_property
from math import copysign, hypot, isfinite
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a child frame is in its parent; it takes points from the child to the parent."""

    rotation: Array
    position: Array

    @classmethod
    def from_quaternion(cls, xyzw: ArrayLike, position: ArrayLike) -> 'Pose':
        quaternion, position = np.asarray(xyzw, float), np.asarray(position, float)
        length = hypot(*quaternion)
        if not (isfinite(length + position.sum()) and length > 0):
            raise InputError(
                f'{position.tolist()} with quaternion {quaternion.tolist()} is no pose'
            )
        x, y, z, w = (quaternion / length).tolist()
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        return cls(np.eye(3) + 2 * (w * cross + cross @ cross), position)

    @property
    def quaternion(self) -> tuple[float, float, float, float]:
        """x, y, z, w"""
        (a, b, c), (d, e, f), (g, h, i) = self.rotation.tolist()
        # Each row is the quaternion times four of one of its terms; the largest is the most exact.
        x, y, z, w = max(
            (1 + a - e - i, (1 + a - e - i, b + d, c + g, h - f)),
            (1 - a + e - i, (b + d, 1 - a + e - i, f + h, c - g)),
            (1 - a - e + i, (c + g, f + h, 1 - a - e + i, d - b)),
            (1 + a + e + i, (h - f, c - g, d - b, 1 + a + e + i)),
        )[1]
        length = copysign(hypot(x, y, z, w), w)
        return x / length, y / length, z / length, w / length

    @cached_property
    def inverse(self) -> 'Pose':
        return Pose(self.rotation.T, -(self.position @ self.rotation))

    def __matmul__(self, other: 'Pose') -> 'Pose':
        return Pose(self.rotation @ other.rotation, self.rotation @ other.position + self.position)

    def towards(self, other: 'Pose', share: float) -> 'Pose':
        """That share of the way there, turning by the shortest way."""
        turn = cv2.Rodrigues(cv2.Rodrigues(self.rotation.T @ other.rotation)[0] * share)[0]
        return Pose(self.rotation @ turn, self.position + share * (other.position - self.position))

    def apply(self, points: Array) -> Array:
        """To one point, or to 3 x N in the points' own precision."""
        if points.ndim == 1:
            return np.asarray(self.rotation @ points + self.position)
        moved = self.rotation.astype(points.dtype) @ points
        moved += self.position.astype(points.dtype)[:, None]
        return np.asarray(moved)


IDENTITY = Pose(np.eye(3), np.zeros(3))


def read_pose(position: Any, orientation: Any) -> Pose:
    """From the two parts of a Pose or a Transform message."""
    quaternion = orientation.x, orientation.y, orientation.z, orientation.w
    return Pose.from_quaternion(quaternion, (position.x, position.y, position.z))
