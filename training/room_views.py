"""Simulated rooms as the segmentation network delivers them, with what it adds and misses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.fragments import Fragment, fragments
from posture_descriptor.people.network import Network
from training.simulator.figures import Figure
from training.simulator.render import Picture, Viewpoint
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, Random
from training.simulator.snapshots import snapshots

POSTURES = {
    'standing': 3, 'sitting': 0.6, 'lying': 2, 'bending': 2, 'crouching': 2.2, 'hand_raised': 1.4,
}  # fmt: skip
MOSTLY = 0.6  # share of a fragment that makes it someone's


class Segmentation(NamedTuple):
    fragments: list[Fragment]
    floor: Floor  # as it was believed to be
    owner: Array
    people: list[Figure]

    def whose(self, fragment: Fragment) -> Figure | None:
        shares = np.bincount(self.owner.take(fragment.pixels)) / len(fragment.pixels)
        owner = int(shares.argmax())
        is_someone = owner >= FIRST_PERSON and shares[owner] > MOSTLY
        return self.people[owner - FIRST_PERSON] if is_someone else None


class SimulatedSegmenter:
    def __init__(self, rng: Random) -> None:
        self._rng, self._network = rng, Network()

    def rooms(self) -> Iterator[Segmentation]:
        for picture, viewpoint, people in snapshots(self._rng, 160, 120, POSTURES):
            if np.count_nonzero(picture.owner >= FIRST_PERSON) >= 60:
                yield self.segment(picture, viewpoint, people)

    def segment(self, exact: Picture, viewpoint: Viewpoint, people: list[Figure]) -> Segmentation:
        rng, camera = self._rng, viewpoint.camera
        picture = Sensor.of_any_kind(rng).capture(rng, exact, camera.fx, int(rng.integers(1 << 30)))
        cloud = Frame(picture.depth, camera).cloud(picture.depth.size)
        floor = _tilted(rng, viewpoint.floor, 0.008, 0.02)
        prediction = self._network.predict(cloud, floor, 0)
        if rng.random() < 0.12:  # inferred, or out of date
            floor = _tilted(rng, floor, 0.04, 0.15)
        return Segmentation(fragments(cloud, prediction, floor), floor, picture.owner, people)


def _tilted(rng: Random, floor: Floor, tilt: float, rise: float) -> Floor:
    up = floor.up + rng.normal(0, tilt, 3)
    return Floor(up / np.linalg.norm(up), floor.height + rng.normal(0, rise))
