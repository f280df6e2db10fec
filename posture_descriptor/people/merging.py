"""Joins what several cameras see of one person."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import Pose
from posture_descriptor.people.sightings import View

TOUCHING = 0.3  # metres between the nearer parts of two views of one body
INSIDE = 0.12  # the same for a further part, which must not be a neighbour


@dataclass(eq=False)
class Body:
    points: Array  # 3 x N in the floor frame
    cut: bool
    keys: frozenset[Hashable]
    believed: bool

    @property
    def centroid(self) -> Array:
        return np.array([cv2.mean(row)[0] for row in self.points])


def merged(views: Sequence[tuple[int, View, Pose]]) -> list[Body]:
    """The bodies in views that come with their camera's number and its pose in the floor frame."""
    bodies: list[Body] = []
    for camera, view, pose in views:
        doubted = view.doubted if len(views) > 1 else ()
        new = [
            Body(
                pose.apply(one.points), one.cut, frozenset({(camera, one.key)}), one not in doubted
            )
            for one in (*view.sightings, *doubted)
        ]
        bodies = _matched(bodies, new) if bodies else new
    return [body for body in bodies if body.believed]


def _matched(bodies: list[Body], new: list[Body]) -> list[Body]:
    pairs = [(_gap(old, body), old, body) for old in bodies for body in new]
    into: dict[Body, Body] = {}
    gone: set[Body] = set()
    for gap, old, body in sorted(pairs, key=lambda pair: pair[0]):
        taken = [one for one in (old, body) if one in into]
        # One camera may see in two parts what the other sees whole.
        if len(taken) < 2 and gap < (INSIDE if taken else TOUCHING):
            whole, part = (into[body], old) if body in into else (into.get(old, old), body)
            whole.points = np.hstack([whole.points, part.points])
            whole.cut &= part.cut
            whole.keys |= part.keys
            whole.believed = True
            into[old] = into[body] = whole
            gone.add(part)
    return [body for body in bodies + new if body not in gone]


def _gap(first: Body, second: Body) -> float:
    """How far, seen from above, the typical point of one is from the other, or the reverse."""
    a, b = (body.points[:2, :: 1 + body.points.shape[1] // 60] for body in (first, second))
    distances = np.hypot(*(a[:, :, None] - b[:, None]))
    return float(min(distances.min(0).mean(), distances.min(1).mean()))
