"""Posed bodies put down in the world."""

from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator import aids, bedding, poses
from training.simulator.body import Body
from training.simulator.furniture import Spot
from training.simulator.shapes import (
    Part,
    Random,
    Vector,
    cushion,
    moved,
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
    props: tuple[Part, ...] = ()  # what comes with them but is not them, such as a wheelchair

    def shifted(self, offset: Vector) -> 'Figure':
        parts, props = moved(self.parts, offset), tuple(moved(self.props, offset))
        return self._replace(parts=parts, centre=self.centre + offset, props=props)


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
        return covered(rng, figure, spot) if rng.random() < (0.7 if spot.bed else 0.2) else figure
    pose = (poses.at_table if spot.at_table else poses.sitting)(
        rng, spot.position[2] / body.stature
    )
    return _seated(rng, body, pose, spot, spot.heading + rng.normal(0, 12))


def _seated(rng: Random, body: Body, pose: Pose, spot: Spot, heading: float) -> Figure:
    parts, centre = body.posed(pose)
    rotation = turn('z', heading)
    offset = spot.position + rotation @ (rng.uniform(0, 0.1), 0, 0.055 * body.stature)
    return Figure(
        moved(parts, offset, rotation), rotation @ centre + offset, 'sitting', body.stature, True
    )


def covered(rng: Random, figure: Figure, spot: Spot) -> Figure:
    """Under a cover, from the waist down to all over. What lies on the body counts as body."""
    rotation = turn('z', spot.heading)
    local = moved(figure.parts, -spot.position @ rotation, rotation.T)
    start = rng.uniform(-1.0, -0.4) if spot.bed and rng.random() < 0.7 else rng.uniform(-0.5, 0)
    cover = bedding.draped(rng, local, start, spot.bed or (-0.45, 0.45))
    over, beside = moved(cover, spot.position, rotation)
    return figure._replace(parts=[*figure.parts, over], props=(beside,))


def in_wheelchair(rng: Random, body: Body, heading: float) -> Figure:
    seat = Spot(np.array([-0.03, 0, aids.SEAT - 0.015]), 0, 'sitting')
    pose = poses.sitting(rng, (aids.SEAT - aids.FOOTREST) / body.stature)
    figure = _seated(rng, body, pose, seat, heading)
    return figure._replace(props=tuple(moved(aids.wheelchair(rng), (0, 0, 0), turn('z', heading))))


def with_something(rng: Random, body: Body, label: str) -> Figure:
    """Behind a walking frame, or with a box, a board or a bag in the hands."""
    heading, pose = rng.uniform(0, 360), poses.holding(rng, poses.BY_NAME[label](rng))
    figure = put_down(body, pose, label, (0, 0, 0), heading)
    if label == 'standing' and rng.random() < 0.4:
        things = aids.walking_frame(rng)
    else:
        size = rng.uniform((0.02, 0.2, 0.15), (0.3, 0.6, 0.5))
        place = (rng.uniform(0.3, 0.5), rng.normal(0, 0.15), figure.centre[2] - rng.uniform(0, 0.4))
        thing = cushion((0, 0, 0), size, rng.choice([0.1, 0.1, 0.6]))
        things = moved([thing], place, turn('x', rng.normal(0, 15)) @ turn('y', rng.normal(0, 20)))
    return figure._replace(props=tuple(moved(things, (0, 0, 0), turn('z', heading))))
