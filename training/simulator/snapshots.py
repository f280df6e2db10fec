"""Random views of random rooms with people in them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import atan2, degrees, radians, tan
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera
from training.simulator import clutter, figures
from training.simulator.body import Body
from training.simulator.figures import BETWEEN, Figure
from training.simulator.furniture import Spot, left_bedding
from training.simulator.poses import pick
from training.simulator.render import Mesh, Picture, Viewpoint, render
from training.simulator.room import Room
from training.simulator.shapes import (
    FIRST_PERSON,
    FLOOR,
    Part,
    Random,
    moved,
    owned,
    smooth_noise,
    turn,
    vertices_of,
)

MOST_PEOPLE = 6
VIEWS_OF_A_ROOM = 8
MOUNTINGS = {'floor': 1.5, 'shelf': 4.8, 'hand': 1.2, 'wall': 1.9, 'ceiling': 1.6}
HEIGHTS = {
    'floor': (0.05, 0.4), 'shelf': (0.4, 1.6), 'hand': (0.8, 1.6), 'wall': (1.6, 2.8),
    'ceiling': (2.2, 3.2),
}  # fmt: skip
FALLEN = 0.35
POLISHED = 0.05  # share of the floors that mirror the room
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
        bodies = [dressed(rng) for _ in range(3)]
        for _ in range(VIEWS_OF_A_ROOM):
            choose = clear_viewpoint if rng.random() < 0.8 else random_viewpoint
            viewpoint = choose(rng, room, width, height)
            people = random_people(rng, room, viewpoint, bodies, postures)
            parts = parts_of(people) + loose_things(rng, room, viewpoint, people)
            if rng.random() < turned and viewpoint.pitch < 45:
                viewpoint = replace(viewpoint, roll=viewpoint.roll + 90 * rng.integers(1, 4))
            polished = None
            if rng.random() < POLISHED:
                polished = smooth_noise(rng, (height, width), 30) > rng.uniform(-1.5, 0.7)
            meshes = [room.mesh, Mesh(parts)] if parts else [room.mesh]
            picture = render(meshes, viewpoint, polished)
            faces_a_cupboard = np.median(picture.depth) < min(0.9, 3 * viewpoint.position[2])
            if not faces_a_cupboard:
                yield Snapshot(picture, viewpoint, people)


def dressed(rng: Random) -> Body:
    """A few wear trousers that return no depth."""
    return Body(rng).wear_black('thigh', 'shin') if rng.random() < 0.04 else Body(rng)


def parts_of(people: Sequence[Figure | None]) -> list[Part]:
    return [
        part
        for index, one in enumerate(people)
        if one
        for part in (*owned(one.parts, FIRST_PERSON + index), *one.props)
    ]


def loose_things(rng: Random, room: Room, viewpoint: Viewpoint, people: list[Figure]) -> list[Part]:
    """Things stand and lie where people do, so that place tells nothing."""
    parts = []
    for _ in range(rng.choice(3, p=(0.42, 0.38, 0.2))):
        place = place_in_view(rng, viewpoint)
        place = _at_the_bottom_edge(rng, viewpoint, place) if rng.random() < 0.12 else place
        if all(np.hypot(*(one.centre - place)[:2]) > 0.7 for one in people):
            parts += moved(clutter.floor_thing(rng), place)
    for spot in room.spots:
        free = spot.bed and all(np.hypot(*(one.centre - spot.position)[:2]) > 1 for one in people)
        if free and in_view(viewpoint, spot) and rng.random() < 0.8:
            parts += left_bedding(rng, spot)
    return parts


def clear_viewpoint(rng: Random, room: Room, width: int, height: int) -> Viewpoint:
    """One that has little furniture right in front of it, as a user would choose."""
    for _ in range(3):
        viewpoint = random_viewpoint(rng, room, width, height)
        small = replace(viewpoint, camera=viewpoint.camera.resized(width // 8, height // 8))
        depth, owner, _ = render([room.mesh], small)
        if ((depth < 1.3) & (owner != FLOOR)).mean() < 0.15:
            break
    return viewpoint


def random_viewpoint(rng: Random, room: Room, width: int, height: int) -> Viewpoint:
    camera = pinhole(
        width, height, rng.uniform(52, 70) if rng.random() < 0.6 else rng.uniform(70, 100)
    )
    mounting = pick(rng, MOUNTINGS)
    level = min(rng.uniform(*HEIGHTS[mounting]), room.height - 0.1)
    nearest, farthest = (0.9, 2.4) if mounting == 'hand' else (2, 12)
    for _ in range(20):
        position = np.array([*rng.uniform(0.1, room.size - 0.1), level])
        target = np.array([*room.size * rng.uniform(0.2, 0.8, 2), 0.6])
        if room.spots and rng.random() < (0.5 if mounting != 'hand' else 0.9):
            target = _a_spot(rng, room.spots, 30 if mounting == 'ceiling' else 4).position
        x, y, z = target - position
        if nearest < np.hypot(x, y) < farthest and (level > 1.9 or room.is_free(position[None])):
            break
    yaw, pitch = degrees(atan2(y, x)) + rng.normal(0, 14), degrees(atan2(-z, np.hypot(x, y)))
    if mounting not in ('ceiling', 'wall') and rng.random() < (0.4 if mounting == 'floor' else 0.1):
        # A near wall, seen from the front, is much like a floor seen from above.
        position[0], yaw = min(rng.uniform(1.4, 3.2), room.size[0] - 0.1), rng.normal(180, 12)
    roll = rng.normal(0, 2.5) if rng.random() < 0.88 else rng.uniform(-45, 45)
    if mounting == 'ceiling':
        pitch = 90 - abs(rng.normal(0, 5)) if rng.random() < 0.6 else rng.uniform(45, 90)
        back = (level - 0.5) / tan(radians(pitch)) * turn('z', yaw)[:2, 0]
        position[:2] = (target[:2] - back + rng.normal(0, 0.4, 2)).clip(0.2, room.size - 0.2)
    elif mounting == 'floor':
        pitch = rng.uniform(-28, 5)
    elif mounting == 'hand':
        pitch = rng.uniform(-8, pitch + 8) if pitch > 0 else 0.0
    elif mounting == 'shelf' and rng.random() < 0.6:
        pitch = rng.normal(1, 7) if rng.random() < 0.85 else rng.uniform(-28, -5)
    else:
        pitch += rng.normal(0, 9)
    return Viewpoint(camera, position, yaw, pitch, roll)


def _a_spot(rng: Random, spots: list[Spot], for_a_bed: float) -> Spot:
    weights = np.array(
        [
            for_a_bed if spot.bed else 2 if spot.posture == 'lying' or spot.at_table else 1
            for spot in spots
        ]
    )
    return spots[rng.choice(len(spots), p=weights / weights.sum())]


def place_in_view(rng: Random, viewpoint: Viewpoint) -> Array:
    """A place on the floor ahead, out to a little past the sides of the image."""
    if viewpoint.pitch > 45:
        ahead = (
            viewpoint.position[2] / tan(radians(viewpoint.pitch)) + rng.normal(0, 0.55),
            rng.normal(0, 0.65),
            0,
        )
    else:
        distance = min(0.6 + rng.gamma(3, 0.75 if viewpoint.position[2] > 0.4 else 0.5), 7.5)
        reach = viewpoint.camera.cx / viewpoint.camera.fx * distance + 0.15
        ahead = (distance, rng.uniform(-reach, reach), 0)
    return np.asarray(turn('z', viewpoint.yaw) @ ahead + np.multiply(viewpoint.position, (1, 1, 0)))


def _at_the_bottom_edge(rng: Random, viewpoint: Viewpoint, place: Array) -> Array:
    """The place moved along its bearing to about where the floor comes into view."""
    camera, foot = viewpoint.camera, np.multiply(viewpoint.position, (1, 1, 0))
    steepest = max(radians(viewpoint.pitch) + atan2(camera.cy, camera.fy), 0.25)
    distance = max(viewpoint.position[2] / tan(steepest) + rng.normal(-0.1, 0.35), 0.9)
    return np.asarray(foot + (place - foot) * distance / np.linalg.norm(place - foot))


def in_view(viewpoint: Viewpoint, spot: Spot) -> bool:
    (x, y, z), camera = viewpoint.from_world(spot.position), viewpoint.camera
    across, down = abs(x) - z * camera.cx / camera.fx, abs(y) - z * camera.cy / camera.fy
    return bool(0.7 < z < 7 and across < 0.2 and down < 0.6)


def random_people(
    rng: Random, room: Room, viewpoint: Viewpoint, bodies: list[Body], postures: dict[str, float]
) -> list[Figure]:
    people: list[Figure] = []
    spots = [spot for spot in room.spots if in_view(viewpoint, spot)]
    count = rng.choice(MOST_PEOPLE + 1, p=[0.08, 0.3, 0.27, 0.18, 0.08, 0.05, 0.04])
    # The one who matters most is the hardest to see: fallen in front of the camera, half in view.
    fallen = viewpoint.position[2] > 0.4 and viewpoint.pitch < 45 and rng.random() < FALLEN
    for index in range(count):
        body, is_fallen = bodies[rng.integers(len(bodies))], fallen and index == 0
        if spots and not is_fallen and rng.random() < 0.5:
            spot = _a_spot(rng, spots, 8)
            clear = 1.1 if spot.posture == 'lying' else 0.45
            if all(
                np.hypot(*(one.centre - spot.position)[:2])
                > max(clear, 1.1 * (one.label == 'lying'))
                for one in people
            ):
                people.append(figures.on_furniture(rng, body, spot))
                continue
        label = 'standing' if count > 2 and rng.random() < 0.5 else pick(rng, postures)
        if is_fallen:
            figure = figures.on_the_floor(rng, body, label := 'lying')
        elif rng.random() < 0.05:
            figure = figures.in_wheelchair(rng, body, rng.uniform(0, 360))
        elif label in ('standing', 'crouching') and rng.random() < 0.15:
            figure = figures.with_something(rng, body, label)
        else:
            figure = figures.on_the_floor(rng, body, label)
        outline = vertices_of(figure.parts)[::25]
        for _ in range(20):
            place = place_in_view(rng, viewpoint)
            if is_fallen or (label == 'lying' and rng.random() < 0.2):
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
