"""One person in a furnished room, seen from two sides with furniture in the way."""

from collections.abc import Iterator
from math import atan2, degrees
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import Pose
from training.simulator import figures, furniture, poses
from training.simulator.body import Body
from training.simulator.figures import Figure
from training.simulator.render import Mesh, Picture, Viewpoint, render
from training.simulator.room import Room
from training.simulator.shapes import Part, Random, turn, vertices_of
from training.simulator.snapshots import parts_of, pinhole

SCENES_IN_A_ROOM = 6
OBSTACLES = (furniture.chair, furniture.sofa, furniture.table, furniture.cabinet)
IN_THE_WAY = 0.6  # chance that a camera has one of those put between it and the person


class Pair(NamedTuple):
    pictures: list[Picture]
    viewpoints: list[Viewpoint]
    figure: Figure

    @property
    def second_in_first(self) -> Pose:
        first, second = self.viewpoints
        return first.pose.inverse @ second.pose


def pairs(rng: Random) -> Iterator[Pair]:
    """Both cameras are drawn alike, so neither is the better one. Pictures are 160x120."""
    while True:
        room, body = Room(rng), Body(rng)
        for _ in range(SCENES_IN_A_ROOM):
            figure = _placed(rng, room, body)
            if figure is None or len(viewpoints := _viewpoints(rng, room, figure.centre)) < 2:
                continue
            parts = parts_of([figure])
            for viewpoint in viewpoints:
                parts += _obstacle(rng, figure, viewpoint) if rng.random() < IN_THE_WAY else []
            meshes = [room.mesh, Mesh(parts)]
            yield Pair([render(meshes, viewpoint) for viewpoint in viewpoints], viewpoints, figure)


def _placed(rng: Random, room: Room, body: Body) -> Figure | None:
    if room.spots and rng.random() < 0.25:
        return figures.on_furniture(rng, body, room.spots[rng.integers(len(room.spots))])
    figure = figures.on_the_floor(rng, body, str(rng.choice(list(poses.ON_THE_FLOOR))))
    outline = vertices_of(figure.parts)[::25]
    places = (np.append(rng.uniform(0, room.size), 0) for _ in range(12))
    return next((figure.shifted(at) for at in places if room.is_free(outline + at, 0.1)), None)


def _viewpoints(rng: Random, room: Room, target: Array) -> list[Viewpoint]:
    found: list[Viewpoint] = []
    for _ in range(30):
        bearing, distance = rng.uniform(0, 360), rng.uniform(2.4, 4.5)
        position = target - distance * turn('z', bearing)[:, 0]
        position[2] = rng.uniform(0.6, min(2.4, room.height - 0.1))
        apart = all(abs((bearing - other.yaw + 180) % 360 - 180) > 60 for other in found)
        if len(found) < 2 and apart and room.is_free(position[None]):
            pitch = degrees(atan2(position[2] - 0.8, distance)) + rng.normal(0, 3)
            camera = pinhole(160, 120, rng.uniform(58, 85))
            found.append(Viewpoint(camera, position, bearing + rng.normal(0, 10), pitch))
    return found


def _obstacle(rng: Random, figure: Figure, viewpoint: Viewpoint) -> list[Part]:
    """Nothing, if no place is found that is clear of the person and the camera."""
    piece = OBSTACLES[rng.integers(len(OBSTACLES))](rng)
    kept_clear = np.vstack([vertices_of(figure.parts)[::25], viewpoint.position])[:, :2]
    for _ in range(4):
        place = figure.centre + rng.uniform(0.25, 0.6) * (viewpoint.position - figure.centre)
        heading = viewpoint.yaw + rng.choice([0, 180]) + rng.normal(0, 25)
        place = (place + rng.normal(0, 0.2, 3)) * (1, 1, 0)
        local = (kept_clear - place[:2]) @ turn('z', heading)[:2, :2]
        corners = vertices_of(piece.parts)[:, :2]
        if not ((local > corners.min(0)) & (local < corners.max(0))).all(1).any():
            return piece.placed(place, heading).parts
    return []
