"""Random movements that start and end at rest, and people who perform them."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np

from training.simulator import poses
from training.simulator.body import Body
from training.simulator.figures import BETWEEN, Figure, put_down
from training.simulator.shapes import Random, Vector
from training.simulator.skeleton import Pose

ARM_RANGE = (25, -30, -20, 0), (170, 110, 60, 110)
LEG_RANGE = (5, 0, 0, 0, 0), (105, 45, 20, 80, 20)
KINDS = {'arm': 6, 'arms': 3, 'leg': 2, 'bending': 1, 'squatting': 1, 'anything': 2}


class Gesture(NamedTuple):
    keys: list[Pose]  # passed through in turn, from rest to rest
    seconds: float


def random_gesture(rng: Random) -> Gesture:
    kind, side, keys = poses.pick(rng, KINDS), rng.integers(2), []
    for _ in range(rng.integers(1, 4) if kind.startswith('arm') else 1):
        pose = Pose()
        if kind == 'arm':
            pose.arms[side] = rng.uniform(*ARM_RANGE)
        elif kind == 'arms':
            pose.arms[:] = rng.uniform(*ARM_RANGE)
        elif kind == 'leg':
            pose.legs[side] = rng.uniform(*LEG_RANGE)
        else:
            pose = poses.BY_NAME.get(kind, poses.hand_raised)(rng)
        keys.append(pose)
    if len(keys) == 2 and rng.random() < 0.5:  # to and fro
        keys *= 2
    return Gesture(keys, (len(keys) + 1) * rng.uniform(0.45, 0.8))


class Performer:
    """Does the gestures in turn, each a little differently. Is rendered like an Actor."""

    def __init__(
        self, rng: Random, gestures: list[Gesture], rest: float = 0.3, at: Vector = (2.7, 0, 0)
    ) -> None:
        self._body, self._heading = Body(rng, rng.uniform(1.55, 1.9)), rng.normal(180, 8)
        self._at, self._times, self._keys = at, [0.0], [Pose()]
        self.spans: list[tuple[float, float]] = []
        for keys, seconds in gestures:
            start = self._times[-1] + rest + 1e-3
            end = start + seconds * rng.uniform(0.8, 1.25)
            self._times += np.linspace(start, end, len(keys) + 2).tolist()
            self._keys += [Pose(), *(_varied(rng, key) for key in keys), Pose()]
            self.spans.append((start, end))
        self.duration = self._times[-1] + max(rest, 0.3)

    def figure(self, time: float) -> Figure:
        place = float(np.interp(time, self._times, range(len(self._times))))
        index = min(int(place), len(self._keys) - 2)
        share = place - index
        pose = self._keys[index].towards(self._keys[index + 1], share**2 * (3 - 2 * share))
        return put_down(self._body, pose, BETWEEN, self._at, self._heading)


def _varied(rng: Random, key: Pose) -> Pose:
    pose = deepcopy(key)
    pose.arms += rng.normal(0, 7, pose.arms.shape) * (pose.arms != Pose().arms)
    return Pose().towards(pose, rng.uniform(0.88, 1.05))
