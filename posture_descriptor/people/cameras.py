"""Joins what several cameras see of one person."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import Pose
from posture_descriptor.people.detections import View

TOUCHING = 0.3  # metres between the nearer parts of two views of one body


@dataclass(eq=False)
class Body:
    points: Array  # 3 x N in the floor frame
    cut: bool
    keys: frozenset[Hashable]

    @property
    def centroid(self) -> Array:
        return np.array([cv2.mean(row)[0] for row in self.points])


def merged(views: Sequence[tuple[int, View, Pose]]) -> list[Body]:
    """The bodies in views that come with their camera's number and its pose in the floor frame."""
    bodies: list[Body] = []
    for camera, view, pose in views:
        new = [
            Body(pose.apply(detection.points), detection.cut, frozenset({(camera, detection.key)}))
            for detection in view.detections
        ]
        pairs = [(_gap(old, body), old, body) for old in bodies for body in new]
        merge_fragments: set[Body] = set()
        for gap, old, body in sorted(pairs, key=lambda pair: pair[0]):
            if gap < TOUCHING and not merge_fragments & {old, body}:
                merge_fragments |= {old, body}
                old.points = np.hstack([old.points, body.points])
                old.cut &= body.cut
                old.keys |= body.keys
        bodies += [body for body in new if body not in merge_fragments]
    return bodies


def _gap(first: Body, second: Body) -> float:
    """How far, seen from above, the typical point of one is from the other, or the reverse."""
    a, b = (body.points[:2, :: 1 + body.points.shape[1] // 60] for body in (first, second))
    distances = np.hypot(*(a[:, :, None] - b[:, None]))
    return float(min(distances.min(0).mean(), distances.min(1).mean()))
