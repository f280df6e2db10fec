"""How alike two movements are, once dynamic time warping has matched their phases."""

import numpy as np

from posture_descriptor.arrays import Array

OFF_DIAGONAL = 0.15  # the price of holding one movement while the other goes on
SHARPNESS = 0.7


def likeness(movements: Array, templates: Array) -> Array:
    """Movements x templates, from 0 to 1. Both are (count, phases, features), of unit length."""
    count, phases, size = templates.shape
    columns = templates.transpose(1, 0, 2).reshape(phases * count, size)
    batches = np.array_split(movements, 1 + len(movements) * count // 4000)
    costs = np.concatenate([_warped_cost(batch, columns) for batch in batches if len(batch)])
    # Against the mean, since an unusual performer is far from every template.
    return np.asarray(np.exp(-SHARPNESS * costs / (costs.mean(1, keepdims=True) + 1e-3)))


def _warped_cost(movements: Array, columns: Array) -> Array:
    """All pairs advance together, one row of their cost tables at a time."""
    count, phases, _ = movements.shape
    totals = np.full((phases + 1, len(columns) // phases, count), np.inf, np.float32)
    totals[0] = 0
    for phase in range(phases):
        cost = (1 - columns @ movements[:, phase].T).reshape(phases, -1, count)
        held = cost + np.float32(OFF_DIAGONAL)
        totals[1:] = np.minimum(totals[:-1] + 2 * cost, totals[1:] + held)
        totals[0] = np.inf
        for index in range(1, phases):
            np.minimum(totals[index + 1], totals[index] + held[index], out=totals[index + 1])
    return np.asarray(totals[-1].T / (2 * phases))
