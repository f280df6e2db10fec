"""What the cameras see of the space above the floor.

A list of people cannot tell an empty place from a hidden one, or one view from another. This can.
"""

from dataclasses import dataclass
from math import prod

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.geometry import Pose

CELL, CORNER, SHAPE = 0.2, (-3.0, -5.0), (51, 51)  # metres, and x, y of the first cell
HEIGHTS = np.array([0.1, 0.3, 0.45, 0.6, 0.8, 0.95, 1.1])  # of the probes, one for each bit
LOW = 0b1111  # the probes that someone on the floor would block
FURNITURE = 0x80  # the last bit: something that could be a seat or a bed is seen there
SIGNATURE = 24, 18  # columns and rows
SAME_VIEW, FEWEST_COMPARED = 0.7, 20  # share and number of the signature's cells
_PROBES = np.stack(
    np.meshgrid(
        *(start + CELL * np.arange(count) for start, count in zip(CORNER, SHAPE, strict=True)),
        HEIGHTS,
        indexing='ij',
    )
).reshape(3, -1).astype(np.float32)  # fmt: skip


class Probes:
    """A lattice of points above the floor, as one camera sees them."""

    def __init__(self, camera: Camera, stride: int, pose: Pose) -> None:
        """`pose` is the camera's in the floor frame, and `stride` that of its clouds."""
        self._camera, self._stride, self._pose = camera, stride, pose
        points = pose.inverse.apply(_PROBES)
        ahead, pixels = camera.pixels(points)
        u, v = pixels.T // stride
        inside = (u >= 0) & (u < camera.width // stride) & (v >= 0) & (v < camera.height // stride)
        indices, self._columns, self._rows = ahead[inside], u[inside], v[inside]
        self._bits = indices + indices // len(HEIGHTS) * (8 - len(HEIGHTS))
        self._depths = points[2].take(indices) * 1.01 + 0.02

    def fit(self, camera: Camera, stride: int, pose: Pose) -> bool:
        """Projecting is most of the work, and a fixed camera's floor only trembles."""
        return (
            (camera, stride) == (self._camera, self._stride)
            and bool(np.abs(pose.position - self._pose.position).max() < 0.02)
            and bool(np.abs(pose.rotation - self._pose.rotation).max() < 0.006)
        )

    def look(self, depth: Array) -> tuple[Array, Array]:
        """A byte for each cell: the probes that are seen through, and those that nothing is seen
        to hide. The second also has those with no reading behind them."""
        behind = depth[self._rows, self._columns]
        free = behind > self._depths
        return self._packed(free), self._packed(free | (behind == 0))

    def _packed(self, marked: Array) -> Array:
        bits = np.zeros(8 * prod(SHAPE), bool)
        bits[self._bits] = marked
        return np.packbits(bits, bitorder='little').reshape(SHAPE)


def furniture_in(points: Array) -> Array:
    """A byte for each cell, from 3 x N points in the floor frame."""
    x, y, z = points
    rows, columns = (np.rint((v - start) / CELL) for v, start in zip((x, y), CORNER, strict=True))
    kept = (z > 0.25) & (z < 0.9) & (np.minimum(rows, columns) >= 0)
    kept &= (rows < SHAPE[0]) & (columns < SHAPE[1])
    cells = np.zeros(SHAPE, np.uint8)
    cells.put((rows * SHAPE[1] + columns)[kept].astype(np.intp), FURNITURE)
    return cells


def signature_of(cloud: Cloud, heights: Array, people: Array) -> Array:
    """A thumbnail of the walls and furniture. The floor is left out, since it looks the same
    whichever way a camera turns."""
    near_people = cv2.dilate(people.view(np.uint8), np.ones((5, 5), np.uint8))
    depth = cloud.depth * ((heights > 0.15) & (near_people == 0))
    return np.ravel(cv2.resize(depth, SIGNATURE, interpolation=cv2.INTER_NEAREST))


def is_same_view(first: Array, second: Array) -> bool:
    """By signatures. Two views of nothing but floor count as the same."""
    both = (first > 0) & (second > 0)
    if np.count_nonzero(both) < FEWEST_COMPARED:
        return bool(max(np.count_nonzero(first), np.count_nonzero(second)) < 3 * FEWEST_COMPARED)
    return bool((np.abs(first - second) < 0.04 + 0.025 * first)[both].mean() >= SAME_VIEW)


@dataclass(frozen=True, eq=False)
class FreeSpace:
    """Places are x, y in the floor frame."""

    cells: Array  # SHAPE bytes, with a bit for each of HEIGHTS that is seen through

    def is_empty(self, x: float, y: float) -> bool:
        """Whether it is plain that nobody is on the floor there."""
        around = self._around(x, y, 1)
        return around.size == 4 and bool((around & LOW == LOW).all())

    def lowest_seen(self, x: float, y: float) -> float:
        """The height down to which the place and most of what is round it are seen to be free;
        infinite if there is none."""
        near, around = self._counts(x, y, 1)[:-1], self._counts(x, y, 2)[:-1]
        return float(HEIGHTS[(near == 4) & (around >= 12)].min(initial=np.inf))

    def hides_the_floor(self, x: float, y: float) -> bool:
        return bool(self._counts(x, y, 2)[0] < 8)

    def is_on_furniture(self, x: float, y: float) -> bool:
        return bool(self._counts(x, y, 2)[-1] >= 11)

    def _counts(self, x: float, y: float, reach: int) -> Array:
        """Of the cells round the place, how many have each bit."""
        cells = self._around(x, y, reach).reshape(-1, 1)
        return np.asarray(np.unpackbits(cells, 1, bitorder='little').sum(0))

    def _around(self, x: float, y: float, reach: int) -> Array:
        row, column = (int((v - c) // CELL) + 1 for v, c in zip((x, y), CORNER, strict=True))
        rows, columns = (slice(max(n - reach, 0), max(n + reach, 0)) for n in (row, column))
        return self.cells[rows, columns]
