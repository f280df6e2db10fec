"""Errors of one camera and of two, with furniture in the way: python -m bench.cameras"""

from collections import Counter
from itertools import islice

import numpy as np

from posture_descriptor import Classifier, Describer, Frame, Model
from posture_descriptor.pipeline.describer import OtherCamera
from training.simulator.pairs import Pair, pairs
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, Random

SCENES, SEED = 600, 1001  # training uses seed 0
FRAMES, FPS = 5, 10
IN_VIEW = (0, 0.1, 0.2)  # square metres of the person: anything, head and shoulders, half a body


def rendered(rng: Random, pair: Pair) -> list[list[Frame]]:
    """Half a second from each camera."""
    videos = []
    for picture, viewpoint in zip(pair.pictures, pair.viewpoints, strict=True):
        camera, materials = viewpoint.camera, rng.integers(1 << 30)
        depths = (Sensor().capture(rng, picture, camera.fx, materials).depth for _ in range(FRAMES))
        videos.append([Frame(depth, camera, i * 10**9 // FPS) for i, depth in enumerate(depths)])
    return videos


def outcome(model: Model, pair: Pair, first: list[Frame], second: list[Frame] | None) -> str:
    describer, classifier = Describer(model.grid), Classifier(model)
    for index, frame in enumerate(first):
        others = (OtherCamera(1, second[index], pair.second_in_first),) if second else ()
        report = classifier.classify(describer.describe(frame, others=others))
    if len(report.postures) != 1:
        return 'extra person' if report.postures else 'missed'
    return 'right' if report.nearest_label == pair.figure.label else 'wrong label'


def best_view(pair: Pair) -> float:
    return max(
        ((picture.owner == FIRST_PERSON) * picture.depth**2).sum() / view.camera.fx**2
        for picture, view in zip(pair.pictures, pair.viewpoints, strict=True)
    )


def main() -> None:
    model, rng, results = Model.load(), np.random.default_rng(SEED), []
    for pair in islice(pairs(rng), SCENES):
        first, second = rendered(rng, pair)
        outcomes = (outcome(model, pair, first, other) for other in (None, second))
        results.append((best_view(pair), *outcomes))
    for least in IN_VIEW:
        rows = [row for row in results if row[0] >= least]
        print(f'{len(rows)} scenes in which one camera or the other sees {least} m² of the person')
        for column, name in ((1, 'one camera'), (2, 'two cameras')):
            errors = Counter(row[column] for row in rows if row[column] != 'right')
            print(f'  {name}: {errors.total()} errors', dict(errors))


if __name__ == '__main__':
    main()
