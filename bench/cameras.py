"""Errors of one camera and of two, with furniture in the way: python -m bench.cameras"""

from collections import Counter
from itertools import islice

import numpy as np

from posture_descriptor import Classifier, Describer, Frame, Model
from posture_descriptor.describer import OtherCamera
from training.simulator.pairs import Pair, pairs
from training.simulator.sensor import Sensor
from training.simulator.shapes import Random

SCENES, SEED = 600, 1001  # training uses seed 0
FRAMES, FPS = 5, 10


def filmed(rng: Random, pair: Pair) -> list[list[Frame]]:
    """Half a second from each camera, each with a sensor of its own."""
    films = []
    for picture, viewpoint in zip(pair.pictures, pair.viewpoints, strict=True):
        sensor, camera, materials = Sensor.random(rng), viewpoint.camera, rng.integers(1 << 30)
        depths = (sensor.capture(rng, picture, camera.fx, materials).depth for _ in range(FRAMES))
        films.append([Frame(depth, camera, i * 10**9 // FPS) for i, depth in enumerate(depths)])
    return films


def outcome(model: Model, pair: Pair, first: list[Frame], second: list[Frame] | None) -> str:
    describer, classifier = Describer(model.grid), Classifier(model)
    for index, frame in enumerate(first):
        others = (OtherCamera(1, second[index], pair.second_in_first),) if second else ()
        report = classifier.classify(describer.describe(frame, others=others))
    if len(report.postures) != 1:
        return 'extra person' if report.postures else 'missed'
    return 'right' if report.nearest_label == pair.figure.label else 'wrong label'


def main() -> None:
    model, rng = Model.load(), np.random.default_rng(SEED)
    one, two = Counter[str](), Counter[str]()
    for pair in islice(pairs(rng), SCENES):
        first, second = filmed(rng, pair)
        one[outcome(model, pair, first, None)] += 1
        two[outcome(model, pair, first, second)] += 1
    for name, counts in (('one camera', one), ('two cameras', two)):
        print(f'{name}: {SCENES - counts.pop("right")} errors in {SCENES} scenes', dict(counts))


if __name__ == '__main__':
    main()
