"""Renders actors (see actor.py) as a depth camera would see them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from posture_descriptor.depth import Frame
from training.simulator.actor import Actor
from training.simulator.render import Mesh, Viewpoint, render
from training.simulator.room import ground
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, Part, box, owned
from training.simulator.snapshots import pinhole

# Both are above the origin and look along x, so the world is their floor frame.
ON_A_WALL = Viewpoint(pinhole(320, 240, 70), (0, 0, 1.6), pitch=14)
LEVEL = Viewpoint(pinhole(320, 240, 70), (0, 0, 1.0))
KINECT = Sensor(dark_share=0)


def bare_room(length: float = 5.5, width: float = 6.0) -> list[Part]:
    """A floor, and walls ahead and to both sides."""
    sides = [box((length / 2, y, 1.4), (length + 2, 0.1, 2.8)) for y in (-width / 2, width / 2)]
    return [ground(), box((length, 0, 1.4), (0.1, width, 2.8)), *sides]


def render_video(
    actors: Sequence[Actor],
    *,
    things: Sequence[Part] | None = None,
    moving_things: Callable[[float], list[Part]] = lambda time: [],
    viewpoint: Viewpoint | Callable[[float], Viewpoint] = ON_A_WALL,
    seconds: float | None = None,
    fps: float = 15,
    times: Iterable[float] | None = None,
    segmented: bool = False,
    sensor: Sensor = KINECT,
    seed: int = 0,
) -> Iterator[Frame]:
    """Frames in millimetres, stamped from 0. The defaults: a bare room, for the longest script.
    `times` stands in for `seconds` and `fps`."""
    rng = np.random.default_rng(seed)
    room = Mesh(bare_room() if things is None else things)
    if times is None:
        seconds = max(actor.duration for actor in actors) if seconds is None else seconds
        times = (index / fps for index in range(round(seconds * fps)))
    for time in times:
        view = viewpoint(time) if callable(viewpoint) else viewpoint
        parts = [part for actor in actors for part in owned(actor.figure(time).parts, FIRST_PERSON)]
        parts += moving_things(time)
        picture = render([room, Mesh(parts)] if parts else [room], view)
        depth, owner, _ = sensor.capture(rng, picture, view.camera.fx, seed)
        if segmented:
            depth = depth * (owner == FIRST_PERSON)
        yield Frame(
            (depth.clip(0, 20) * 1000).round().astype(np.uint16), view.camera, round(time * 1e9)
        )
