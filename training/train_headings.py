"""Train the model of which way a person faces: python -m training.train_headings"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import atan2, degrees
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.descriptor import Cylinder
from posture_descriptor.postures.features import Features
from posture_descriptor.postures.heading import BINS, GRID, SHIPPED, close_occupancy
from posture_descriptor.postures.model import Model
from training.perceptrons import layers_of
from training.simulator import poses
from training.simulator.body import Body
from training.simulator.figures import put_down
from training.simulator.render import Mesh, Viewpoint, render
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, Random, owned
from training.simulator.snapshots import pinhole

POSTURES = {
    'standing': 5, 'hand_raised': 1, 'bending': 1, 'crouching': 1, 'sitting': 1.5, 'lying': 3,
}  # fmt: skip
VIEWS_OF_A_POSE = 3
FEATURES = Features(blur=0.45, power=0.5)
HIDDEN, EPOCHS = (128, 64), 12


def examples(rng: Random) -> Iterator[tuple[Array, float]]:
    """Occupancy, and the facing in turns from the line of sight."""
    while True:
        body = Body(rng)
        for _ in range(4):
            label = poses.pick(rng, POSTURES)
            is_seated = label == 'sitting' and rng.random() < 0.75
            pose = poses.sitting(rng, 0.26) if is_seated else poses.ON_THE_FLOOR[label](rng)
            bed = rng.uniform(0.3, 0.6) * (label == 'lying' and rng.random() < 0.25)
            figure = put_down(body, pose, label, (0, 0, bed), 180 * (label == 'lying'))
            mesh = Mesh(owned(figure.parts, FIRST_PERSON))
            for _ in range(VIEWS_OF_A_POSE):
                if seen := _seen(rng, mesh):
                    yield seen


def _seen(rng: Random, mesh: Mesh) -> tuple[Array, float] | None:
    """Someone at the origin who faces x, from a random side."""
    yaw, distance, height = rng.uniform((0, 1.8, 0.4), (360, 4.5, 2.5))
    way = np.array([np.cos(np.radians(yaw)), np.sin(np.radians(yaw))])
    side = int(rng.choice([64, 80, 112]))
    camera = pinhole(side, side, degrees(2 * atan2(1.25, distance)))
    viewpoint = Viewpoint(
        camera, (*-distance * way, height), yaw, degrees(atan2(height - 0.9, distance))
    )
    sensor = replace(Sensor.random(rng), border=0, reach=12, dark_share=rng.uniform(0, 0.04))
    picture = sensor.capture(rng, render([mesh], viewpoint), camera.fx, int(rng.integers(1 << 30)))
    cloud = Frame(picture.depth * (picture.owner == FIRST_PERSON), camera).cloud(side * side)
    # A segmented person's camera is taken to be level, and seldom quite is.
    tilt = rng.normal(0, 1 if rng.random() < 0.6 else 6)
    floor = replace(viewpoint, pitch=viewpoint.pitch + tilt).floor
    points = floor.camera_pose.apply(cloud.points(np.flatnonzero(cloud.valid)))
    points[2] += np.tan(np.radians(tilt)) * distance
    hidden_below = rng.uniform(0, 0.1) if rng.random() < 0.85 else rng.uniform(0.1, 0.8)
    points = points[:, points[2] > hidden_below]
    if points.shape[1] < 60:
        return None
    cylinder = Cylinder.around(points.T)
    return close_occupancy(points, cylinder), -(yaw + degrees(cylinder.heading)) / 360


def fit(rng: Random, cells: Array, turns: Array) -> Model:
    inputs = np.concatenate([FEATURES(cells), FEATURES(cells[..., ::-1])])
    mean, scale = inputs.mean(0), 0.6 / (inputs.std(0) + inputs.std(0).mean())
    inputs, turns = (inputs - mean) * scale, np.r_[turns, -turns]
    network = MLPClassifier(HIDDEN, alpha=0.03, batch_size=500, random_state=0)
    for _ in range(EPOCHS):
        # Rounded at random, so that the mean of the directions is the true one.
        bins = np.floor(turns * BINS + rng.random(len(turns))).astype(int) % BINS
        network.partial_fit(inputs, bins, classes=range(BINS))
    layers = layers_of(network, mean, scale)
    return Model(GRID, tuple(str(360 * n // BINS) for n in range(BINS)), FEATURES, layers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--examples', type=int, default=90_000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    cells, turns = map(np.array, zip(*islice(examples(rng), options.examples), strict=True))
    fit(rng, cells, turns).save(options.out)


if __name__ == '__main__':
    main()
