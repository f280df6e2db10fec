"""Batches for the segmentation network, from a pool of simulated views that keeps being renewed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.network import CELLS, network_input
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, FLOOR, Random
from training.simulator.snapshots import MOST_PEOPLE, snapshots

WIDTH, HEIGHT = 160, 128
POOL = 30_000
TURNED = 0.05
DOWN = 1.5  # times the weight of others, since missing them costs most
FEWEST_PIXELS = 25  # of a person who can be told from anything else


@dataclass
class View:
    millimetres: Array
    owner: Array
    camera: Camera
    floor: Floor
    centres: Array  # 3 x owners, in the optical frame
    down: Array  # for each owner, whether they lie on the floor

    def mirrored(self) -> 'View':
        flip = np.array([-1, 1, 1], np.float32)
        floor = Floor(self.floor.up * flip, self.floor.height)
        millimetres, owner = self.millimetres[:, ::-1], self.owner[:, ::-1]
        centres = self.centres * flip[:, None]
        return View(millimetres, owner, self.camera, floor, centres, self.down)


class Example(NamedTuple):
    channels: Array
    person: Array
    weight: Array  # of each pixel in the person loss
    floor: Array  # this and the offsets have half the size
    offsets: Array
    turns: int
    up: Array
    heights: Array  # above the floor, at an eighth of the size
    judged: Array  # the same size: where those count, which is nowhere if the floor was told


class Pool:
    """Views that the network got wrong are drawn more often."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._snapshots = snapshots(rng, WIDTH, HEIGHT, turned=TURNED)
        self._views: list[View] = []
        self._losses = np.zeros(POOL)
        self._made = 0

    def renew(self, count: int) -> None:
        for _ in range(count):
            picture, viewpoint, people = next(self._snapshots)
            camera = viewpoint.camera
            picture = Sensor.of_any_kind(self._rng).capture(
                self._rng, picture, camera.fx, self._made
            )
            centres = np.zeros((3, FIRST_PERSON + MOST_PEOPLE), np.float32)
            down = np.zeros(centres.shape[1], bool)
            for index, person in enumerate(people):
                down[FIRST_PERSON + index] = person.label == 'lying' and not person.on_furniture
                centres[:, FIRST_PERSON + index] = viewpoint.from_world(person.centre)
            millimetres = (picture.depth.clip(0, 20) * 1000).astype(np.uint16)
            slot = self._made % POOL
            self._views[slot : slot + 1] = [
                View(millimetres, picture.owner, camera, viewpoint.floor, centres, down)
            ]
            self._losses[slot] = self._losses.max() or 1
            self._made += 1

    def draw(self, count: int) -> tuple[Array, list[Array]]:
        """The slots drawn, and the fields of their Examples, each stacked."""
        losses = self._losses[: len(self._views)]
        odds = np.clip(losses / np.median(losses), 0.3, 2.5)
        slots = self._rng.choice(len(odds), count, p=odds / odds.sum())
        examples = [_example(self._rng, self._views[slot]) for slot in slots]
        return slots, [np.stack(column) for column in zip(*examples, strict=True)]

    def report(self, slots: Array, losses: Array) -> None:
        self._losses[slots] = losses + 1e-4


def _example(rng: Random, view: View) -> Example:
    view = view.mirrored() if rng.random() < 0.5 else view
    cloud = Frame(view.millimetres, view.camera).cloud(WIDTH * HEIGHT)
    owner = np.where(cloud.valid, view.owner, 0)
    sizes = np.bincount(owner.ravel(), minlength=view.centres.shape[1])
    # A small or far person counts for more than their share of the pixels.
    weights = np.where(sizes < FEWEST_PIXELS, 0, np.clip(1200 / (sizes + 1), 0.6, 6) ** 0.6 * 1.3)
    weights[:FIRST_PERSON] = 1
    weights[view.down] *= DOWN
    weight = weights.astype(np.float32)[owner] * cloud.valid
    half = owner[::2, ::2]
    offsets = view.centres[:, half] - cloud.rays[:, ::2, ::2] * cloud.depth[::2, ::2]

    floor, turns = _floor_as_believed(rng, view.floor), view.floor.quarters or 0
    if turns:  # the product would turn such an image and look again
        floor, weight = None, 0 * weight
    channels = network_input(cloud, floor)
    heights = view.floor.heights(cloud.depth[CELLS], cloud.rays[CELLS])
    judged = cloud.valid[CELLS] & (floor is None and not turns) & (heights > -0.3)
    up = view.floor.up.astype(np.float32)
    person = owner >= FIRST_PERSON
    return Example(channels, person, weight, half == FLOOR, offsets, turns, up, heights, judged)


def _floor_as_believed(rng: Random, floor: Floor) -> Floor | None:
    """Mostly close to the truth, often unknown, and at times a table or a stale estimate."""
    chance = rng.random()
    if chance < 0.36:
        return None
    tilt, rise = (0.008, 0.015) if chance < 0.92 else (0.08, 0.3)
    up = floor.up + rng.normal(0, tilt, 3)
    return Floor(up / np.linalg.norm(up), floor.height + rng.normal(0, rise))
