"""Turns a movement into what the action classifier is given."""

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.postures.features import Features
from posture_descriptor.sequences.performance import Performance


def movement_features(performance: Performance) -> Array:
    values = Features()(performance.occupancy)
    phases = [part.mean(0) - values.mean(0) for part in np.array_split(values.repeat(3, 0), 3)]
    return np.concatenate([values.std(0), *phases])
