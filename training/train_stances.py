"""Train the model of what carries a person: python -m training.train_stances"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from posture_descriptor.events.stance import SHIPPED, STANCES
from posture_descriptor.people.instances import merge_fragments
from posture_descriptor.postures.model import Model
from training.posture_examples import Cloud, examples
from training.room_views import SimulatedSegmenter
from training.simulator.shapes import FIRST_PERSON, Random
from training.simulator.snapshots import snapshots
from training.train_postures import GRID, fit

POSTURES = {
    'standing': 0.7, 'bending': 1.5, 'squatting': 2.5, 'sitting': 2, 'kneeling': 2, 'crawling': 1.5,
    'lying': 2,
}  # fmt: skip
ON_THE_FLOOR = {'sitting': 'propped', 'kneeling': 'propped', 'crawling': 'propped', 'lying': 'flat'}
HIDDEN = 96, 32


def in_rooms(rng: Random) -> Iterator[Cloud]:
    """Also those of whom little is seen, since an alarm must judge them too."""
    segmenter = SimulatedSegmenter(rng)
    for picture, viewpoint, people in snapshots(rng, 160, 120, POSTURES):
        if np.count_nonzero(picture.owner >= FIRST_PERSON) >= 60:
            view = segmenter.segment(picture, viewpoint, people)
            for body in merge_fragments(view.fragments):
                if figure := view.whose(body):
                    stance = ON_THE_FLOOR.get(figure.label, 'on_feet')
                    stance = 'on_furniture' if figure.on_furniture else stance
                    yield body.points, figure._replace(label=stance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--examples', type=int, default=50_000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--start', type=Model.load, help='a model to go on from')
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    cells, labels = examples(rng, in_rooms(rng), GRID, options.examples, STANCES)
    fit(rng, cells, labels, STANCES, HIDDEN, options.start).save(options.out)


if __name__ == '__main__':
    main()
