"""Picks one person's descriptors out of a recording."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from posture_descriptor.arrays import Array
from posture_descriptor.clock import Clock
from posture_descriptor.depth import Frame
from posture_descriptor.descriptor import Cylinder, Grid
from posture_descriptor.errors import SEGMENTED_HINT, InputError
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.playback import Step, play
from posture_descriptor.results import Description, Person
from posture_descriptor.sequences.feet import with_feet
from posture_descriptor.sequences.sequence import DescriptorSequence
from posture_descriptor.settings import DescribeSettings

MAX_FRAMES = 54_000  # half an hour at 30 fps
KEPT_POINTS = 2000
FEET_PIXELS = 320 * 240
DEFAULT_GRID = Grid(20, 10, 10)


class NobodyError(InputError):
    """The recording is sound, and nobody is in it."""


class _Row(NamedTuple):
    frame: int
    time: float
    person: Person
    points: Array | None


class Performance(DescriptorSequence):
    @classmethod
    def of(
        cls,
        frames: Iterable[Frame],
        grid: Grid = DEFAULT_GRID,
        settings: DescribeSettings | None = None,
        *,
        person: int | None = None,
        with_points: bool = False,
        dtype: DTypeLike = np.float32,
    ) -> 'Performance':
        """Of the person with this id. By default of whoever is seen longest, together with anyone
        who is never seen beside them, since a person who leaves comes back under a new id.
        `dtype` is that of the occupancy."""
        check_length(getattr(frames, 'frame_count', None) or 0)
        describer = Describer(grid, replace(settings or DescribeSettings(), every_frame=True))
        return cls.from_steps(play(frames, describer), person, with_points, dtype)

    @classmethod
    def from_steps(
        cls,
        steps: Iterable[Step],
        person: int | None = None,
        with_points: bool = False,
        dtype: DTypeLike = np.float32,
    ) -> 'Performance':
        people: dict[int, list[_Row]] = defaultdict(list)
        cells: dict[int, bytearray] = defaultdict(bytearray)  # become an array without a copy
        clock, last = Clock(), None
        for step in steps:
            check_length(step.index + 1)
            if (description := step.description) is None:
                continue
            scene = description.scene
            if last and scene.resets != last.resets:
                raise InputError(
                    f'time starts again at frame {step.index}: cut the recording there'
                )
            last, (time, kind) = scene, clock.tick(scene.stamp_ns)
            if kind in ('late', 'repeated'):
                continue
            points = _points(description, step.frame) if with_points and step.frame else {}
            for item in description.descriptors:
                who = item.person
                if who.seen:
                    sample = _sample(points[who.id], who.cylinder) if points else None
                    people[who.id].append(_Row(step.index, time, who, sample))
                    cells[who.id] += item.occupancy.astype(dtype).tobytes()
                    shape = item.occupancy.shape
        ids = _chosen(people, person)
        for key in ids[1:]:
            cells[ids[0]] += cells.pop(key)
        occupancy = np.frombuffer(cells[ids[0]], dtype).reshape(-1, *shape)
        rows = (row for key in ids for row in people[key])
        frames, times, detections, samples = zip(*rows, strict=True)
        kept = () if samples[0] is None else samples
        return cls(np.array(frames), np.array(times), occupancy, detections, kept)


def check_length(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise InputError(f'it has more than {MAX_FRAMES} frames: cut it into shorter recordings')


def _points(description: Description, frame: Frame) -> Mapping[int, Array]:
    if description.scene.floor_source == 'assumed' or not description.points:
        return description.points
    cloud = frame.cloud(FEET_PIXELS)
    everything = description.camera_pose.apply(cloud.points(np.flatnonzero(cloud.valid)))
    return {key: with_feet(points, everything) for key, points in description.points.items()}


def _chosen(people: Mapping[int, list[_Row]], person: int | None) -> list[int]:
    if not people:
        raise NobodyError(f'nobody is seen {SEGMENTED_HINT}')
    if person is not None:
        if person not in people:
            raise InputError(f'there is no person {person}, only {", ".join(map(str, people))}')
        return [person]
    spans = {key: (rows[0].frame, rows[-1].frame) for key, rows in people.items()}
    chosen: list[int] = []
    for key in sorted(people, key=lambda key: -len(people[key])):
        if all(spans[key][1] < spans[kept][0] or spans[kept][1] < spans[key][0] for kept in chosen):
            chosen.append(key)
    return sorted(chosen, key=lambda key: spans[key])


def _sample(points: Array, cylinder: Cylinder) -> Array:
    # Steps of the golden ratio spread evenly, where a fixed stride would draw stripes on the body.
    count = points.shape[1]
    if count > KEPT_POINTS:
        points = points[:, (np.arange(KEPT_POINTS) * 0.6180339887 % 1 * count).astype(int)]
    return np.asarray(points - np.array(cylinder.base)[:, None], np.float16)
