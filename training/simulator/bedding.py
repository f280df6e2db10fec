"""Cloth that lies over something, or has been dropped."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.simulator.shapes import (
    Part,
    Random,
    crumpled,
    cushion,
    moved,
    sheet,
    smooth_noise,
    turn,
    vertices_of,
)

CELL = 0.05  # metres between the points of a cover
RAISED = 0.06  # metres by which a cover is lifted where it counts as what it lies on


def draped(
    rng: Random, under: Sequence[Part], start: float, sides: tuple[float, float]
) -> tuple[Part, Part]:
    """A sheet or a quilt on z = 0, from x = `start` to the foot of a bed whose `sides` are given
    in y. Gives the part that `under` lifts, and the rest."""
    x, y = np.meshgrid(np.arange(start, 1.1, CELL), np.arange(sides[0], sides[1] + CELL, CELL))
    lift = np.zeros(x.shape, np.float32)
    if under:
        points = vertices_of(under)
        column, row = ((points[:, :2] - (start, sides[0])) / CELL).round().astype(int).T
        inside = (column >= 0) & (column < x.shape[1]) & (row >= 0) & (row < x.shape[0])
        np.maximum.at(lift, (row[inside], column[inside]), points[inside, 2])
    lift = cv2.morphologyEx(lift, cv2.MORPH_CLOSE, np.ones((3, 3)))
    stiffness = rng.uniform(0.5, 2.2)  # from a sheet to a thick quilt
    tent = cv2.GaussianBlur(cv2.dilate(lift, np.ones((3, 3))), (0, 0), stiffness)
    folds = np.abs(smooth_noise(rng, x.shape, rng.uniform(2, 6))) * rng.uniform(0.03, 0.2) ** 2
    z = np.maximum(tent, lift) + 0.025 * stiffness + folds
    z[[0, -1]] = z[:, [-1]] = -rng.uniform(0, 0.2)
    cover = crumpled(rng, sheet(np.dstack([x, y, z])), 0.006, 0.4)
    lifted = cv2.dilate(lift, np.ones((2, 2))).ravel()[cover.faces].max(1) > RAISED
    return cover._replace(faces=cover.faces[lifted]), cover._replace(faces=cover.faces[~lifted])


def heap(rng: Random, size: float = 1.0) -> list[Part]:
    """A duvet or a load of washing, thrown down."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 22)] * 2)
    edge = np.maximum(np.abs(x), np.abs(y)) * 0.5 + np.hypot(x, y) * 0.5
    mound = np.clip(1 - edge**4, 0, 1) ** 0.5
    lumps = 1 + rng.uniform(0.1, 0.4) * smooth_noise(rng, x.shape, rng.uniform(4, 9))
    creases = rng.uniform(0, 0.25) * np.abs(smooth_noise(rng, x.shape, rng.uniform(2, 4)))
    scale = rng.uniform((0.35, 0.25, 0.08), (0.95, 0.6, 0.38)) * size
    cloth = sheet(np.dstack([x, y, mound * (lumps - creases) - 0.05]) * scale)
    bent = crumpled(rng, cloth, 0.08 * size, 1.2).vertices
    return [cloth._replace(vertices=np.column_stack([bent[:, :2], cloth.vertices[:, 2]]))]


def dropped_clothes(rng: Random) -> list[Part]:
    """A coat or a pair of trousers, from spread out to bunched up."""
    length, width, thick = rng.uniform((0.3, 0.3, 0.05), (1.0, 0.6, 0.2))
    parts = [cushion((0, 0, thick / 3), (length, width, thick), rng.uniform(0.4, 1))]
    for side in (-1, 1):
        if rng.random() < 0.75:
            reach = rng.uniform(0.3, 0.75)
            sleeve = cushion((reach / 2, 0, 0.025), (reach, 0.17, rng.uniform(0.04, 0.1)), 0.6)
            way = turn('z', side * rng.uniform(0, 170))
            parts += moved([sleeve], (0.35 * length, side * 0.35 * width, 0), way)
    if rng.random() < 0.4:  # a hood
        parts.append(cushion((length / 2 + 0.08, 0, 0.04), (0.25, 0.26, rng.uniform(0.05, 0.15))))
    amount = rng.uniform(0.01, 0.035)
    return [crumpled(rng, part, amount, rng.uniform(0.15, 0.4)) for part in parts]
