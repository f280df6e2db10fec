"""A z-buffer renderer: parts and a camera in, exact depth and labels out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import Pose
from training.simulator.shapes import FLOOR, Part, Vector, turn, vertices_of

NEAR = 0.05
BLACK = 255  # the material that returns no depth
OPTICAL_AXES = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])


@dataclass(frozen=True)
class Viewpoint:
    """A camera in the world. Angles are degrees; a positive pitch looks down."""

    camera: Camera
    position: Vector
    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0

    @property
    def rotation(self) -> Array:
        """From the optical frame to the world."""
        body = turn('z', self.yaw) @ turn('y', self.pitch) @ turn('x', self.roll)
        return np.asarray(body @ OPTICAL_AXES)

    @property
    def pose(self) -> Pose:
        """Of the optical frame in the world."""
        return Pose(self.rotation, np.array(self.position, float))

    @property
    def floor(self) -> Floor:
        return Floor(self.rotation[2], float(self.position[2]))

    def from_world(self, points: Vector) -> Array:
        return np.asarray(np.subtract(points, self.position) @ self.rotation)


class Picture(NamedTuple):
    depth: Array  # metres, 0 where nothing is hit
    owner: Array
    material: Array  # tells neighbouring parts apart


class Mesh:
    """Parts joined once, so that a room is cheap to draw from many viewpoints."""

    def __init__(self, parts: Sequence[Part]) -> None:
        starts = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]], dtype=np.int32)
        counts = [len(part.faces) for part in parts]
        self.vertices = vertices_of(parts)
        self.faces = np.concatenate([part.faces for part in parts])
        self.faces += np.repeat(starts, counts)[:, None]
        labels = [(p.owner, BLACK if p.black else i % BLACK) for i, p in enumerate(parts)]
        self.labels = np.repeat(np.array(labels, np.uint8), counts, 0)


def render(meshes: Sequence[Mesh], viewpoint: Viewpoint, polished: Array | None = None) -> Picture:
    """Where the floor is `polished`, a mask of the image, it shows the room's reflection."""
    picture = _picture(meshes, viewpoint, reflected=False)
    if polished is None:
        return picture
    shines = polished & (picture.owner == FLOOR)
    depth = np.where(shines, _picture(meshes, viewpoint, reflected=True).depth, picture.depth)
    return Picture(depth, picture.owner * ~shines, picture.material)


def _picture(meshes: Sequence[Mesh], viewpoint: Viewpoint, reflected: bool) -> Picture:
    camera = viewpoint.camera
    nearness = np.zeros((camera.height, camera.width), np.float32)
    labels = np.zeros((2, *nearness.shape), np.uint8)
    for mesh in meshes:
        vertices = mesh.vertices * (1, 1, -1) if reflected else mesh.vertices
        drawn = mesh.labels[:, 0] != FLOOR if reflected else slice(None)
        projected = viewpoint.from_world(vertices) @ camera.matrix.T
        _draw(projected, mesh.faces[drawn], mesh.labels[drawn], nearness, labels)
    depth = np.divide(1, nearness, out=np.zeros_like(nearness), where=nearness > 0)
    return Picture(depth, labels[0], labels[1])


@numba.njit(cache=True, fastmath=True)
def _draw(points: Array, faces: Array, face_labels: Array, nearness: Array, labels: Array) -> None:
    """Rasterise in homogeneous coordinates, which needs no clipping behind the camera."""
    height, width = nearness.shape
    for face in range(len(faces)):
        ax, ay, az = points[faces[face, 0]]
        bx, by, bz = points[faces[face, 1]]
        cx, cy, cz = points[faces[face, 2]]
        if (
            max(az, bz, cz) < NEAR
            or max(ax, bx, cx) < 0
            or max(ay, by, cy) < 0
            or min(ax - width * az, bx - width * bz, cx - width * cz) > 0
            or min(ay - height * az, by - height * bz, cy - height * cz) > 0
        ):
            continue
        left, right, top, bottom = 0, width - 1, 0, height - 1
        if min(az, bz, cz) > 1e-3:
            left = max(left, int(np.ceil(min(ax / az, bx / bz, cx / cz))))
            right = min(right, int(max(ax / az, bx / bz, cx / cz)))
            top = max(top, int(np.ceil(min(ay / az, by / bz, cy / cz))))
            bottom = min(bottom, int(max(ay / az, by / bz, cy / cz)))
        if left > right or top > bottom:
            continue
        a0, a1, a2 = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
        b0, b1, b2 = cy * az - cz * ay, cz * ax - cx * az, cx * ay - cy * ax
        c0, c1, c2 = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        volume = ax * a0 + ay * a1 + az * a2
        if abs(volume) < 1e-9:
            continue
        scale = 1 / volume
        for v in range(top, bottom + 1):
            for u in range(left, right + 1):
                a = (a0 * u + a1 * v + a2) * scale
                b = (b0 * u + b1 * v + b2) * scale
                c = (c0 * u + c1 * v + c2) * scale
                if min(a, b, c) >= 0 and nearness[v, u] < a + b + c < 1 / NEAR:
                    nearness[v, u] = a + b + c
                    labels[0, v, u] = face_labels[face, 0]
                    labels[1, v, u] = face_labels[face, 1]
