"""A furnished room of random size and layout."""

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from training.simulator import clutter, furniture
from training.simulator.furniture import Piece
from training.simulator.render import Mesh
from training.simulator.shapes import (
    FLOOR,
    Part,
    Random,
    box,
    cushion,
    moved,
    rod,
    sheet,
    smooth_noise,
    turn,
    vertices_of,
)

CELL = 0.1  # of the map of what is taken, in metres


def ground(half_size: float = 30.0) -> Part:
    x, y = np.meshgrid(*[(-half_size, half_size)] * 2)
    return sheet(np.dstack([x, y, 0 * x]))._replace(owner=FLOOR)


class Room:
    """The floor spans from the origin to `size`."""

    def __init__(self, rng: Random) -> None:
        self.size = rng.uniform(3, 7, 2) if rng.random() < 0.8 else rng.uniform((1.8, 6), (11, 12))
        self.height = rng.uniform(2.3, 3.3)
        self._taken = np.zeros(np.ceil(self.size[::-1] / CELL).astype(int), np.uint8)
        whole = Piece([ground(), box((*self.size / 2, self.height + 0.05), (*self.size + 8, 0.1))])
        for side in range(4):
            middle, length = self._wall(side)
            whole.parts += moved(_wall(rng, length, self.height), middle, turn('z', 90 * side))
        makers, weights = list(furniture.MAKERS), np.array(list(furniture.MAKERS.values()))
        weights *= rng.gamma(1.5, 1, len(weights))  # a bedroom, an office, a store room
        count = min(30, round(self.size.prod() * rng.uniform(0.03, 0.7)) + 1)
        for index in rng.choice(len(makers), count, p=weights / weights.sum()):
            whole.add(self._fit(rng, makers[index](rng)))
        self.mesh, self.spots = Mesh(whole.parts), whole.spots

    def is_free(self, points: Array, tolerance: float = 0.0) -> bool:
        """Whether the points are inside, with at most a share `tolerance` above furniture."""
        if points[:, :2].min() < 0 or (points[:, :2] >= self.size).any():
            return False
        x, y = (points[:, :2] / CELL).astype(int).T
        return bool(self._taken[y, x].mean() <= tolerance)

    def _wall(self, side: int) -> tuple[Array, float]:
        """The middle and the length of the wall that faces 90 * side degrees."""
        share = [(0, 0.5), (0.5, 0), (1, 0.5), (0.5, 1)][side]
        return np.array([*self.size * share, 0]), self.size[1 - side % 2]

    def _fit(self, rng: Random, piece: Piece) -> Piece:
        """The piece at a free place, mostly by a wall; nothing if no place is found."""
        if rng.random() < 0.2:
            piece = piece.placed((0, 0, 0), rng.choice([-90, 90]))
        points = vertices_of(piece.parts)
        (back, right, _), (front, left, _) = points.min(0), points.max(0)
        outline = np.array([(back, right, 0), (front, right, 0), (front, left, 0), (back, left, 0)])
        for _ in range(6):
            heading, place = rng.uniform(0, 360), np.array([*rng.uniform(0, self.size), 0])
            if rng.random() < 0.6:
                side = int(rng.integers(4))
                heading, (middle, length) = 90.0 * side, self._wall(side)
                along = (rng.uniform(0.01, 0.15) - back, rng.uniform(-0.5, 0.5) * length, 0)
                place = middle + turn('z', heading) @ along
            corners = (outline @ turn('z', heading).T + place)[:, :2]
            if corners.min() < -0.1 or (corners > self.size + 0.1).any():
                continue
            footprint = np.zeros_like(self._taken)
            cv2.fillConvexPoly(footprint, (corners / CELL).astype(np.int32), 1)
            if (footprint & self._taken).sum() <= 0.12 * footprint.sum():
                self._taken |= footprint
                return piece.placed(place, heading)
        return Piece([])


def _wall(rng: Random, length: float, height: float) -> list[Part]:
    """A wall in the plane x = 0 that faces x, with what is fixed to it."""
    parts = [box((-0.06, 0, height / 2), (0.12, length, height))]
    if rng.random() < 0.45:
        parts = _wall_with_doorway(rng, length, height)
    for _ in range(rng.poisson(length * 0.5)):
        parts += moved(_fitting(rng, height), (0, rng.uniform(-0.5, 0.5) * length, 0))
    return parts


def _wall_with_doorway(rng: Random, length: float, height: float) -> list[Part]:
    width = min(rng.uniform(0.7, 1.5), length / 2)
    start = rng.uniform(-length / 2, length / 2 - width)
    spans = [(-length / 2, start, 0), (start, start + width, 2.03), (start + width, length / 2, 0)]
    parts = [
        box((-0.06, (a + b) / 2, (z + height) / 2), (0.12, b - a, height - z)) for a, b, z in spans
    ]
    parts.append(box((-rng.uniform(1, 4), 0, height / 2), (0.1, length + 8, height)))
    if rng.random() < 0.7:
        door = box((0, 0.42, 1), (0.04, 0.84, 2))
        parts += moved([door], (-0.05, start, 0), turn('z', rng.uniform(-130, 90)))
    return parts


def _fitting(rng: Random, height: float) -> list[Part]:
    kind, width = rng.random(), rng.uniform(0.3, 1.5)
    if kind < 0.35:  # a picture, a screen or a board
        return [
            box((0, 0, rng.uniform(1.1, 1.8)), (rng.uniform(0.03, 0.2), width, rng.uniform(0.3, 1)))
        ]
    if kind < 0.5:  # a curtain
        y, z = np.meshgrid(
            np.linspace(-width, width, 40) * 0.7, np.linspace(rng.uniform(0, 1), height, 4)
        )
        x = 0.13 + smooth_noise(rng, (1, 40), rng.uniform(1, 3)) * rng.uniform(0.02, 0.06) + 0 * y
        return [sheet(np.dstack([x, y, z]))]
    if kind < 0.62:  # a pillar
        return [box((0, 0, height / 2), (rng.uniform(0.2, 1), rng.uniform(0.15, 0.8), height))]
    if kind < 0.72:  # a radiator or a basin
        size = (rng.uniform(0.1, 0.5), width * 0.7, rng.uniform(0.2, 0.6))
        return [cushion((size[0] / 2, 0, rng.uniform(0.4, 0.8)), size, rng.uniform(0.1, 0.6))]
    if kind < 0.8:
        return [rod((0.08, 0, 0), (0.08, 0, height), rng.uniform(0.02, 0.12))]
    if kind < 0.9:
        return moved(clutter.garment(rng, rng.uniform(1.3, 1.9)), (0.08, 0, 0))
    level = rng.uniform(1, 1.9)
    return [
        box((0.12, 0, level), (0.25, width, 0.03)),
        *moved(clutter.small_thing(rng), (0.14, 0, level)),
    ]
