"""A simulated person who does the chair tests, whose times are known exactly.

test = Sitter((3.5, 0), 150).rise().sit(); render_video([test], things=[*bare_room(), *test.chair])
"""

from bisect import bisect_right
from collections.abc import Callable
from math import pi, sin

import numpy as np

from training.simulator.actor import POSES, Actor
from training.simulator.body import Body
from training.simulator.figures import BETWEEN, Figure, put_down
from training.simulator.shapes import Vector, box, moved, turn
from training.simulator.skeleton import THIGH

LEAN = 32  # degrees of the trunk, at the most
LIFT_OFF = 0.2  # share of a rise in which the trunk only leans
SEAT = 0.235  # share of stature


class Sitter:
    """Starts on the chair, and is rendered like an Actor."""

    def __init__(self, at: Vector, heading: float, stature: float = 1.75, seed: int = 0) -> None:
        self._body, self._seed = Body(np.random.default_rng(seed), stature), seed
        self._seat, self._heading = np.array([*at, 0.0]), heading
        rotation, height = turn('z', heading), SEAT * stature
        self._ahead = rotation[:, 0]
        self._feet = self._seat + THIGH * stature * self._ahead
        parts = [box((0, 0, height - 0.02), (0.42, 0.44, 0.04))]
        parts += [box((-0.24, 0, height + 0.25), (0.03, 0.42, 0.3))]
        parts += [
            box((x, y, height / 2), (0.03, 0.03, height)) for x in (-0.2, 0.2) for y in (-0.2, 0.2)
        ]
        self.chair = moved(parts, self._seat, rotation)
        self.rises: list[tuple[float, float]] = []
        self.sittings: list[tuple[float, float]] = []
        self.duration, self._up = 0.0, 0.0
        self._starts: list[float] = []
        self._parts: list[Callable[[float], Figure]] = []
        self.stay(1.5)

    def stay(self, seconds: float) -> 'Sitter':
        up = self._up
        return self._then(seconds, lambda time: self._risen(up))

    def rise(self, seconds: float = 1.2) -> 'Sitter':
        self.rises.append((self.duration, self.duration + seconds))
        self._up = 1
        return self._then(seconds, lambda time: self._risen(time / seconds))

    def sit(self, seconds: float = 1.2) -> 'Sitter':
        self.sittings.append((self.duration, self.duration + seconds))
        self._up = 0
        return self._then(seconds, lambda time: self._risen(1 - time / seconds))

    def go_and_return(self, metres: float = 3.0, speed: float = 1.0) -> 'Sitter':
        actor = Actor(self._feet, self._heading, stature=self._body.stature, seed=self._seed)
        actor.walk_to(self._seat + metres * self._ahead, speed).face(self._heading + 179, 0.8)
        actor.walk_to(self._feet, speed).face(self._heading, 0.8)
        return self._then(actor.duration, actor.figure)

    def figure(self, time: float) -> Figure:
        index = bisect_right(self._starts, time) - 1
        return self._parts[index](min(time, self.duration) - self._starts[index])

    def _risen(self, share: float) -> Figure:
        lifted = max(share - LIFT_OFF, 0) / (1 - LIFT_OFF)
        lifted = lifted**2 * (3 - 2 * lifted)
        pose = POSES['sitting'].towards(POSES['standing'], lifted)
        lean = LEAN * sin(pi * share**0.8) ** 2
        pose.pelvis = np.add(pose.pelvis, (lean, 0, 0))
        pose.legs[:, 0] += lean
        # The feet stay where they are.
        place = self._feet + (self._seat - self._feet) * sin(pi / 2 * (1 - lifted))
        label = {0: 'sitting', 1: 'standing'}.get(share, BETWEEN)
        return put_down(self._body, pose, label, place, self._heading)

    def _then(self, seconds: float, part: Callable[[float], Figure]) -> 'Sitter':
        self._starts.append(self.duration)
        self._parts.append(part)
        self.duration += seconds
        return self
