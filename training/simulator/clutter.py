"""Loose things and animals: what stands about in a room and is not a person.

Each stands on z = 0 about the origin.
"""

from collections.abc import Callable

import numpy as np

from training.simulator import aids, bedding
from training.simulator.poses import pick
from training.simulator.shapes import (
    Part,
    Random,
    box,
    crumpled,
    cushion,
    drum,
    lathe,
    moved,
    rod,
    sheet,
    smooth_noise,
    turn,
)


def carton(rng: Random, size: float = 0.6) -> list[Part]:
    parts, height = [], 0.0
    for _ in range(rng.integers(1, 4)):
        sides = rng.uniform(0.2, 1, 3) * size
        layer = box((0, 0, height + sides[2] / 2), sides)
        parts += moved([layer], (*rng.normal(0, size / 12, 2), 0), turn('z', rng.normal(0, 15)))
        height += sides[2]
    return parts


def bag(rng: Random, size: float = 0.6) -> list[Part]:
    sides = rng.uniform(0.3, 1, 3) * size
    shape = cushion((0, 0, sides[2] * 0.45), sides, rng.uniform(0.3, 1))
    return [crumpled(rng, shape, rng.uniform(0, 0.06) * size, size / 2)]


def vase(rng: Random, size: float = 0.7) -> list[Part]:
    radii = np.append(rng.uniform(0.08, 0.3) * rng.uniform(0.4, 1, 5), 0) * size
    heights = np.append(np.linspace(0, 1, 5), 1) * rng.uniform(0.4, 1.1) * size
    return [lathe(np.stack([heights, radii, radii, 0 * radii], -1))]


def laundry(rng: Random, size: float = 0.9) -> list[Part]:
    """Cloth dropped in a heap."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 14)] * 2)
    mound = np.clip(1 - np.hypot(x, y) ** 2, 0, 1) ** 0.6
    z = mound * (1 + 0.35 * smooth_noise(rng, x.shape, rng.uniform(1.5, 4))) - 0.1
    scale = rng.uniform((0.25, 0.2, 0.05), (0.6, 0.45, 0.22)) * size
    return [sheet(np.dstack([x, y, z]) * scale)]


def plant(rng: Random, size: float = 1.7) -> list[Part]:
    height, spread = rng.uniform(0.4, 1) * size, rng.uniform(0.06, 0.16) * size
    parts = [drum((0, 0, 0), 0.18 * size, 0.07 * size, 0.1 * size)]
    parts.append(rod((0, 0, 0), (0, 0, height * 0.8), 0.012))
    leaf = rng.uniform(0.04, 0.12) * size
    for _ in range(rng.integers(12, 36)):
        corners = rng.normal(0, leaf / 2, (2, 2, 3))
        centre = (*rng.normal(0, spread * 0.7, 2), rng.uniform(0.35, 1) * height)
        parts.append(sheet(corners + centre))
    return parts


def lamp(rng: Random, size: float = 1.8) -> list[Part]:
    height, radius = rng.uniform(0.65, 1) * size, rng.uniform(0.08, 0.22)
    shade = drum((0, 0, height - 0.2), 0.25, radius, radius * rng.uniform(0.4, 1))
    if rng.random() < 0.4:  # a globe or a fan
        shade = cushion(
            (0, 0, height - 0.1), (radius * rng.uniform(0.5, 2), 2 * radius, 2 * radius)
        )
    return [drum((0, 0, 0), 0.03, 0.13), rod((0, 0, 0), (0, 0, height), 0.018), shade]


def screen(rng: Random, size: float = 0.7) -> list[Part]:
    width = rng.uniform(0.55, 1.2) * size
    panel = box((0, 0, 0.1 + width * 0.3), (0.04, width, width * 0.6))
    return [panel, box((-0.03, 0, 0.1), (0.05, 0.08, 0.2)), drum((0, 0, 0), 0.02, 0.12)]


def garment(rng: Random, top: float) -> list[Part]:
    """A coat or a towel that hangs from the height `top`."""
    length, width, depth = rng.uniform((0.5, 0.12, 0.04), (1.15, 0.26, 0.12))
    profile = [(0, 0.1), (0.1, rng.uniform(0.4, 1)), (0.3, 0.9), (0.6, 1), (0.8, 1), (1, 1.05)]
    rings = [(top - length * t, depth * w, width * w, 0) for t, w in profile]
    return [crumpled(rng, lathe(rings, 12), 0.025, 0.2)]


def coat_stand(rng: Random) -> list[Part]:
    parts = [drum((0, 0, 0), 0.04, 0.2), rod((0, 0, 0), (0, 0, 1.8), 0.02)]
    for _ in range(rng.integers(1, 4)):
        coat = moved(garment(rng, rng.uniform(1.4, 1.75)), (0.1, 0, 0))
        parts += moved(coat, (0, 0, 0), turn('z', rng.uniform(0, 360)))
    return parts


def machine(rng: Random) -> list[Part]:
    """A stack of hard shapes: a service robot, a water cooler, a heater, a bin."""
    parts, height = [], 0.0
    for _ in range(rng.integers(1, 6)):
        sides = rng.uniform((0.08, 0.08, 0.12), (0.5, 0.55, 0.55))
        if rng.random() < 0.4:
            parts.append(drum((0, 0, height), sides[2], sides[0] / 2))
        else:
            parts.append(cushion((0, 0, height + sides[2] / 2), sides, rng.uniform(0.1, 0.6)))
        height += sides[2] * 0.95
    return parts


def frame(rng: Random) -> list[Part]:
    """Rods with perhaps a board: a tripod, a ladder, an easel, a drying rack."""
    height, foot = rng.uniform((0.7, 0.2), (1.8, 0.45))
    top = rng.uniform(0, foot)
    corners = [(1, 1), (1, -1), (-1, -1), (-1, 1)]
    parts = [rod((x * foot, y * foot, 0), (0, y * top, height), 0.02) for x, y in corners]
    for share in np.linspace(0.2, 0.95, rng.integers(0, 6)):
        x, y = foot * (1 - share), foot + (top - foot) * share
        parts.append(rod((x, -y, share * height), (x, y, share * height), 0.02))
    if rng.random() < 0.5:
        parts.append(box((0.1, 0, height * 0.8), rng.uniform((0.02, 0.2, 0.2), (0.15, 0.8, 0.7))))
    return parts


def apparatus(rng: Random) -> list[Part]:
    """Columns, struts and housings at any angle: gym gear, a robot's base, a hoist, a pram."""
    parts, size = [], rng.uniform(0.5, 1.3)
    for _ in range(rng.integers(2, 7)):
        start = np.array([*rng.normal(0, 0.25, 2), rng.choice([0, 0, rng.uniform(0, 0.8)])]) * size
        way = turn('z', rng.uniform(0, 360)) @ turn('y', rng.choice([0, 0, 90, rng.uniform(0, 70)]))
        length, girth = rng.uniform(0.3, 1.4) * size, rng.uniform(0.15, 0.55) ** 2
        shape = drum((0, 0, 0), length, girth / 2)
        if rng.random() < 0.6:
            sides = (girth, girth * rng.uniform(0.5, 2), length)
            shape = cushion((0, 0, length / 2), sides, rng.uniform(0.1, 0.6))
        parts += moved([shape], start, way)
    return parts


def ladder(rng: Random) -> list[Part]:
    height, half, foot = rng.uniform((1.0, 0.18, 0.3), (2.3, 0.3, 0.6))
    parts = [
        rod((x, 1.3 * y, 0), (0, y, height), 0.035) for x in (-foot, foot) for y in (-half, half)
    ]
    steps = np.arange(0.27, height, 0.27)
    return parts + [box((foot * (1 - z / height), 0, z), (0.1, 2.2 * half, 0.03)) for z in steps]


def vacuum(rng: Random) -> list[Part]:
    return [drum((0, 0, 0.01), rng.uniform(0.07, 0.1), 0.17), drum((0.05, 0, 0.1), 0.02, 0.04)]


def pet(rng: Random, shoulder: float | None = None, style: str | None = None) -> list[Part]:
    """A cat (shoulder 0.22 m) up to a large dog (0.7 m), standing, sitting or lying."""
    style = style or pick(rng, {'standing': 3, 'sitting': 1, 'lying': 1.5})
    girth = rng.uniform(0.36, 0.5)
    pitch = -45 if style == 'sitting' else 0
    height = {'standing': 1 - girth / 2, 'sitting': 0.55, 'lying': girth / 2}[style]
    trunk = moved(
        [cushion((0, 0, 0), (1.25, girth * 0.85, girth), 0.8)], (0, 0, height), turn('y', pitch)
    )
    front, rear = (turn('y', pitch) @ (x, 0, 0) + (0, 0, height) for x in (0.45, -0.45))
    head = front + np.array([rng.uniform(0.2, 0.35), rng.normal(0, 0.1), rng.uniform(0, 0.35)])
    skull = [cushion((0, 0, 0), (0.32, 0.26, 0.26)), cushion((0.19, 0, -0.04), (0.24, 0.13, 0.12))]
    skull += [cushion((-0.04, y, 0.14), (0.05, 0.08, 0.16)) for y in (-0.09, 0.09)]
    parts = [*trunk, rod(front, head, 0.12), *moved(skull, head, turn('z', rng.normal(0, 30)))]
    parts.append(
        rod(rear, rear + np.array([-0.5, rng.normal(0, 0.2), rng.uniform(-0.2, 0.4)]), 0.035)
    )
    for joint in (front, rear):
        for y in (-0.11, 0.11):
            reach = 0.45 if style == 'lying' else rng.normal(0, 0.12)
            parts.append(rod(np.add(joint, (0, y, 0)), (joint[0] + reach, y * 1.3, 0.02), 0.06))
    return moved(parts, (0, 0, 0), np.eye(3) * (shoulder or rng.uniform(0.2, 0.7)))


def _any(rng: Random, makers: dict[Callable[..., list[Part]], float], *size: float) -> list[Part]:
    weights = np.array(list(makers.values()))
    maker = list(makers)[rng.choice(len(makers), p=weights / weights.sum())]
    return moved(maker(rng, *size), (0, 0, 0), turn('z', rng.uniform(0, 360)))


def small_thing(rng: Random) -> list[Part]:
    makers = {carton: 4, bag: 2, vase: 3, plant: 0.5, lamp: 0.6, screen: 1.5, laundry: 0.5}
    return _any(rng, dict(makers), rng.uniform(0.15, 0.55))


def floor_thing(rng: Random) -> list[Part]:
    return _any(rng, {
        carton: 3, bag: 2.5, vase: 1.5, laundry: 1, plant: 1.5, lamp: 1, coat_stand: 0.8,
        machine: 2, frame: 1.2, vacuum: 0.4, pet: 2.5, apparatus: 4, ladder: 2,
        bedding.heap: 1.3, bedding.dropped_clothes: 1.6, aids.wheelchair: 0.7,
        aids.walking_frame: 0.5,
    })  # fmt: skip
