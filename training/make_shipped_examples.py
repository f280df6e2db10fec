"""Make the descriptors behind `train --with-shipped`: python -m training.make_shipped_examples"""

import argparse
from pathlib import Path

import numpy as np

from posture_descriptor.learning.examples import SHIPPED_EXAMPLES, Examples
from posture_descriptor.learning.folds import FOLDS
from posture_descriptor.postures.model import Model
from training.posture_examples import LABELS, cut_out, examples, from_two_sides, in_rooms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--in-rooms', type=int, default=1500, help='examples')
    parser.add_argument('--from-two-sides', type=int, default=200, help='examples')
    parser.add_argument('--cut-out', type=int, default=1000, help='examples')
    parser.add_argument('--seed', type=int, default=1, help="not the shipped model's")
    parser.add_argument('--out', type=Path, default=SHIPPED_EXAMPLES)
    options = parser.parse_args()
    rng, grid = np.random.default_rng(options.seed), Model.load().grid
    parts = []
    for clouds, count in (
        (in_rooms(rng), options.in_rooms),
        (from_two_sides(rng), options.from_two_sides),
        (cut_out(rng), options.cut_out),
    ):
        cells, labels = examples(rng, clouds, grid, count)
        # Neighbours may share a body or a room, so they share a group.
        groups = np.array([f'simulated {index * FOLDS // count}' for index in range(count)])
        parts.append(Examples(cells, np.array(LABELS)[labels], groups))
    Examples.joined(parts).save(options.out)


if __name__ == '__main__':
    main()
