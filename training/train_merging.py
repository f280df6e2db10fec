"""Train the classifier that merges the fragments of a body: python -m training.train_merging"""

import argparse
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from posture_descriptor.arrays import Array
from posture_descriptor.people.instances import KIND, SHIPPED, VERSION, neighbours
from posture_descriptor.storage.archives import save_archive
from training.room_views import Segmentation, SimulatedSegmenter

HIDDEN = 64


def examples(views: Iterable[Segmentation]) -> tuple[Array, Array]:
    """Features of pairs of fragments, and whether they are one person's."""
    features, same = [], []
    for view in views:
        if len(view.fragments) > 1:
            owners = [view.whose(fragment) for fragment in view.fragments]
            for larger, smaller, row in zip(*neighbours(view.fragments), strict=True):
                # Two mistakes teach nothing of bodies.
                if owners[larger] or owners[smaller]:
                    features.append(row)
                    same.append(owners[larger] is owners[smaller])
    return np.array(features), np.array(same)


def fit(features: Array, same: Array, seed: int) -> dict[str, Array]:
    mean, spread = features.mean(0), features.std(0)
    network = MLPClassifier((HIDDEN,), alpha=0.02, early_stopping=True, random_state=seed)
    network.fit((features - mean) / spread, same)
    print(f'{len(same)} pairs, {network.best_validation_score_:.3f} right', file=sys.stderr)
    (hidden, out), (hidden_bias, out_bias) = network.coefs_, network.intercepts_
    return {
        'hidden': hidden / spread[:, None],
        'hidden_bias': hidden_bias - (mean / spread) @ hidden,
        'out': out[:, 0],
        'out_bias': out_bias,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--views', type=int, default=10_000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    views = islice(SimulatedSegmenter(np.random.default_rng(options.seed)).rooms(), options.views)
    save_archive(options.out, KIND, VERSION, fit(*examples(views), options.seed))


if __name__ == '__main__':
    main()
