"""From scikit-learn's perceptrons to ours."""

import sys

import numpy as np
from sklearn.neural_network import MLPClassifier

from posture_descriptor.arrays import Array
from posture_descriptor.people.perceptron import Perceptron
from posture_descriptor.postures.model import Layer


def layers_of(network: MLPClassifier, mean: Array, scale: Array) -> tuple[Layer, ...]:
    """For plain inputs, of a network that was fitted to `(inputs - mean) * scale`."""
    weights, biases = list(network.coefs_), list(network.intercepts_)
    biases[0], weights[0] = biases[0] - (mean * scale) @ weights[0], scale[:, None] * weights[0]
    # Subnormal weights, which decay leaves behind, slow a CPU down a hundredfold.
    weights = [np.where(np.abs(w) < 1e-9, 0, w).astype(np.float32) for w in weights]
    return tuple(map(Layer, weights, biases, ['relu'] * (len(weights) - 1) + ['identity']))


def fit(features: Array, truth: Array, width: int, decay: float, seed: int) -> Perceptron:
    mean, spread = features.mean(0), features.std(0) + 1e-6
    network = MLPClassifier((width,), alpha=decay, batch_size=400, max_iter=60, random_state=seed)
    inputs = (features - mean) / spread
    network.fit(inputs, truth)
    print(f'{len(truth)} examples, {network.score(inputs, truth):.3f} right', file=sys.stderr)
    (hidden, out), (hidden_bias, out_bias) = network.coefs_, network.intercepts_
    return Perceptron(
        hidden / spread[:, None], hidden_bias - (mean / spread) @ hidden, out[:, 0], out_bias
    )


def fit_mean(features: Array, truth: Array, width: int, decay: float, seeds: range) -> Perceptron:
    """The mean of several, as one. Each alone is erratic where examples are few."""
    hidden, hidden_bias, out, out_bias = zip(
        *(fit(features, truth, width, decay, seed) for seed in seeds), strict=True
    )
    mean = np.hstack(out) / len(seeds), np.mean(out_bias, 0)
    return Perceptron(np.hstack(hidden), np.hstack(hidden_bias), *mean)
