"""Train the shipped posture model on simulated people: python -m training.train_postures"""

import argparse
import sys
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.postures.features import Features
from posture_descriptor.postures.model import SHIPPED, Model
from training.perceptrons import layers_of
from training.posture_examples import (
    LABELS,
    cut_out,
    examples,
    from_extremes,
    from_two_sides,
    in_rooms,
    in_wheelchairs,
)
from training.simulator.shapes import Random

GRID = Grid(20, 10, 10)
FEATURES = Features(blur=0.45, power=0.4)
HIDDEN, EPOCHS, CHUNK = (192, 96), 14, 10_000


def fit(
    rng: Random,
    cells: Array,
    labels: Array,
    names: tuple[str, ...] = LABELS,
    hidden: tuple[int, ...] = HIDDEN,
    start: Model | None = None,
) -> Model:
    """From nothing, or on from a model of the same shape."""
    sample = FEATURES(cells[:: 1 + len(cells) // CHUNK])
    mean, scale = sample.mean(0), 0.6 / (sample.std(0) + sample.std(0).mean())
    network = MLPClassifier(
        hidden, alpha=0.02, batch_size=250, random_state=int(rng.integers(1 << 30))
    )
    if start:
        network.partial_fit((sample[:250] - mean) * scale, labels[:250], classes=range(len(names)))
        for layer, kernel, bias in zip(
            start.layers, network.coefs_, network.intercepts_, strict=True
        ):
            kernel[:], bias[:] = layer.weights, layer.bias
        network.intercepts_[0] += mean @ network.coefs_[0]
        network.coefs_[0] /= scale[:, None]
    for epoch in range(EPOCHS):
        for chunk in np.array_split(rng.permutation(len(cells)), max(1, len(cells) // CHUNK)):
            varied = cells[chunk]
            varied[::2] = varied[::2, ..., ::-1]  # the mirror image
            inputs = (FEATURES(varied) - mean) * scale
            inputs *= (rng.random(inputs.shape, np.float32) > 0.15) / np.float32(0.85)  # dropout
            network.partial_fit(inputs, labels[chunk], classes=range(len(names)))
        # The estimator has no schedule for Adam.
        network._optimizer.learning_rate_init = 1e-3 * min(
            1, 1.5 * (1 - (epoch + 1.5) / EPOCHS) + 0.02
        )
        print(f'epoch {epoch + 1}: loss {network.loss_:.3f}', file=sys.stderr)
    return Model(GRID, names, FEATURES, layers_of(network, mean, scale))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--in-rooms', type=int, default=70_000, help='examples')
    parser.add_argument('--from-two-sides', type=int, default=12_000, help='examples')
    parser.add_argument('--from-extremes', type=int, default=15_000, help='examples')
    parser.add_argument('--in-wheelchairs', type=int, default=6000, help='examples')
    parser.add_argument('--cut-out', type=int, default=45_000, help='examples')
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--start', type=Model.load, help='a model to go on from')
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    sets = [
        examples(rng, in_rooms(rng), GRID, options.in_rooms),
        examples(rng, from_two_sides(rng), GRID, options.from_two_sides),
        examples(rng, from_extremes(rng), GRID, options.from_extremes),
        examples(rng, in_wheelchairs(rng), GRID, options.in_wheelchairs),
        examples(rng, cut_out(rng), GRID, options.cut_out),
    ]
    cells, labels = (np.concatenate(column) for column in zip(*sets, strict=True))
    fit(rng, cells, labels, start=options.start).save(options.out)


if __name__ == '__main__':
    main()
