"""What is left of a model's answer when the floor is a guess."""

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.postures.model import Model

HOPELESS = 0.45  # metres of error, at which someone who stands may as well sit or lie


def doubted(model: Model, cells: Array, chances: Array, error: float, height: float) -> Array:
    """A label keeps the least probability that it has with the floor higher or lower by `error`.
    `cells` is one person's occupancy, in a cylinder of that height."""
    if error >= HOPELESS:
        return np.zeros_like(chances)
    shift = error / height * len(cells)
    others = model.probabilities(np.array([_lifted(cells, -shift), _lifted(cells, shift)]))
    return np.asarray(np.minimum(chances, others.min(0)))


def _lifted(cells: Array, sections: float) -> Array:
    """What leaves the cylinder goes to the nearest section, as in the descriptor."""
    rows = np.arange(len(cells))
    shares = 1 - np.abs(rows[:, None] - (rows + sections).clip(0, len(cells) - 1))
    return np.tensordot(shares.clip(0).astype(cells.dtype), cells, 1)
