"""One-against-all support vector machines, as layers of a model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.svm import SVC
from sklearn.utils.extmath import randomized_svd

from posture_descriptor.arrays import Array, softmax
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
    values: Array, labels: Array, bags: Sequence[Array], count: int, setting: Setting
) -> list[Layer]:
    """Layers from `values` to a decision for each of `count` labels, which are numbers from 0.

    Each bag names some rows, and the result is the mean of the machines of all bags. That learns
    as well as one machine on all rows, whose kernel matrix would grow with their square.
    """
    shares, bias = np.zeros((len(values), count), np.float32), np.zeros(count, np.float32)
    for rows in bags:
        own_shares, own_bias = _solved(values[rows], labels[rows], count, setting)
        shares[rows] += own_shares / len(bags)
        bias += own_bias / len(bags)
    if not setting.gamma:
        return [Layer(values.T @ shares, bias)]
    supports = shares.any(1)
    return [_kernel(values[supports], setting.gamma), Layer(shares[supports], bias)]


def _solved(values: Array, labels: Array, count: int, setting: Setting) -> tuple[Array, Array]:
    """Each row's share in each label's decision, and each label's bias."""
    # All machines share one kernel matrix, which is most of the work.
    kernel = np.empty((len(values), len(values)))
    layer = _kernel(values, setting.gamma)
    for start in range(0, len(values), 256):
        kernel[start : start + 256] = through([layer], values[start : start + 256])
    counts = np.bincount(labels)
    balanced = len(labels) / np.count_nonzero(counts) / counts[labels]
    shares, bias = np.zeros((len(values), count), np.float32), np.full(count, NEVER, np.float32)
    for label in np.unique(labels):
        if (labels == label).all():
            bias[label] = 1
            continue
        machine = SVC(kernel='precomputed', C=setting.cost, tol=0.02)
        machine.fit(kernel, labels == label, sample_weight=balanced)
        shares[machine.support_, label], bias[label] = machine.dual_coef_[0], machine.intercept_[0]
    return shares, bias


def _kernel(vectors: Array, gamma: float) -> Layer:
    if not gamma:
        return Layer(vectors.T, np.zeros(len(vectors), np.float32))
    # Between vectors of unit length, the squared distance is 2 - 2 a.b
    return Layer(2 * gamma * vectors.T, np.full(len(vectors), -2 * gamma, np.float32), 'exp')


def sharpness(decisions: Array, labels: Array) -> float:
    """The factor that makes the softmax of held-out decisions a calibrated confidence."""
    count = decisions.shape[1]
    # As Platt does: a few examples that are all right are no ground for certainty.
    doubt = 1 / (len(labels) / count + 2)
    targets = np.eye(count)[labels] * (1 - doubt / count**0.5) + doubt / count**1.5
    factors = np.geomspace(0.5, 30, 60)
    losses = [-(targets * np.log(softmax(f * decisions) + 1e-300)).sum() for f in factors]
    return float(factors[np.argmin(losses)])
