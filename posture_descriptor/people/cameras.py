"""Joins what several cameras see of one person."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import Pose
from posture_descriptor.people.detections import Cues, Detection, View

TOUCHING = 0.3  # metres between the nearer parts of two views of one body

Key = tuple[int, Hashable]  # of a mask, with its camera's number


@dataclass(eq=False)
class Body:
    """One candidate, as all cameras see it. The likeliest of its detections speaks for it."""

    points: Array  # 3 x N in the floor frame
    detections: dict[int, Detection]  # by camera

    @cached_property
    def _best(self) -> Detection:
        return max(self.detections.values(), key=lambda d: d.cues.score if d.cues else 2)

    @property
    def cues(self) -> Cues | None:
        return self._best.cues

    @property
    def fresh(self) -> bool:
        return self._best.fresh

    @property
    def resumed(self) -> bool:
        return any(detection.resumed for detection in self.detections.values())

    @property
    def cut(self) -> bool:
        return all(detection.cut for detection in self.detections.values())

    @cached_property
    def keys(self) -> frozenset[Key]:
        return frozenset((camera, detection.key) for camera, detection in self.detections.items())

    @property
    def centroid(self) -> Array:
        return np.array([cv2.mean(row)[0] for row in self.points])

    def overlap(self, keys: frozenset[Key]) -> float:
        """The largest share that it has in common with one of those masks."""
        seen = ((self.detections.get(camera), key) for camera, key in keys)
        return max((own.overlaps.get(key, 0.0) for own, key in seen if own), default=0.0)


def merged(views: Sequence[tuple[int, View, Pose]]) -> list[Body]:
    """The bodies in views that come with their camera's number and its pose in the floor frame."""
    bodies: list[Body] = []
    for camera, view, pose in views:
        new = [Body(pose.apply(item.points), {camera: item}) for item in view.detections]
        pairs = [(_gap(old, body), old, body) for old in bodies for body in new]
        joined: set[Body] = set()
        for gap, old, body in sorted(pairs, key=lambda pair: pair[0]):
            if gap < TOUCHING and not joined & {old, body}:
                joined |= {old, body}
                old.points = np.hstack([old.points, body.points])
                old.detections |= body.detections
        bodies += [body for body in new if body not in joined]
    return bodies


def _gap(first: Body, second: Body) -> float:
    """How far, seen from above, the typical point of one is from the other, or the reverse."""
    a, b = (body.points[:2, :: 1 + body.points.shape[1] // 60] for body in (first, second))
    distances = np.hypot(*(a[:, :, None] - b[:, None]))
    return float(min(distances.min(0).mean(), distances.min(1).mean()))
