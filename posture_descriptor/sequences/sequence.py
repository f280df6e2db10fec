"""One person's descriptors through a recording, which is what every use over time starts from."""

from dataclasses import dataclass

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.results import Person


@dataclass(frozen=True, eq=False)
class DescriptorSequence:
    """A row for each frame in which the person was seen. `Performance` makes them."""

    frames: Array  # their numbers in the recording, from 0
    times: Array  # seconds from the recording's first frame, rising
    occupancy: Array  # frames x sections x circles x sectors
    detections: tuple[Person, ...] = ()
    points: tuple[Array, ...] = ()  # if asked for: 3 x N metres from each cylinder's base

    @property
    def grid(self) -> Grid:
        return Grid(*self.occupancy.shape[1:])
