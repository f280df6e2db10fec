"""What is known of a place on the floor, whoever is or is not detected there."""

from dataclasses import dataclass
from functools import cached_property
from math import dist, hypot, inf

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.events.coverage import FreeSpace, is_same_view
from posture_descriptor.results import WATCHING, Coverage, Scene


@dataclass(frozen=True, eq=False)
class Place:
    """Without a fixed frame, coordinates hold only while the camera has the same view."""

    xy: Array  # in the fixed frame, or else in the floor frame
    fixed_frame: str
    signature: Array | None  # of the view

    def distance_to(self, other: 'Place') -> float:
        return dist(self.xy, other.xy)


class Sight:
    """One frame's view of places. With no coverage, no place is seen at all."""

    def __init__(self, scene: Scene, coverage: Coverage | None) -> None:
        self._fixed_frame = scene.frame_id if scene.fixed else ''
        self._coverage = coverage if coverage and coverage.frame_id == scene.frame_id else None
        self.scene = scene

    def place(self, xy: Array) -> Place:
        return Place(xy, self._fixed_frame, self._coverage.signature if self._coverage else None)

    def can_locate(self, place: Place) -> bool:
        if place.fixed_frame or self._fixed_frame:
            return place.fixed_frame == self._fixed_frame
        return self.has_view(place.signature)

    def has_view(self, signature: Array | None) -> bool:
        now = self._coverage.signature if self._coverage else None
        return now is None or signature is None or now is signature or is_same_view(signature, now)

    def is_empty(self, place: Place) -> bool:
        return bool(self._space and self._space.is_empty(*self._on_floor(place.xy)))

    def lowest_seen(self, place: Place) -> float:
        return self._space.lowest_seen(*self._on_floor(place.xy)) if self._space else inf

    def hides_the_floor(self, place: Place) -> bool:
        return self._space is None or self._space.hides_the_floor(*self._on_floor(place.xy))

    def is_on_furniture(self, place: Place) -> bool:
        return bool(self._space and self._space.is_on_furniture(*self._on_floor(place.xy)))

    def range_of(self, xy: Array) -> float:
        """From the camera, along the floor."""
        return hypot(*self._on_floor(xy))

    @cached_property
    def _space(self) -> FreeSpace | None:
        coverage = self._coverage
        if coverage is None or not self.scene.seeing or coverage.trouble != WATCHING:
            return None
        return FreeSpace(coverage.free_space)

    def _on_floor(self, xy: Array) -> tuple[float, float]:
        if self._fixed_frame and self._coverage:
            pose = self._coverage.floor_pose
            xy = pose.inverse.apply(np.append(xy, pose.position[2]))
        return float(xy[0]), float(xy[1])
