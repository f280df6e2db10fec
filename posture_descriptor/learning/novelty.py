"""Keeps a model of someone's own postures from naming whatever it sees."""

from itertools import islice

import numpy as np
from scipy.ndimage import gaussian_filter

from posture_descriptor.arrays import Array
from posture_descriptor.learning.augmentation import augmented
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.folds import FOLDS
from posture_descriptor.postures.features import Features
from posture_descriptor.postures.model import Layer

# Likeness is the cosine between features. Two people in one posture have about 0.96.
ANOTHER_POSTURE, UNFAMILIAR, SOFTNESS = 0.93, 0.8, 0.01
MOST_PROTOTYPES, COVERED = 100, 0.97
TRIALS, NEIGHBOURS = 300, 150
LEEWAY = 4  # times a neighbour's share of a cell that is left in a counterexample


def familiarity(examples: Examples, features: Features) -> Layer:
    """The log odds that a descriptor is like each of some examples that stand for all the rest."""
    examples = examples.thinned(2000)
    values = _values(examples.occupancy, features)
    chosen, nearest = [0], values @ values[0]
    while len(chosen) < MOST_PROTOTYPES and nearest.min() < COVERED:
        chosen.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, values @ values[chosen[-1]])
    # Where one subject or take is unlike the next, a new one is allowed to be as unlike.
    foreign = examples.groups[:, None] != examples.groups[chosen]
    shown = (foreign & (examples.labels[:, None] == examples.labels[chosen])).any(1)
    likeness = (values @ values[chosen].T * foreign).max(1)[shown]
    least = min(UNFAMILIAR, float(np.quantile(likeness, 0.02)) - 2 * SOFTNESS if shown.any() else 1)
    weights = np.asarray(values[chosen].T / SOFTNESS, np.float32)
    return Layer(weights, np.full(len(chosen), -least / SOFTNESS, np.float32))


def counterexamples(own: Examples, others: Examples, features: Features) -> Examples:
    """The user's own body without what marks the posture, such as the arm that is out: only the
    cells that a similar one of the `others` also fills. Or a model would learn to know the user,
    who differs from simulated people in more than posture."""
    rng, values = np.random.default_rng(0), _values(own.occupancy, features)
    likeness = (_values(others.occupancy, features) @ values.T).max(1)
    neighbours = others.occupancy[np.argsort(-likeness)[:NEIGHBOURS]]
    neighbours = gaussian_filter(neighbours, (0, 0.5, 0.5, 0.5), mode=['nearest'] * 3 + ['wrap'])
    cells, origins = [], []
    for whole, _, origin in islice(augmented(own, features), TRIALS):
        kept = np.minimum(whole, LEEWAY * rng.choice(neighbours))
        value = features(kept := kept / max(kept.sum(), 1e-9))
        if kept.any() and max(value @ features(whole), (values @ value).max()) < ANOTHER_POSTURE:
            cells.append(kept)
            origins.append(origin)
    occupancy = np.array(cells, np.float32).reshape(-1, *own.grid.shape)
    # In blocks of time, or one take's would all be held out together.
    groups = np.array([f'counterexamples {n * FOLDS // len(own)}' for n in origins], str)
    return Examples(occupancy, np.full(len(cells), others.labels[0]), groups)


def _values(occupancy: Array, features: Features) -> Array:
    """One by one, which needs far less memory."""
    return np.array([features(cells) for cells in occupancy])
