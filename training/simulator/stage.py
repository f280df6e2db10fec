"""A random room, camera and sensor round a clear spot, on which a scenario is played."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import atan2, degrees

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.pipeline.describer import UNMOUNTED, Mounting
from training.simulator import furniture, poses
from training.simulator.actor import Actor
from training.simulator.furniture import Piece
from training.simulator.render import Viewpoint
from training.simulator.sensor import Sensor
from training.simulator.shapes import vertices_of
from training.simulator.skeleton import Pose
from training.simulator.snapshots import pinhole
from training.simulator.video import bare_room, render_video

CLEAR = 1.35  # metres round the spot that the room's own furniture leaves free
AT_REST = 1.0  # seconds between frames while nothing moves, which saves time


class Stage:
    """The camera is above the origin and looks along x, at the spot."""

    def __init__(self, seed: int, kind: str = '', *, robot: bool = False) -> None:
        self.seed = seed
        self.rng = rng = np.random.default_rng([seed, *kind.encode()])
        height = rng.uniform(0.6, 1.4) if robot else rng.uniform(1.0, 2.5)
        self.spot = np.array([rng.uniform(2.6, 3.8), rng.uniform(-0.3, 0.3), 0])
        pitch = degrees(atan2(height - 0.7, self.spot[0])) + rng.normal(0, 2)
        camera = pinhole(160, 120, rng.uniform(58, 88))
        self.viewpoint = Viewpoint(camera, (0, 0, height), 0, pitch, rng.normal(0, 1.5))
        self.moving: Callable[[float], Viewpoint] | None = None
        self.has_tf = robot and seed % 2 == 0
        self.sensor = replace(Sensor.random(rng), reach=12)
        self.fps = float(rng.choice([6, 10, 15]))
        self.length, self.width = self.spot[0] + rng.uniform(2.2, 3), rng.uniform(5, 7)
        self.things = bare_room(self.length, self.width)
        self.actors: list[Actor] = []
        self.busy_until = 0.0  # for what moves besides the actors
        self._furnish()

    @property
    def duration(self) -> float:
        return max([self.busy_until, *(actor.duration for actor in self.actors)])

    def put(self, piece: Piece, offset: Array, heading: float) -> Piece:
        """At that offset from the spot."""
        placed = piece.placed(self.spot + offset, heading)
        self.things += placed.parts
        return placed

    def actor(self, at: Array, heading: float | None = None, stature: float | None = None) -> Actor:
        """An adult from 1.45 to 2 m, who stands."""
        rng = self.rng
        heading = rng.uniform(0, 360) if heading is None else heading
        stature = stature or rng.uniform(1.45, 2.0)
        self.actors.append(Actor(at, heading, stature=stature, seed=int(rng.integers(1 << 30))))
        return self.actors[-1]

    def arrival(self, offset: Array | tuple[float, ...] = (0, 0, 0)) -> Actor:
        """Someone who walks a few steps across the view, to that offset from the spot."""
        place = self.spot + offset
        start = place + np.array([0, self.rng.choice([-1, 1]) * self.rng.uniform(0.7, 1.1), 0])
        actor = self.actor(start).stay(0.6).walk_to(place, self.rng.uniform(0.6, 1.2))
        return actor.stay(self.rng.uniform(0.2, 0.8))

    def pose(self, name: str) -> Pose:
        return poses.BY_NAME[name](self.rng)

    def frames(self, rest: float) -> Iterator[tuple[Frame, Mounting]]:
        """The script, and then `rest` seconds in which nothing moves."""
        times, end = [0.0], self.duration
        while (time := times[-1]) < end + rest:
            busy = any(actor.is_moving(time - 1.5, time + AT_REST) for actor in self.actors)
            times.append(time + (1 / self.fps if busy or time < self.busy_until + 1 else AT_REST))
        viewpoint = self.moving or (lambda time: self.viewpoint)
        frames = render_video(
            self.actors, things=self.things, viewpoint=viewpoint, times=times, sensor=self.sensor,
            seed=self.seed,
        )  # fmt: skip
        for time, frame in zip(times, frames, strict=True):
            view = viewpoint(time)
            yield frame, Mounting(view.floor, 'odom', view.pose) if self.has_tf else UNMOUNTED

    def _furnish(self) -> None:
        rng, makers = self.rng, list(furniture.MAKERS)
        taken: list[tuple[Array, Array]] = []
        for _ in range(12):
            piece = makers[rng.integers(len(makers))](rng)
            place = rng.uniform((2, -self.width / 2, 0), (self.length, self.width / 2, 0))
            piece = piece.placed(place, rng.choice([90, 180, 270]))
            points = vertices_of(piece.parts)[:, :2]
            low, high = points.min(0), points.max(0)
            beside = min(abs(low[1]), abs(high[1])) > CLEAR + 0.3 and low[1] * high[1] > 0
            apart = all((low > other[1]).any() or (high < other[0]).any() for other in taken)
            if apart and (beside or low[0] > self.spot[0] + CLEAR + 0.4):
                taken.append((low, high))
                self.things += piece.parts
