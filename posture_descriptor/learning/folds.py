"""Splits examples for cross-validation, so that near copies stay on one side.

scikit-learn has StratifiedGroupKFold only from 1.0, and Humble has 0.23.
"""

import numpy as np

from posture_descriptor.arrays import Array

FOLDS = 6


def folds_of(labels: Array, groups: Array) -> Array:
    """Each example's fold. A group stays whole, and a label's groups spread over the folds.

    A label that is in one group only could never be both learned and tested that way, so its
    examples are cut into blocks of time.
    """
    label_of = np.unique(labels, return_inverse=True)[1]
    group_of = np.unique(groups, return_inverse=True)[1]
    shares = np.zeros((group_of.max() + 1, label_of.max() + 1))
    np.add.at(shares, (group_of, label_of), 1)
    shares /= shares.sum(0)
    confined = np.count_nonzero(shares, axis=0) == 1
    shares[:, confined] = 0

    held, fold_of_group = np.zeros((FOLDS, len(confined))), np.zeros(len(shares), int)
    for group in np.argsort(-shares.sum(1), kind='stable'):
        fold_of_group[group] = fold = np.argmin(held @ (shares[group] + 1e-6))
        held[fold] += shares[group]
    folds = fold_of_group[group_of]
    for label in np.flatnonzero(confined):
        members = np.flatnonzero(label_of == label)
        folds[members] = np.arange(len(members)) * FOLDS // len(members)
    return np.asarray(folds)
