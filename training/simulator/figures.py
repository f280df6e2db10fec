"""Posed bodies put down in the world."""

from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from training.simulator import poses
from training.simulator.body import Body
from training.simulator.furniture import Spot
from training.simulator.shapes import (
    Part,
    Random,
    Vector,
    moved,
    sheet,
    smooth_noise,
    turn,
    vertices_of,
)
from training.simulator.skeleton import Pose

BETWEEN = 'between'  # on the way from one posture to another, so with no label


class Figure(NamedTuple):
    parts: list[Part]
    centre: Array  # the middle of the trunk
    label: str
    stature: float
    on_furniture: bool = False

    def shifted(self, offset: Vector) -> 'Figure':
        return self._replace(parts=moved(self.parts, offset), centre=self.centre + offset)


def put_down(body: Body, pose: Pose, label: str, place: Vector, heading: float) -> Figure:
    """With the pelvis over `place`, and the body resting at its height."""
    parts, centre = body.posed(pose)
    heights = vertices_of(parts)[:, 2]
    # A lying body flattens a little, and a stray hand does not carry it.
    lowest = np.quantile(heights, 0.04 * min(1.0, 10 * pose.slack))
    rotation, offset = turn('z', heading), np.add(place, (0, 0, -lowest))
    return Figure(moved(parts, offset, rotation), rotation @ centre + offset, label, body.stature)


def on_the_floor(rng: Random, body: Body, label: str) -> Figure:
    if label == BETWEEN:
        start, end = (
            poses.ON_THE_FLOOR[name](rng) for name in rng.choice(list(poses.ON_THE_FLOOR), 2)
        )
        pose = start.towards(end, rng.uniform(0.2, 0.8))
        pose.slack = 0
    else:
        pose = poses.BY_NAME[label](rng)
    return put_down(body, pose, label, (0, 0, 0), rng.uniform(0, 360))


def on_furniture(rng: Random, body: Body, spot: Spot) -> Figure:
    if spot.posture == 'lying':
        pose = poses.lying(rng, sprawl=spot.width / 2)
        sunk = spot.position - (0, 0, rng.uniform(0, 0.06))
        figure = put_down(body, pose, 'lying', sunk, spot.heading + rng.normal(0, 6))
        figure = figure._replace(on_furniture=True)
        return _covered(rng, figure, spot) if rng.random() < 0.2 else figure
    parts, centre = body.posed(poses.sitting(rng, spot.position[2] / body.stature))
    rotation = turn('z', spot.heading + rng.normal(0, 12))
    offset = spot.position + rotation @ (rng.uniform(0, 0.1), 0, 0.055 * body.stature)
    return Figure(
        moved(parts, offset, rotation), rotation @ centre + offset, 'sitting', body.stature, True
    )


def _covered(rng: Random, figure: Figure, spot: Spot) -> Figure:
    """Drape a blanket from the waist or the chest down. What lies over the body counts as body."""
    rotation, cell = turn('z', spot.heading), 0.06
    local = (vertices_of(figure.parts) - spot.position) @ rotation
    x, y = np.meshgrid(np.arange(rng.uniform(-0.45, 0), 1.1, cell), np.arange(-0.6, 0.6, cell))
    column, row = ((local[:, :2] - (x[0, 0], y[0, 0])) / cell).round().astype(int).T
    inside = (column >= 0) & (column < x.shape[1]) & (row >= 0) & (row < x.shape[0])
    z = np.zeros(x.shape, np.float32)
    np.maximum.at(z, (row[inside], column[inside]), local[inside, 2])
    z = cv2.blur(cv2.dilate(z, np.ones((3, 3))), (3, 3))
    blanket = sheet(np.dstack([x, y, z + 0.02 + 0.012 * smooth_noise(rng, x.shape, 2)]))
    blanket = blanket._replace(faces=blanket.faces[z.ravel()[blanket.faces].max(1) > 0.07])
    return figure._replace(parts=figure.parts + moved([blanket], spot.position, rotation))
