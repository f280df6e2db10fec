"""The finder for depth that holds one person and nothing else."""

from math import inf

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.floor.plane import ASSUMED_HEIGHT, Floor
from posture_descriptor.people.detections import FEWEST_POINTS, Detection, View, image_rim
from posture_descriptor.people.measures import quantiles, thinned

PIXELS = 320 * 240
# The most that the floor rises, in metres: each second, and each metre that the person moves, since
# the camera may not be quite level. Anything faster is a jump, or feet that have dropped out.
RISE, SLOPE = 0.15, 0.3


class SegmentedFinder:
    def __init__(self) -> None:
        self._floor = Floor.under(ASSUMED_HEIGHT)
        self._last: tuple[int, Array] | None = None  # the stamp and the person's place

    def find(self, frame: Frame, given: Floor | None) -> View:
        cloud = frame.cloud(PIXELS)
        pixels = np.flatnonzero(cloud.valid)
        detections = []
        if len(pixels) >= FEWEST_POINTS:
            detections.append(Detection.of(0, cloud, pixels, image_rim(cloud.depth.shape)))
            feet_cut = int(cloud.valid[-1].sum()) > 2
            self._follow_feet(detections[0].points, frame.stamp_ns, feet_cut)
        return View(cloud, given or self._floor, 'given' if given else 'assumed', detections)

    def _follow_feet(self, points: Array, stamp_ns: int, feet_cut: bool) -> None:
        """A level camera, and a floor at the person's lowest point unless that is out of view."""
        (lowest,) = quantiles(points[1], 0.995)
        place = thinned(points[::2]).mean(1)
        rise = 0.0 if feet_cut else inf
        if self._last and not feet_cut:
            # A camera that repeats its stamp must not freeze the floor.
            elapsed = abs(stamp_ns - self._last[0]) / 1e9 or 0.03
            rise = RISE * elapsed + SLOPE * float(np.linalg.norm(place - self._last[1]))
        self._floor = Floor.under(max(lowest, self._floor.height - rise))
        self._last = stamp_ns, place
