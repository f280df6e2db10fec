"""Makes an action model from labelled performances."""

from collections.abc import Sequence

import numpy as np

from posture_descriptor.errors import InputError
from posture_descriptor.sequences.action_features import movement_features
from posture_descriptor.sequences.actions import ActionModel
from posture_descriptor.sequences.performance import Performance


def train_actions(performances: Sequence[Performance], labels: Sequence[str]) -> ActionModel:
    """Each performance shows its action once, from start to end."""
    names = sorted(set(labels))
    if len(names) < 2:
        raise InputError('an action model needs recordings of at least two actions')
    rows = np.array([movement_features(item) for item in performances])
    targets = np.array(labels)[:, None] == np.array(names)
    weights = rows.T @ np.linalg.solve(rows @ rows.T + 0.01 * np.eye(len(rows)), targets)
    return ActionModel(performances[0].grid, tuple(names), weights)
