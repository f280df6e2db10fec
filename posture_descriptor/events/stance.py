"""What carries a person: their feet, furniture or the floor.

Posture labels cannot say. `crouching` is a squat or a crawl, `sitting` is on a chair or beside it,
and a user's own model may know neither. So alarms have a small model of their own.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.postures.model import Model

SHIPPED = Path(__file__).parents[1] / 'models' / 'stances.npz'
Stance = Literal['on_feet', 'on_furniture', 'propped', 'flat']
# Propped is sitting, kneeling or crawling on the floor, and flat is lying there.
STANCES: tuple[Stance, ...] = ('on_feet', 'on_furniture', 'propped', 'flat')


def stance_probabilities(occupancy: Array) -> Array:
    """From people x sections x circles x sectors, on any grid, to people x STANCES."""
    model = _model()
    for axis, (have, need) in enumerate(zip(occupancy.shape[1:], model.grid.shape, strict=True), 1):
        if have != need:
            occupancy = np.moveaxis(
                np.tensordot(occupancy, _overlaps(have, need), (axis, 0)), 3, axis
            )
    return model.probabilities(occupancy)


@cache
def _model() -> Model:
    return Model.load(SHIPPED)


@lru_cache(maxsize=8)
def _overlaps(have: int, need: int) -> Array:
    """The share of each of `have` equal parts that lies in each of `need`."""
    edges = np.linspace(0, have, need + 1) - np.arange(have)[:, None]
    return np.diff(edges.clip(0, 1)).astype(np.float32)
