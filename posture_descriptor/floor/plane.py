"""The floor as a plane in the camera's optical frame."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2, cos, pi, radians, sin

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import Pose

ASSUMED_HEIGHT = 1.0
STEEP = 0.9  # sine of the pitch past which an image has no way up


@dataclass(frozen=True, eq=False)
class Floor:
    up: Array  # unit vector
    height: float  # of the camera, in metres

    @classmethod
    def under(cls, height: float, pitch: float = 0.0, roll: float = 0.0) -> 'Floor':
        """Degrees: a positive pitch looks down, and a positive roll lowers the image's right."""
        pitch, roll = radians(pitch), radians(roll)
        return cls(-np.array([cos(pitch) * sin(roll), cos(pitch) * cos(roll), sin(pitch)]), height)

    @classmethod
    def beneath(cls, camera_pose: Pose) -> 'Floor':
        """The plane z = 0 of the frame that the camera's pose is given in."""
        return cls(camera_pose.rotation[2], float(camera_pose.position[2]))

    @cached_property
    def camera_pose(self) -> Pose:
        """In the floor frame, whose origin is under the camera, with x forward and z up."""
        x, y, z = self.up.tolist()
        # Looking straight down, the top of the image is forward.
        ahead = (0, 0, 1) - z * self.up if abs(z) < 0.996 else y * self.up - (0, 1, 0)
        a, b, c = (ahead / np.linalg.norm(ahead)).tolist()
        left = (y * c - z * b, z * a - x * c, x * b - y * a)
        return Pose(np.array([(a, b, c), left, (x, y, z)]), np.array([0, 0, self.height]))

    @property
    def quarters(self) -> int | None:
        """Anticlockwise quarter turns that set the image upright; None if it looks steeply down."""
        x, y, z = self.up.tolist()
        return round(atan2(x, -y) / (pi / 2)) % 4 if abs(z) < STEEP else None

    def heights(self, depth: Array, rays: Array) -> Array:
        """Each pixel's height above the floor."""
        slopes = self.up.astype(np.float32) @ rays.reshape(3, -1)
        return np.asarray(slopes.reshape(depth.shape) * depth + np.float32(self.height))
