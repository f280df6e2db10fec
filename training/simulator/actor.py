"""A simulated person who follows a script.

Actor(at=(3, 0)).stay(1).walk_to((2, 1)).become('crouching').stay(2).fall().stay(5)
"""

from bisect import bisect_right
from itertools import pairwise
from math import atan2, degrees
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator.body import Body
from training.simulator.figures import BETWEEN, Figure, put_down
from training.simulator.poses import walking
from training.simulator.shapes import Vector, turn
from training.simulator.skeleton import Pose

STRIDE = 0.75  # two steps, as a share of stature


def _both(*angles: float) -> Array:
    return np.array([angles, angles], float)


POSES = {
    'standing': Pose(),
    'hand_raised': Pose(arms=np.array([[7.0, 80, 10, 12], [160, 50, 0, 15]])),
    'bending': Pose(
        (58, 0, 0), (28, 0, 0), (-20, 0), _both(80, 10, 10, 15), _both(70, 4, 6, 14, -3)
    ),
    'crouching': Pose(
        (25, 0, 0), (15, 0, 0), (0, 0), _both(45, 10, 30, 50), _both(122, 14, 10, 142, -30)
    ),
    'sitting': Pose((-8, 0, 0), (10, 0, 0), (5, 0), _both(22, 15, 35, 50), _both(78, 8, 6, 86, 0)),
    # On the back, with the head behind where the actor faced.
    'lying': Pose(
        (-90, 0, 0), (6, 0, 0), (8, 0), _both(18, 80, 10, 25), _both(6, 6, 15, 14, 30), 0.6
    ),
}


class _Key(NamedTuple):
    time: float
    label: str
    pose: Pose
    place: Array  # under the pelvis, at the height of what carries the body
    heading: float
    motion: str = 'smooth'  # how the actor got here: smooth, walk, stride or fall


class Actor:
    """Times are seconds and headings degrees. A place is x, y and perhaps the height of a bed.
    A `pose` stands in for the posture's usual one."""

    def __init__(
        self,
        at: Vector = (3, 0),
        heading: float = 180,
        posture: str = 'standing',
        stature: float | None = 1.75,
        seed: int = 0,
        pose: Pose | None = None,
    ) -> None:
        self._body = Body(np.random.default_rng(seed), stature)
        self._keys = [_Key(0, posture, pose or POSES[posture], _place(at), heading)]

    @property
    def duration(self) -> float:
        return self._keys[-1].time

    @property
    def stature(self) -> float:
        return self._body.stature

    @property
    def place(self) -> Array:
        """Where the script has got to."""
        return self._keys[-1].place

    @property
    def ahead(self) -> Array:
        return turn('z', self._keys[-1].heading)[:, 0]

    def is_moving(self, start: float, end: float) -> bool:
        """At any time between the two."""
        return any(
            a.time < end and start < b.time
            and (a.pose is not b.pose or a.place is not b.place or a.heading != b.heading)
            for a, b in pairwise(self._keys)
        )  # fmt: skip

    def stay(self, seconds: float) -> 'Actor':
        return self._then(seconds)

    def face(self, heading: float, seconds: float = 0.4) -> 'Actor':
        last = self._keys[-1].heading
        return self._then(seconds, heading=last + (heading - last + 180) % 360 - 180)

    def walk_to(self, place: Vector, speed: float = 1.0) -> 'Actor':
        x, y, _ = _place(place) - self._keys[-1].place
        self.face(degrees(atan2(y, x)), 0.25)
        return self._then(
            np.hypot(x, y) / speed, 'walk', label='standing', pose=Pose(), place=_place(place)
        )

    def walk_on(self, metres: float, bend: float, speed: float) -> 'Actor':
        """Ahead, already in stride, turning by `bend` degrees a metre."""
        step = 0.1
        for _ in range(round(metres / step)):
            place, heading = self.place + step * self.ahead, self._keys[-1].heading + step * bend
            self._then(step / speed, 'stride', place=place, heading=heading)
        return self

    def become(
        self, posture: str, seconds: float = 1.0, at: Vector | None = None, pose: Pose | None = None
    ) -> 'Actor':
        place = self._keys[-1].place if at is None else _place(at)
        return self._then(seconds, label=posture, pose=pose or POSES[posture], place=place)

    def fall(
        self, seconds: float = 0.7, at: Vector | None = None, pose: Pose | None = None
    ) -> 'Actor':
        """Ever faster, to lying or the pose given, on the floor or at the place given."""
        place = self._keys[-1].place * (1, 1, 0) if at is None else _place(at)
        return self._then(seconds, 'fall', label='lying', pose=pose or POSES['lying'], place=place)

    def place_at(self, time: float) -> Array:
        start, end, share = self._between(time)
        return start.place + share * (end.place - start.place)

    def figure(self, time: float) -> Figure:
        """After the script's end the actor keeps still."""
        start, end, share = self._between(time)
        pose = start.pose.towards(end.pose, share)
        if end.motion == 'fall' and not start.pose.slack:  # or the legs would give way at once
            pose.slack *= share
        if end.motion == 'walk':
            length = float(np.linalg.norm(end.place - start.place))
            stride = walking(share * length / (STRIDE * self._body.stature))
            pose = pose.towards(stride, min(1, 4 * length * min(share, 1 - share)))
        if end.motion == 'stride':
            speed = float(np.linalg.norm(end.place - start.place)) / (end.time - start.time or 1)
            pose = walking(time * speed / (STRIDE * self._body.stature))
        return put_down(
            self._body,
            pose,
            start.label if start.label == end.label else BETWEEN,
            self.place_at(time),
            start.heading + share * (end.heading - start.heading),
        )

    def _between(self, time: float) -> tuple[_Key, _Key, float]:
        index = bisect_right([key.time for key in self._keys], time)
        start, end = self._keys[index - 1], self._keys[min(index, len(self._keys) - 1)]
        share = (time - start.time) / (end.time - start.time) if end is not start else 0
        return (
            start,
            end,
            {'smooth': share**2 * (3 - 2 * share), 'fall': share**2}.get(end.motion, share),
        )

    def _then(self, seconds: float, motion: str = 'smooth', **changes: object) -> 'Actor':
        last = self._keys[-1]
        self._keys.append(last._replace(time=last.time + seconds, motion=motion, **changes))
        return self


def _place(place: Vector) -> Array:
    return np.array([*place, 0.0][:3], float)
