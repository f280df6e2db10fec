"""Finds the floor and the people in a whole room.

The network runs a few times a second, more often when the scene changes. Between its passes, and
when it loses someone, masks are propagated by comparing each frame with the background.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.association import MaskTracker
from posture_descriptor.people.background import BOX, BackgroundDifference, BackgroundModel
from posture_descriptor.people.detections import FEWEST_POINTS, Detection, View, is_blind, rim_of
from posture_descriptor.people.fragments import fragments
from posture_descriptor.people.instances import merge_fragments
from posture_descriptor.people.propagation import propagated
from posture_descriptor.people.segmenter import PIXELS, Segmenter

# Seconds between passes. Each is a little under whole frames at the usual rates.
ALERT, FOLLOWING, AT_REST = 0.09, 0.19, 0.49
SETTLING = 0.5  # seconds of staying alert in a new view
NOTICEABLE = 0.04  # square metres of change


class RoomFinder:
    def __init__(self) -> None:
        self._segmenter = Segmenter()
        self._background = BackgroundModel()
        self._tracker = MaskTracker()
        self._passed, self._new_view, self._last_stamp = -AT_REST, 0.0, 0.0
        self._rim = np.empty(0, bool)

    def resume(self, frame: Frame, floor: Floor | None, masks: Sequence[Array]) -> None:
        """Start from what was known before a restart. The masks are flat indices into the frame's
        cloud, of people who have not moved since."""
        cloud = frame.cloud(PIXELS)
        self._segmenter.floors.floor = floor
        label_image = self._tracker.resume(cloud, masks)
        self._background.keep(self._background.difference(cloud)[0], label_image, 0.0)

    def find(self, frame: Frame, given: Floor | None) -> View:
        cloud, now = frame.cloud(PIXELS), frame.stamp_ns / 1e9
        if is_blind(cloud):
            return View(cloud, *self._segmenter.floor(given), [], seeing=False)
        difference, motion = self._background.difference(cloud)
        if motion is None:
            self._new_view = now
        else:
            self._segmenter.floors.move(motion)
        # A camera that repeats its stamp must not stop the network.
        if now == self._last_stamp:
            self._passed -= ALERT / 2.5
        self._last_stamp = now

        label_image = None if motion is None else self._between_passes(difference, given, now)
        if label_image is None:
            label_image = self._pass(difference, given, now)
        masks = {
            track.key: np.flatnonzero(label_image == track.slot)
            for track in self._tracker.all
            if track.confirmed
        }
        detections = [
            Detection.of(key, cloud, pixels, self._rim)
            for key, pixels in masks.items()
            if len(pixels) >= FEWEST_POINTS
        ]
        return View(cloud, *self._segmenter.floor(given), detections)

    def _between_passes(
        self, difference: BackgroundDifference, given: Floor | None, now: float
    ) -> Array | None:
        """The label image, or None if it is time for the network."""
        elapsed, tracks = now - self._passed, self._tracker.all
        if elapsed >= ALERT and now - self._new_view < SETTLING:
            return None
        if elapsed >= AT_REST or (elapsed >= FOLLOWING and self._is_busy(difference)):
            return None
        label_image = difference.label_image
        if tracks:
            label_image = propagated(
                difference, tracks, self._segmenter.floor(given)[0], elapsed, surely=False
            )
        if elapsed >= ALERT:
            unclaimed = difference.changed & difference.in_front
            if any(track.confirmed for track in tracks):
                unclaimed &= ~np.isin(
                    label_image, [track.slot for track in tracks if track.confirmed]
                )
            if _is_noticeable(difference, unclaimed):
                return None
        return label_image

    def _is_busy(self, difference: BackgroundDifference) -> bool:
        return self._background.moving or _is_noticeable(difference, difference.changed)

    def _pass(self, difference: BackgroundDifference, given: Floor | None, now: float) -> Array:
        cloud, elapsed = difference.cloud, min(max(now - self._passed, 0.0), AT_REST)
        prediction = self._segmenter.segment(cloud, given, now)
        floor, _ = self._segmenter.floor(given)
        label_image = propagated(difference, self._tracker.all, floor, elapsed, surely=True)
        found = merge_fragments(fragments(cloud, prediction, floor), label_image)
        label_image = self._tracker.update(
            difference, label_image, found, prediction.person, floor, elapsed
        )
        self._background.keep(
            difference,
            np.where(
                cloud.valid,
                label_image,
                difference.label_image * (cv2.dilate(label_image, BOX) == difference.label_image),
            ),
            elapsed,
        )
        self._passed, self._rim = now, rim_of(cloud)
        return label_image


def _is_noticeable(difference: BackgroundDifference, marked: Array) -> bool:
    solid = cv2.erode(marked.view(np.uint8), BOX)
    return difference.cloud.area(np.flatnonzero(solid.view(bool))) > NOTICEABLE
