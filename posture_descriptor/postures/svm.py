"""One-against-all support vector machines, as layers of a model."""

from typing import NamedTuple

import numpy as np
from sklearn.svm import SVC
from sklearn.utils.extmath import randomized_svd

from posture_descriptor.arrays import Array
from posture_descriptor.postures.model import Layer, through

NEVER = -3.0  # the decision for a label that has no examples


class Setting(NamedTuple):
    cost: float  # the SVM's C
    gamma: float = 0.0  # of the RBF kernel, whose inputs have unit length; 0 is the linear kernel

    def __str__(self) -> str:
        kernel = f'RBF kernel with gamma {self.gamma:g}' if self.gamma else 'linear kernel'
        return f'{kernel}, C {self.cost:g}'


def principal_axes(values: Array, count: int) -> Array:
    """Inputs x axes."""
    centred = values - values.mean(0)
    axes = randomized_svd(centred, min(count, *values.shape), n_iter=2, random_state=0)[2]
    return np.asarray(axes.T, np.float32)


def whitening(values: Array, labels: Array) -> Layer:
    """Shrinks the directions in which one posture varies, such as from person to person."""
    within = values.astype(float)
    for label in np.unique(labels):
        within[labels == label] -= within[labels == label].mean(0)
    variances, axes = np.linalg.eigh(within.T @ within)
    weights = axes / np.sqrt(np.abs(variances) / (variances.mean() + 1e-12) + 1)
    weights = weights.astype(np.float32)
    return Layer(weights, -values.mean(0) @ weights, 'unit')


def machines(
    values: Array, labels: Array, weights: Array, count: int, setting: Setting
) -> list[Layer]:
    """Layers from `values` to a decision for each of `count` labels, which are numbers from 0."""
    # All machines share one kernel matrix, which is most of the work.
    kernel = through([_kernel(values, setting.gamma)], values).astype(float)
    shares, bias = np.zeros((len(values), count), np.float32), np.full(count, NEVER, np.float32)
    for label in np.unique(labels):
        if (labels == label).all():
            bias[label] = 1
            continue
        machine = SVC(kernel='precomputed', C=setting.cost, tol=0.02)
        machine.fit(kernel, labels == label, sample_weight=weights)
        shares[machine.support_, label], bias[label] = machine.dual_coef_[0], machine.intercept_[0]
    if not setting.gamma:
        return [Layer(values.T @ shares, bias)]
    supports = shares.any(1)
    return [_kernel(values[supports], setting.gamma), Layer(shares[supports], bias)]


def _kernel(vectors: Array, gamma: float) -> Layer:
    if not gamma:
        return Layer(vectors.T, np.zeros(len(vectors), np.float32))
    # Between vectors of unit length, the squared distance is 2 - 2 a.b
    return Layer(2 * gamma * vectors.T, np.full(len(vectors), -2 * gamma, np.float32), 'exp')


def sharpness(decisions: Array, labels: Array, weights: Array) -> float:
    """The factor that makes the softmax of held-out decisions a calibrated confidence."""
    count = decisions.shape[1]
    # As Platt does: a few examples that are all right are no ground for certainty.
    doubt = 1 / (len(labels) / count + 2)
    targets = np.eye(count)[labels] * (1 - doubt / count**0.5) + doubt / count**1.5
    factors = np.geomspace(0.5, 30, 60)
    losses = []
    for factor in factors:
        logits = factor * (decisions - decisions.max(1, keepdims=True))
        losses.append(weights @ (np.log(np.exp(logits).sum(1)) - (targets * logits).sum(1)))
    return float(factors[np.argmin(losses)])
