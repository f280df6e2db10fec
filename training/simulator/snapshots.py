"""Random views of random rooms with people in them."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, degrees, radians, tan
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera
from training.simulator import clutter, figures
from training.simulator.body import Body
from training.simulator.figures import BETWEEN, Figure
from training.simulator.furniture import Spot
from training.simulator.poses import pick
from training.simulator.render import Mesh, Picture, Viewpoint, render
from training.simulator.room import Room
from training.simulator.shapes import FIRST_PERSON, Random, moved, owned, turn, vertices_of

MOST_PEOPLE = 6
VIEWS_OF_A_ROOM = 6
POSTURES = {
    'standing': 4.5, 'sitting': 0.8, 'lying': 4, 'bending': 1.3, 'crouching': 1.5,
    'hand_raised': 1, BETWEEN: 0.8,
}  # fmt: skip


class Snapshot(NamedTuple):
    picture: Picture
    viewpoint: Viewpoint
    people: list[Figure]


def pinhole(width: int, height: int, field_of_view: float) -> Camera:
    """A camera with that horizontal field of view, in degrees."""
    focal = width / 2 / tan(radians(field_of_view / 2))
    return Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def snapshots(
    rng: Random, width: int, height: int, postures: dict[str, float] = POSTURES, turned: float = 0
) -> Iterator[Snapshot]:
    """`turned` is the share of the cameras that are on their side or upside down."""
    while True:
        room = Room(rng)
        bodies = [Body(rng) for _ in range(3)]
        for _ in range(VIEWS_OF_A_ROOM):
            field_of_view = rng.uniform(50, 68) if rng.random() < 0.7 else rng.uniform(68, 100)
            viewpoint = _viewpoint(rng, room, pinhole(width, height, field_of_view))
            people = _people(rng, room, viewpoint, bodies, postures)
            parts = [p for i, one in enumerate(people) for p in owned(one.parts, FIRST_PERSON + i)]
            if rng.random() < 0.3:  # things stand where people do, so that place tells nothing
                place = _place_in_view(rng, viewpoint)
                place = _at_the_bottom_edge(rng, viewpoint, place) if rng.random() < 0.2 else place
                parts += moved(clutter.floor_thing(rng), place)
            if rng.random() < turned and viewpoint.pitch < 45:
                viewpoint = replace(viewpoint, roll=viewpoint.roll + 90 * rng.integers(1, 4))
            picture = render([room.mesh, Mesh(parts)] if parts else [room.mesh], viewpoint)
            faces_a_cupboard = np.median(picture.depth) < 1.1
            if not faces_a_cupboard:
                yield Snapshot(picture, viewpoint, people)


def _viewpoint(rng: Random, room: Room, camera: Camera) -> Viewpoint:
    height = rng.uniform(0.4, 1.6) if rng.random() < 0.68 else rng.uniform(1.6, 2.6)
    height = min(height, room.height - 0.1)
    for _ in range(20):
        position = np.array([*rng.uniform(0.1, room.size - 0.1), height])
        target = np.array([*room.size * rng.uniform(0.2, 0.8, 2), 0.6])
        if room.spots and rng.random() < 0.5:
            target = room.spots[rng.integers(len(room.spots))].position
        x, y, z = target - position
        if np.hypot(x, y) > 2 and (height > 1.9 or room.is_free(position[None])):
            break
    pitch = degrees(atan2(-z, np.hypot(x, y))) + rng.normal(0, 9)
    if height < 1.6 and rng.random() < 0.55:
        pitch = rng.normal(1, 7)
    roll = rng.normal(0, 2.5) if rng.random() < 0.85 else rng.uniform(-45, 45)
    viewpoint = Viewpoint(camera, position, degrees(atan2(y, x)) + rng.normal(0, 14), pitch, roll)
    if height > 2.1 and rng.random() < 0.15:  # on the ceiling
        return replace(viewpoint, pitch=rng.uniform(45, 90), roll=rng.uniform(-45, 45))
    return viewpoint


def _place_in_view(rng: Random, viewpoint: Viewpoint) -> Array:
    """A place on the floor ahead, out to a little past the sides of the image."""
    if viewpoint.pitch > 45:
        ahead = (
            viewpoint.position[2] / tan(radians(viewpoint.pitch)) + rng.normal(0, 0.8),
            rng.normal(0, 0.8),
            0,
        )
    else:
        distance = min(0.7 + rng.gamma(3, 0.75), 7.5)
        reach = viewpoint.camera.cx / viewpoint.camera.fx * distance + 0.15
        ahead = (distance, rng.uniform(-reach, reach), 0)
    return np.asarray(turn('z', viewpoint.yaw) @ ahead + np.multiply(viewpoint.position, (1, 1, 0)))


def _at_the_bottom_edge(rng: Random, viewpoint: Viewpoint, place: Array) -> Array:
    """The place moved along its bearing to about where the floor comes into view."""
    camera, foot = viewpoint.camera, np.multiply(viewpoint.position, (1, 1, 0))
    steepest = max(radians(viewpoint.pitch) + atan2(camera.cy, camera.fy), 0.25)
    distance = max(viewpoint.position[2] / tan(steepest) + rng.normal(0, 0.4), 0.9)
    return np.asarray(foot + (place - foot) * distance / np.linalg.norm(place - foot))


def _in_view(viewpoint: Viewpoint, spot: Spot) -> bool:
    x, _, z = viewpoint.from_world(spot.position)
    return bool(0.8 < z < 7 and abs(x) < z * viewpoint.camera.cx / viewpoint.camera.fx + 0.2)


def _people(
    rng: Random, room: Room, viewpoint: Viewpoint, bodies: list[Body], postures: dict[str, float]
) -> list[Figure]:
    people: list[Figure] = []
    spots = [spot for spot in room.spots if _in_view(viewpoint, spot)]
    count = rng.choice(MOST_PEOPLE + 1, p=[0.08, 0.3, 0.27, 0.18, 0.08, 0.05, 0.04])
    for _ in range(count):
        body = bodies[rng.integers(len(bodies))]
        if spots and rng.random() < 0.45:
            weights = np.array([2.5 if spot.posture == 'lying' else 1 for spot in spots])
            spot = spots[rng.choice(len(spots), p=weights / weights.sum())]
            clear = 1.1 if spot.posture == 'lying' else 0.45
            if all(
                np.hypot(*(one.centre - spot.position)[:2])
                > max(clear, 1.1 * (one.label == 'lying'))
                for one in people
            ):
                people.append(figures.on_furniture(rng, body, spot))
                continue
        label = 'standing' if count > 2 and rng.random() < 0.5 else pick(rng, postures)
        figure = figures.on_the_floor(rng, body, label)
        outline = vertices_of(figure.parts)[::25]
        for _ in range(12):
            place = _place_in_view(rng, viewpoint)
            if label == 'lying' and rng.random() < 0.35:
                place = _at_the_bottom_edge(rng, viewpoint, place)
            if people and rng.random() < 0.4:  # close enough to touch
                step = turn('z', rng.uniform(0, 360))[:, 0] * rng.uniform(0.42, 0.9)
                place = people[-1].centre * (1, 1, 0) + step
            elif rng.random() < 0.3:  # a place beyond a wall becomes one against it
                place[:2] = place[:2].clip(
                    -outline.min(0)[:2], room.size - outline.max(0)[:2] - 0.01
                )
            apart = all(np.hypot(*(one.centre - figure.centre - place)[:2]) > 0.4 for one in people)
            if apart and room.is_free(outline + place, 0.15):
                people.append(figure.shifted(place))
                break
    return people
