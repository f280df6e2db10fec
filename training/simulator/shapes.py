"""Triangle meshes of the few shapes that bodies and furniture are made of."""

from collections.abc import Sequence
from functools import cache
from math import cos, radians, sin
from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array

Vector = Sequence[float] | Array
Random = np.random.Generator

THING, FLOOR, FIRST_PERSON = 0, 1, 2


class Part(NamedTuple):
    """One surface of one material. `owner` is THING, FLOOR or FIRST_PERSON plus an index."""

    vertices: Array
    faces: Array
    owner: int = THING
    black: bool = False  # it returns no depth


def turn(axis: str, degrees: float) -> Array:
    c, s = cos(radians(degrees)), sin(radians(degrees))
    if axis == 'x':
        return np.array([[1, 0, 0], [0, c, -s], [0, s, c]])
    if axis == 'y':
        return np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])


def moved(parts: Sequence[Part], offset: Vector, rotation: Array | None = None) -> list[Part]:
    matrix = np.eye(3) if rotation is None else rotation.T
    return [Part(part.vertices @ matrix + offset, *part[1:]) for part in parts]


def owned(parts: Sequence[Part], owner: int) -> list[Part]:
    return [part._replace(owner=owner) for part in parts]


def vertices_of(parts: Sequence[Part]) -> Array:
    return np.concatenate([part.vertices for part in parts])


@cache
def _grid_faces(rows: int, columns: int, closed: bool) -> Array:
    index = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    if closed:
        index = np.hstack([index, index[:, :1]])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def sheet(points: Array, closed: bool = False) -> Part:
    """The surface through a rows x columns x 3 grid; `closed` joins its sides into a tube."""
    return Part(points.reshape(-1, 3), _grid_faces(points.shape[0], points.shape[1], closed))


def _squared(values: Array, power: float) -> Array:
    return np.asarray(np.sign(values) * np.abs(values) ** power)


@cache
def _ring(sides: int, roundness: float) -> Array:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return _squared(np.stack([np.cos(angles), np.sin(angles)], -1), roundness)


def lathe(profile: Sequence[Vector] | Array, sides: int = 10, roundness: float = 1.0) -> Part:
    """A tube along z through rings given as (z, radius in x, radius in y, shift in x)."""
    rings = np.asarray(profile, float)
    points = np.empty((len(rings), sides, 3))
    points[..., :2] = rings[:, None, 1:3] * _ring(sides, roundness)
    points[..., 0] += rings[:, 3:]
    points[..., 2] = rings[:, :1]
    return sheet(points, closed=True)


@cache
def _unit_box() -> Part:
    half = 0.5**0.5
    return lathe([(-0.5, 0, 0, 0), (-0.5, half, half, 0), (0.5, half, half, 0), (0.5, 0, 0, 0)], 4)


def box(centre: Vector, size: Vector) -> Part:
    return Part(_unit_box().vertices * size + centre, _unit_box().faces)


@cache
def _unit_cushion(roundness: float) -> Part:
    latitude = np.linspace(-np.pi / 2, np.pi / 2, 8)
    radius, z = (_squared(wave(latitude), roundness) / 2 for wave in (np.cos, np.sin))
    radius[[0, -1]] = 0
    return lathe(np.stack([z, radius, radius, 0 * z], -1), 12, roundness)


def cushion(centre: Vector, size: Vector, roundness: float = 1.0) -> Part:
    """An ellipsoid at roundness 1, and nearly a box at 0.1."""
    unit = _unit_cushion(round(roundness, 1))
    return Part(unit.vertices * size + centre, unit.faces)


def drum(base: Vector, height: float, radius: float, top_radius: float | None = None) -> Part:
    top = radius if top_radius is None else top_radius
    tube = lathe([(0, 0, 0, 0), (0, radius, radius, 0), (height, top, top, 0), (height, 0, 0, 0)])
    return Part(tube.vertices + base, tube.faces)


def rod(start: Vector, end: Vector, radius: float) -> Part:
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    tube = lathe([(0, radius, radius, 0), (length, radius, radius, 0)], 5)
    return Part(tube.vertices @ aim((0, 0, 1), along / length).T + start, tube.faces)


def aim(source: Vector, target: Vector) -> Array:
    """The shortest rotation from one unit vector to another."""
    halfway = np.add(source, target) + 1e-6
    halfway /= np.linalg.norm(halfway)
    # Two mirrorings make a rotation.
    first, second = (np.eye(3) - 2 * np.outer(normal, normal) for normal in (source, halfway))
    return np.asarray(second @ first)


def smooth_noise(rng: Random, shape: Sequence[int], grain: float) -> Array:
    """Noise of about unit spread whose blotches are `grain` cells wide."""
    coarse = [max(2, round(side / grain)) for side in shape]
    noise = rng.standard_normal(coarse, dtype=np.float32)
    return cv2.resize(noise, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def crumpled(rng: Random, part: Part, amount: float, wavelength: float) -> Part:
    """Bend space by a few random waves, which makes folds in cloth and dents in upholstery."""
    phases = part.vertices @ rng.normal(0, 4 / wavelength, (3, 6)) + rng.uniform(0, 7, 6)
    return part._replace(
        vertices=part.vertices + np.sin(phases) @ rng.normal(0, amount / 2, (6, 3))
    )
