"""One person's descriptors through a recording, which is what every use over time starts from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.describer import Describer
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.results import Description, Descriptor
from posture_descriptor.settings import DescribeSettings


@dataclass(frozen=True, eq=False)
class Performance:
    """A row for each frame in which the person was seen."""

    frames: Array  # their numbers in the recording, from 0
    times: Array  # seconds from the recording's first frame, rising
    occupancy: Array  # frames x sections x circles x sectors

    @property
    def grid(self) -> Grid:
        return Grid(*self.occupancy.shape[1:])

    @classmethod
    def of(
        cls, frames: Iterable[Frame], grid: Grid, settings: DescribeSettings | None = None
    ) -> 'Performance':
        """Of the person who is seen longest."""
        return cls.from_descriptions(map(Describer(grid, settings).describe, frames))

    @classmethod
    def from_descriptions(cls, descriptions: Iterable[Description]) -> 'Performance':
        people: dict[int, list[tuple[int, float, Descriptor]]] = defaultdict(list)
        first = None
        for index, description in enumerate(descriptions):
            first = description.scene.stamp_ns if first is None else first
            for item in description.descriptors:
                if item.person.seen:
                    time = (description.scene.stamp_ns - first) / 1e9
                    people[item.person.id].append((index, time, item))
        if not people:
            raise InputError('nobody is seen')
        frames, times, items = zip(*max(people.values(), key=len), strict=True)
        return cls(np.array(frames), np.array(times), np.array([i.occupancy for i in items]))
