"""Furniture of random make. Each piece stands on z = 0 about the origin and faces x."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator import bedding, clutter
from training.simulator.shapes import (
    Part,
    Random,
    Vector,
    box,
    crumpled,
    cushion,
    drum,
    moved,
    rod,
    sheet,
    smooth_noise,
    turn,
)


class Spot(NamedTuple):
    """Where the pelvis of someone who sits or lies touches the furniture."""

    position: Array
    heading: float
    posture: str
    width: float = 0.5
    at_table: bool = False
    bed: tuple[float, float] | None = None  # the sides of a bed that a cover may go on, in y


@dataclass
class Piece:
    parts: list[Part]
    spots: list[Spot] = field(default_factory=list)

    def placed(self, offset: Vector, heading: float) -> 'Piece':
        rotation = turn('z', heading)
        spots = [
            spot._replace(
                position=rotation @ spot.position + offset, heading=spot.heading + heading
            )
            for spot in self.spots
        ]
        return replace(self, parts=moved(self.parts, offset, rotation), spots=spots)

    def add(self, other: 'Piece') -> None:
        self.parts += other.parts
        self.spots += other.spots


def _legs(depth: float, width: float, height: float, thickness: float) -> list[Part]:
    return [
        box(
            (x * (depth - thickness), y * (width - thickness), height / 2),
            (thickness, thickness, height),
        )
        for x in (-0.5, 0.5)
        for y in (-0.5, 0.5)
    ]


def _things_on(rng: Random, depth: float, width: float, height: float, most: int) -> list[Part]:
    parts = []
    for _ in range(rng.integers(0, most + 1)):
        place = (rng.uniform(-0.35, 0.35) * depth, rng.uniform(-0.45, 0.45) * width, height)
        parts += moved(clutter.small_thing(rng), place)
    return parts


def _pillow(rng: Random, centre: Vector, tilt: float) -> list[Part]:
    shape = cushion(
        (0, 0, 0), rng.uniform((0.32, 0.35, 0.1), (0.5, 0.7, 0.2)), rng.uniform(0.4, 0.9)
    )
    rotation = turn('z', rng.normal(0, 18)) @ turn('y', tilt)
    return moved([crumpled(rng, shape, 0.015, 0.3)], centre, rotation)


def chair(rng: Random) -> Piece:
    height, depth, width = rng.uniform((0.4, 0.38, 0.38), (0.53, 0.5, 0.54))
    pad, soft = rng.uniform(0.025, 0.11), rng.uniform(0.1, 0.7)
    parts = [cushion((0, 0, height - pad / 2), (depth, width, pad), soft)]
    swivels = rng.random() < 0.4
    if swivels:
        parts.append(rod((0, 0, 0.08), (0, 0, height - pad), 0.03))
        for angle in np.arange(5) * 72 + rng.uniform(0, 72):
            parts.append(rod((0, 0, 0.11), turn('z', angle) @ (0.31, 0, 0.04), 0.025))
    else:
        parts += _legs(depth, width, height - pad, rng.uniform(0.02, 0.05))
    if rng.random() < 0.9:
        top = rng.uniform(0.35, 0.8 if swivels else 0.58)
        panel = top * rng.uniform(0.35, 1)
        back = [
            cushion((0, 0, top - panel / 2), (pad, width * rng.uniform(0.8, 1.05), panel), soft)
        ]
        posts = [0.0] if swivels else np.linspace(-0.45, 0.45, rng.choice([2, 2, 4, 5])) * width
        back += [box((-0.01, y, top / 2 - 0.04), (0.03, 0.035, top)) for y in posts]
        if swivels and rng.random() < 0.25:
            back.append(cushion((0.02, 0, top + 0.08), (0.08, 0.27, 0.17), 0.6))
        if rng.random() < 0.15:  # a jacket over the back
            jacket = cushion((0, 0, top - 0.28), (0.17, width + 0.1, 0.64), 0.5)
            back.append(crumpled(rng, jacket, 0.02, 0.2))
        parts += moved(back, (-depth / 2, 0, height), turn('y', -rng.uniform(2, 18)))
    if rng.random() < 0.4:
        for y in (-width / 2 - 0.02, width / 2 + 0.02):
            parts.append(cushion((-0.03, y, height + 0.2), (depth * 0.8, 0.06, 0.04), 0.4))
            parts.append(box((0.08, y, height + 0.08), (0.03, 0.03, 0.24)))
    if rng.random() < 0.18:
        things = clutter.bag(rng, 0.45) if rng.random() < 0.6 else clutter.laundry(rng, 0.6)
        if rng.random() < 0.5:
            things += moved(
                clutter.bag(rng, 0.55), (rng.uniform(0, 0.35), rng.normal(0, 0.2), -height)
            )
        return Piece(parts + moved(things, (0, 0, height)))
    return Piece(parts, [Spot(np.array([0.14 - depth / 2, 0, height - 0.015]), 0, 'sitting')])


def sofa(rng: Random, seats: int | None = None) -> Piece:
    seats = seats or int(rng.choice([1, 1, 2, 3, 3, 3]))
    height, depth, each, back, thick = rng.uniform(
        (0.34, 0.5, 0.52, 0.28, 0.1), (0.5, 0.8, 0.72, 0.58, 0.28)
    )
    width, soft, lift = seats * each, rng.uniform(0.1, 0.6), rng.uniform(0, 0.2)
    base = height - 0.1 - lift
    parts = [
        cushion((0, 0, lift + base / 2), (depth, width, base), 0.1),
        *_legs(depth, width, lift + 0.02, 0.05),
    ]
    divisions = seats if rng.random() < 0.6 else 1
    recline = turn('y', -rng.uniform(0, 22))
    for y in (np.arange(divisions) + 0.5 - divisions / 2) * width / divisions:
        parts.append(
            cushion((0, y, height - 0.09), (depth + 0.04, width / divisions * 1.03, 0.18), soft)
        )
        rest = cushion(
            (-thick / 2, 0, back / 2 - 0.08), (thick, width / divisions * 1.04, back + 0.2), soft
        )
        parts += moved([rest], (-depth / 2, y, height), recline)
    if rng.random() < 0.75:
        arm, rise = rng.uniform((0.07, 0.08), (0.27, 0.3))
        for y in (-(width + arm) / 2, (width + arm) / 2):
            size = (depth + thick, arm, height + rise - lift)
            parts.append(cushion((-thick / 2, y, lift + size[2] / 2), size, soft))
    if rng.random() < 0.3:  # a folded quilt, or a thick cover
        size = rng.uniform((0.6 * depth, 0.5 * width, 0.06), (1.1 * depth, width, 0.24))
        quilt = cushion((depth / 2 - size[0] / 2, 0, height - 0.03), size, rng.uniform(0.3, 0.8))
        parts.append(crumpled(rng, quilt, rng.uniform(0, 0.015), 0.4))
    sag = rng.uniform(0, 0.014)
    parts = [crumpled(rng, part, sag, 0.5) for part in parts]
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        place = (0.1 - depth / 2, rng.uniform(-0.45, 0.45) * width, height + 0.14)
        parts += _pillow(rng, place, rng.uniform(20, 75))
    if rng.random() < 0.2:
        parts += moved(clutter.laundry(rng, 0.8), (0, rng.uniform(-0.3, 0.3) * width, height))
    spots = [
        Spot(np.array([depth / 2 - rng.uniform(0.22, 0.42), y, height - 0.04]), 0, 'sitting')
        for y in (np.arange(seats) + 0.5 - seats / 2) * each
    ]
    if seats == 3:
        spots += [
            Spot(np.array([0.03, 0, height - 0.03]), way, 'lying', depth) for way in (-90, 90)
        ]
    return Piece(parts, spots)


def bed(rng: Random) -> Piece:
    height, length, width = rng.uniform((0.28, 1.9, 0.8), (0.68, 2.1, 1.8))
    lift = rng.uniform(0, height - 0.25)
    mattress = cushion((0, 0, height - 0.11), (length, width, 0.22), rng.uniform(0.1, 0.3))
    parts = [mattress, *_legs(length, width, height - 0.2, 0.06)]
    parts.append(box((0, 0, (lift + height - 0.15) / 2), (length, width, height - 0.15 - lift)))
    for x, chance, most in ((-length / 2, 0.7, 0.6), (length / 2, 0.25, 0.25)):
        if rng.random() < chance:
            top = height + rng.uniform(0.05, most)
            parts.append(box((x, 0, top / 2), (0.05, width + 0.05, top)))
    for _ in range(rng.integers(0, 4)):
        place = (0.28 - length / 2, rng.uniform(-1, 1) * (width / 2 - 0.3), height + 0.05)
        parts += _pillow(rng, place, rng.uniform(0, 35))
    if rng.random() < 0.7:  # a duvet, from smooth to rumpled
        x, y = np.meshgrid(
            np.linspace(rng.uniform(-0.3, 0.1), 0.52, 24), np.linspace(-0.54, 0.54, 18)
        )
        folds = (
            np.abs(smooth_noise(rng, x.shape, rng.uniform(1.5, 5))) * rng.uniform(0.05, 0.3) ** 2
        )
        z = height + 0.02 + folds
        z[[0, -1]] = z[:, [-1]] = height - 0.22
        z[1:-1, 0] = height - 0.02
        parts.append(sheet(np.dstack([x * length, y * width, z])))
    if rng.random() < 0.3:
        thing = clutter.laundry(rng, 1.1) if rng.random() < 0.6 else clutter.bag(rng, 0.5)
        parts += moved(thing, (rng.uniform(-0.5, 0.6), rng.uniform(-0.2, 0.2) * width, height))
    spots = [
        Spot(np.array([0, rng.uniform(-1, 1) * (width / 2 - 0.35), height]), way, 'lying', width)
        for way in (0, 0, 180)
    ]
    for side in (-1, 1):
        edge = np.array([rng.uniform(-0.4, 0.7), side * (width / 2 - 0.25), height - 0.03])
        spots.append(Spot(edge, side * 90, 'sitting'))
    return Piece(parts, spots)


def table(rng: Random) -> Piece:
    low = rng.random() < 0.25
    height = rng.uniform(0.3, 0.5) if low else rng.uniform(0.68, 0.8)
    depth, width = rng.uniform((0.45, 0.6), (0.95, 1.9))
    if rng.random() < 0.15:
        width = depth = depth + 0.2
        parts = [drum((0, 0, height - 0.03), 0.03, depth / 2), drum((0, 0, 0), height, 0.05)]
    else:
        thickness = rng.uniform(0.02, 0.1)
        parts = [box((0, 0, height - thickness / 2), (depth, width, thickness))]
        parts += _legs(depth * 0.95, width * 0.95, height - 0.02, rng.uniform(0.03, 0.07))
        if rng.random() < 0.35:
            parts.append(
                box(
                    (0, rng.choice([-1, 1]) * (width / 2 - 0.2), height / 2),
                    (depth, 0.4, height - 0.04),
                )
            )
    piece = Piece(parts + _things_on(rng, depth, width, height, 7))
    for _ in range(0 if low else rng.integers(0, 4)):
        side = rng.choice([1, 1, -1])
        place = (side * (depth / 2 + rng.uniform(0.05, 0.45)), rng.uniform(-0.4, 0.4) * width, 0)
        piece.add(chair(rng).placed(place, 90 + side * 90 + rng.normal(0, 25)))
    return piece


def bare_bed(rng: Random) -> Piece:
    """From a mattress on the floor to a hospital bed. Its cover comes with whoever is in it."""
    height, length, width = rng.uniform((0.15, 1.85, 0.8), (0.75, 2.1, 1.6))
    thick = min(height, rng.uniform(0.15, 0.5))
    parts = [cushion((0, 0, height - thick / 2), (length, width, thick), rng.uniform(0.1, 0.2))]
    parts += _legs(length, width, height - 0.1, 0.06)
    if rng.random() < 0.4:
        parts.append(box((-length / 2, 0, height / 2 + 0.2), (0.05, width, height + 0.4)))
    if rng.random() < 0.15:
        parts += [rod((-0.8, y, height + 0.25), (0.4, y, height + 0.25), 0.02)
                  for y in (-width / 2, width / 2)]  # fmt: skip
    if rng.random() < 0.65:
        parts += _pillow(rng, (0.25 - length / 2, 0, height + 0.02), rng.uniform(0, 15))
    y = rng.uniform(-1, 1) * (width / 2 - 0.4)
    sides = (-width / 2 - y - 0.03, width / 2 - y + 0.03)
    return Piece(parts, [Spot(np.array([-0.05, y, height]), 0, 'lying', width, bed=sides)])


def left_bedding(rng: Random, spot: Spot) -> list[Part]:
    """What lies on a bare bed that nobody is in."""
    kind = rng.random()
    if kind < 0.4:
        place = (rng.uniform(-0.1, 0.5), rng.normal(0, 0.1), 0)
        parts = moved(bedding.heap(rng, 0.85), place, turn('z', rng.normal(0, 40)))
    else:
        under = _pillow(rng, (rng.uniform(-0.8, 0.6), 0, 0.05), 0) if kind < 0.6 else []
        parts = list(bedding.draped(rng, under, rng.uniform(-0.95, 0.3), spot.bed or (-0.4, 0.4)))
    return moved(parts, spot.position, turn('z', spot.heading))


def desk(rng: Random) -> Piece:
    """A desk or a dining table with its chairs drawn up, and much on it."""
    height, depth, width = rng.uniform((0.7, 0.6, 1.0), (0.78, 1.2, 2.4))
    thick = rng.uniform(0.02, 0.08) if rng.random() < 0.8 else rng.uniform(0.2, 0.35)  # a cloth
    parts = [box((0, 0, height - thick / 2), (depth, width, thick))]
    parts += _legs(depth * 0.95, width * 0.95, height - 0.02, rng.uniform(0.03, 0.07))
    if rng.random() < 0.3:
        parts.append(box((0, 0, 0.45), (0.02, width, rng.uniform(0.4, 0.6))))
    piece = Piece(parts + _things_on(rng, depth, width, height, 8))
    office, places = rng.random() < 0.5, int(width / 0.7)
    for side in (1, -1)[: rng.integers(1, 3)]:
        for y in (np.arange(places) + 0.5 - places / 2) * width / places:
            if office and rng.random() < 0.6:
                way = turn('z', 90 - side * 90 + rng.normal(0, 15))
                black = rng.random() < 0.3
                screen = [part._replace(black=black) for part in clutter.screen(rng, 0.5)]
                piece.parts += moved(screen, (side * 0.05, y, height), way)
            if rng.random() < 0.8:
                place = (side * (depth / 2 + rng.uniform(0, 0.25)), y, 0)
                seat = chair(rng).placed(place, 90 + side * 90 + rng.normal(0, 12))
                piece.add(Piece(seat.parts, [s._replace(at_table=True) for s in seat.spots]))
    return piece


def cabinet(rng: Random) -> Piece:
    depth, width, height = rng.uniform((0.3, 0.4, 0.4), (0.65, 2.0, 1.1))
    if rng.random() < 0.4:
        height = rng.uniform(1.4, 2.2)
    parts = [cushion((0, 0, height / 2), (depth, width, height), 0.1) if rng.random() < 0.2
             else box((0, 0, height / 2), (depth, width, height))]  # fmt: skip
    if height < 1.1 and rng.random() < 0.3:  # a kitchen's wall cupboard
        parts.append(box((0.17 - depth / 2, 0, 1.8), (0.34, width, 0.7)))
    if rng.random() < 0.15:  # an open door
        door = box((0.22, 0, height / 2), (0.44, 0.02, height * 0.9))
        parts += moved([door], (depth / 2, width / 2, 0), turn('z', rng.uniform(-60, 30)))
    return Piece(parts + _things_on(rng, depth, width, height, 4))


def shelves(rng: Random) -> Piece:
    depth, width, height = rng.uniform((0.25, 0.5, 0.8), (0.45, 1.6, 2.2))
    parts = [box((0, y, height / 2), (depth, 0.025, height)) for y in (-width / 2, width / 2)]
    for z in np.linspace(0.06, height, round(height / rng.uniform(0.3, 0.45)) + 1):
        parts.append(box((0, 0, z), (depth, width, 0.025)))
        for _ in range(rng.integers(0, 5)):
            size = rng.uniform((0.1, 0.04, 0.1), (depth, 0.4, 0.3))
            parts.append(box((0, rng.uniform(-0.4, 0.4) * width, z + size[2] / 2), size))
    return Piece(parts)


def stairs(rng: Random) -> Piece:
    width, solid, twist = rng.uniform(0.7, 1.1), rng.random() < 0.5, rng.choice([0, 0, 18])
    parts, place = [], np.array([1.0, 0, 0])
    for step in range(rng.integers(3, 12)):
        top, rotation = 0.19 * (step + 1), turn('z', twist * step)
        thickness = top if solid else 0.045
        tread = [box((0, 0, top - thickness / 2), (0.28, width, thickness))]
        tread.append(box((0, width / 2, top + 0.45), (0.03, 0.03, 0.9)))
        parts += moved(tread, place, rotation)
        place = place - rotation[:, 0] * 0.25
    return Piece(parts)


def loose(rng: Random) -> Piece:
    return Piece(clutter.floor_thing(rng))


MAKERS = {
    chair: 3.5, sofa: 2.6, bed: 1.3, bare_bed: 1.5, table: 2, desk: 2.6, cabinet: 3, shelves: 1.5,
    stairs: 0.25, loose: 6.5,
}  # fmt: skip
