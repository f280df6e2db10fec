"""Finds the floor and the people in a whole room.

The network runs a few times a second, and more seldom the less happens. Between its passes, and
when it loses someone, masks are carried by comparing each frame with the remembered room.
"""

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.people.carrying import carried
from posture_descriptor.people.floor import Floor
from posture_descriptor.people.joining import joined
from posture_descriptor.people.memory import BOX, Memory, Recall
from posture_descriptor.people.pieces import pieces
from posture_descriptor.people.sightings import FEWEST_POINTS, Sighting, View, is_blind, rim_of
from posture_descriptor.people.surveyor import PIXELS, Surveyor
from posture_descriptor.people.weighing import Holds

# Seconds between passes. Each is a little under whole frames at the usual rates.
ALERT, FOLLOWING, AT_REST = 0.09, 0.19, 0.49
SETTLING = 0.5  # seconds of staying alert in a new view
NOTICEABLE = 0.04  # square metres of change


class RoomFinder:
    def __init__(self) -> None:
        self._surveyor = Surveyor()
        self._memory = Memory()
        self._holds = Holds()
        self._passed = self._new_view = self._last_stamp = 0.0
        self._rim = np.empty(0, bool)

    def find(self, frame: Frame, given: Floor | None) -> View:
        cloud, now = frame.cloud(PIXELS), frame.stamp_ns / 1e9
        if is_blind(cloud):
            return View(cloud, *self._surveyor.floor(given), [], seeing=False)
        recall, motion = self._memory.recall(cloud)
        if motion is None:
            self._new_view = now
        else:
            self._surveyor.floors.move(motion)
        # A camera that repeats its stamp must not stop the network.
        if now == self._last_stamp:
            self._passed -= ALERT / 2.5
        self._last_stamp = now

        owners = None if motion is None else self._between_passes(recall, given, now)
        if owners is None:
            owners = self._pass(recall, given, now)
        masks = {
            hold.key: np.flatnonzero(owners == hold.slot)
            for hold in self._holds.all
            if hold.believed
        }
        sightings = [
            Sighting.of(key, cloud, pixels, self._rim)
            for key, pixels in masks.items()
            if len(pixels) >= FEWEST_POINTS
        ]
        return View(cloud, *self._surveyor.floor(given), sightings)

    def _between_passes(self, recall: Recall, given: Floor | None, now: float) -> Array | None:
        """The owner of each pixel, or None if it is time for the network."""
        elapsed, holds = now - self._passed, self._holds.all
        if elapsed >= ALERT and now - self._new_view < SETTLING:
            return None
        if elapsed >= AT_REST or (elapsed >= FOLLOWING and self._is_busy(recall)):
            return None
        owners = recall.owners
        if holds:
            owners = carried(recall, holds, self._surveyor.floor(given)[0], elapsed, surely=False)
        if elapsed >= ALERT:
            unclaimed = recall.changed & recall.in_front
            if any(hold.believed for hold in holds):
                unclaimed &= ~np.isin(owners, [hold.slot for hold in holds if hold.believed])
            if _is_noticeable(recall, unclaimed):
                return None
        return owners

    def _is_busy(self, recall: Recall) -> bool:
        return self._memory.moving or _is_noticeable(recall, recall.changed)

    def _pass(self, recall: Recall, given: Floor | None, now: float) -> Array:
        cloud, elapsed = recall.cloud, min(max(now - self._passed, 0.0), AT_REST)
        prediction = self._surveyor.survey(cloud, given, now)
        floor, _ = self._surveyor.floor(given)
        owners = carried(recall, self._holds.all, floor, elapsed, surely=True)
        found = joined(pieces(cloud, prediction, floor), owners)
        owners = self._holds.weigh(recall, owners, found, prediction.person, floor, elapsed)
        self._memory.keep(
            recall,
            np.where(
                cloud.valid, owners, recall.owners * (cv2.dilate(owners, BOX) == recall.owners)
            ),
            elapsed,
        )
        self._passed, self._rim = now, rim_of(cloud)
        return owners


def _is_noticeable(recall: Recall, marked: Array) -> bool:
    solid = cv2.erode(marked.view(np.uint8), BOX)
    return recall.cloud.area(np.flatnonzero(solid.view(bool))) > NOTICEABLE
