"""Dynamic time warping, and how alike two movements are once it has matched their phases."""

from collections.abc import Iterable

import numpy as np

from posture_descriptor.arrays import Array

OFF_DIAGONAL = 0.15  # the price of holding one movement while the other goes on
SHARPNESS = 0.7


def warp(rows: Iterable[tuple[Array, Array]], moves: Array | None = None) -> Array:
    """The cost of the cheapest way through a table. Each row gives the cost of its pairs, and
    their cost if one side is held. Further axes are further tables. `moves` is filled in with
    a bit for each pair: whether the first side alone moved on, and whether the second did."""
    for index, (cost, held) in enumerate(rows):
        if not index:
            totals = np.full((len(cost) + 1, *cost.shape[1:]), np.inf, cost.dtype)
            totals[0] = 0
        both, first = totals[:-1] + 2 * cost, totals[1:] + held
        totals[0], totals[1:] = np.inf, np.minimum(both, first)
        if moves is None:
            for column in range(1, len(cost)):
                totals[column + 1] = np.minimum(totals[column + 1], totals[column] + held[column])
        else:  # along one long row, a running minimum is far quicker than that loop
            along = np.cumsum(held, axis=0)
            entering = totals[1:] - along
            best = np.minimum.accumulate(entering)
            moves[index] = np.packbits([first < both, best < entering], axis=1, bitorder='little')
            totals[1:] = best + along
    return np.asarray(totals[-1])


def likeness(movements: Array, templates: Array) -> Array:
    """Movements x templates, from 0 to 1."""
    costs = warped_costs(movements, templates)
    # Against the mean, since an unusual performer is far from every template.
    return np.asarray(np.exp(-SHARPNESS * costs / (costs.mean(1, keepdims=True) + 1e-3)))


def warped_costs(movements: Array, templates: Array) -> Array:
    """Movements x templates. Both are (count, phases, features), of unit length."""
    count, phases, size = templates.shape
    columns = templates.transpose(1, 0, 2).reshape(phases * count, size)
    batches = np.array_split(movements, 1 + len(movements) * count // 4000)
    return np.concatenate([_warped_cost(batch, columns) for batch in batches if len(batch)])


def _warped_cost(movements: Array, columns: Array) -> Array:
    """All pairs advance together, one row of their cost tables at a time."""
    count, phases, _ = movements.shape
    costs = ((1 - columns @ movements[:, n].T).reshape(phases, -1, count) for n in range(phases))
    totals = warp((cost, cost + np.float32(OFF_DIAGONAL)) for cost in costs)
    return np.asarray(totals.T / (2 * phases))
