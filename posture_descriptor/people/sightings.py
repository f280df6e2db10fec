"""What one camera makes of one frame."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.floor import Floor
from posture_descriptor.results import FloorSource

MAX_PEOPLE = 32
FEWEST_POINTS = 20


@dataclass(frozen=True, eq=False)
class Sighting:
    """One person's pixels. `key` stays the same while the camera keeps hold of them."""

    key: int
    pixels: Array  # flat indices into the cloud
    points: Array  # 3 x N in the optical frame
    cut: bool

    @classmethod
    def of(cls, key: int, cloud: Cloud, pixels: Array, rim: Array) -> 'Sighting':
        return cls(key, pixels, cloud.points(pixels), np.count_nonzero(rim.take(pixels)) > 2)


@dataclass(frozen=True, eq=False)
class View:
    cloud: Cloud
    floor: Floor
    floor_source: FloorSource
    sightings: list[Sighting]
    seeing: bool = True


class Finder(Protocol):
    def find(self, frame: Frame, given: Floor | None) -> View:
        """`given` is the floor, if the user or TF has told it."""


def image_rim(shape: tuple[int, ...]) -> Array:
    rim = np.ones(shape, bool)
    rim[1:-1, 1:-1] = False
    return rim
