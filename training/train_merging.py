"""Train the classifier that merges the fragments of a body: python -m training.train_merging"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.people.instances import SHIPPED, neighbours
from training.perceptrons import fit
from training.room_views import Segmentation, SimulatedSegmenter
from training.simulator.shapes import Random

WIDTH, DECAY = 64, 0.03
MISTAKEN = 0.08  # share of the fragments that the last pass gave to the wrong mask


def pairs(rng: Random, view: Segmentation) -> Iterator[tuple[Array, bool]]:
    """Features of pairs of fragments, and whether they are one person's."""
    # Homes are less crowded than the simulator's rooms.
    if len(view.fragments) < 2 or rng.random() * len(view.people) > 2:
        return
    owners = [view.whose(fragment) for fragment in view.fragments]
    for before in (None, _last_masks(rng, view)):
        for larger, smaller, row in zip(*neighbours(view.fragments, before), strict=True):
            if owners[larger] or owners[smaller]:  # two mistakes teach nothing of bodies
                yield row, owners[larger] is owners[smaller]


def _last_masks(rng: Random, view: Segmentation) -> Array:
    """As the last pass might have left them."""
    label_image, label = np.zeros_like(view.owner), 0
    for index, fragment in enumerate(view.fragments):
        owner = np.bincount(view.owner.take(fragment.pixels)).argmax()
        chance = rng.random()
        if chance < MISTAKEN:
            label = label or 1  # the one before's
        elif chance < 2 * MISTAKEN or not view.whose(fragment):
            label = rng.choice([0, 100 + index])
        else:
            label = owner
        label_image.put(fragment.pixels, label)
    return label_image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--views', type=int, default=15_000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    views = islice(SimulatedSegmenter(rng).rooms(), options.views)
    features, same = zip(*(pair for view in views for pair in pairs(rng, view)), strict=True)
    fit(np.array(features), np.array(same), WIDTH, DECAY, options.seed).save(options.out)


if __name__ == '__main__':
    main()
