"""Wheelchairs and walking frames. Each stands on z = 0 about the origin and faces x."""

import numpy as np

from training.simulator.shapes import Part, Random, box, cushion, drum, moved, rod, sheet, turn

SEAT = 0.5  # metres up to a wheelchair's seat
FOOTREST = 0.09


def _wheel(centre: tuple[float, float, float], radius: float, solid: bool) -> list[Part]:
    if solid:
        return moved([drum((0, 0, -0.025), 0.05, radius)], centre, turn('x', 90))
    around, across = np.meshgrid(np.linspace(0, 2 * np.pi, 17), np.arange(4) * np.pi / 2)
    reach = radius - 0.025 + 0.025 * np.cos(across)
    tyre = np.dstack([reach * np.cos(around), 0.025 * np.sin(across), reach * np.sin(around)])
    return [sheet(tyre.swapaxes(0, 1) + centre, closed=True)]


def wheelchair(rng: Random) -> list[Part]:
    """Pushed or powered. The sitter's pelvis is over the origin."""
    half, back, powered = rng.uniform(0.21, 0.26), rng.uniform(0.35, 0.5), rng.random() < 0.3
    parts = [
        cushion((0.08, 0, SEAT - 0.04), (0.44, 2 * half, 0.08), 0.3),
        cushion((-0.17, 0, SEAT + back / 2), (0.05 + 0.06 * powered, 2 * half, back), 0.3),
    ]
    if powered:
        parts.append(cushion((0.03, 0, 0.24), (0.55, 2 * half, 0.3), 0.3))
        parts.append(cushion((-0.2, 0, SEAT + back + 0.2), (0.08, 0.25, 0.16), 0.6))
    radius, solid, arms = 0.17 if powered else 0.3, rng.random() < 0.25, rng.random() < 0.8
    for y in (-half, half):
        parts += _wheel((-0.1, 1.25 * y, radius), radius, solid or powered)
        parts += _wheel((0.33, y, 0.08), 0.08, True)
        parts.append(rod((-0.19, y, 0.3), (-0.21, y, SEAT + back + 0.03), 0.014))
        parts.append(rod((-0.21, y, SEAT + back), (-0.33, y, SEAT + back), 0.017))
        parts.append(rod((0.3, y, SEAT - 0.03), (0.44, y, FOOTREST), 0.014))
        parts.append(box((0.5, y / 2, FOOTREST - 0.01), (0.16, 0.17, 0.02)))
        if arms:
            parts.append(box((0.02, 1.1 * y, SEAT + 0.22), (0.32, 0.05, 0.03)))
            parts.append(box((0.02, 1.1 * y, SEAT + 0.1), (0.26, 0.015, 0.2)))
    return parts


def walking_frame(rng: Random) -> list[Part]:
    """Plain, or with wheels and a seat. Its user stands at the origin."""
    top, half, rolls = rng.uniform(0.78, 0.95), rng.uniform(0.23, 0.3), rng.random() < 0.5
    parts = [rod((0.55, -half, z), (0.55, half, z), 0.014) for z in (0.45, top - 0.1)]
    for y in (-half, half):
        parts.append(rod((0.1, 1.1 * y, 0), (0.22, y, top), 0.015))
        parts.append(rod((0.63, 1.1 * y, 0), (0.5, y, top), 0.015))
        parts += [rod((0.18, y, z), (0.54, y, z), 0.017) for z in (0.45, top)]
        for x in (0.1, 0.63) if rolls else ():
            parts += _wheel((x, 1.1 * y, 0.1), 0.1, True)
    if rolls:
        parts.append(box((0.45, 0, 0.56), (0.28, 2 * half, rng.uniform(0.03, 0.25))))
    return parts
