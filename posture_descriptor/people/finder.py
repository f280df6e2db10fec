"""Finds the floor and the candidates for people in a whole room.

The network runs a few times a second, more often when the scene changes. Between its passes, and
when it loses someone, masks are propagated by comparing each frame with the background.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import inf

import cv2
import numpy as np

from posture_descriptor.arrays import BOX, Array, chosen
from posture_descriptor.depth import Frame
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people import thresholds as t
from posture_descriptor.people.background import (
    BackgroundDifference,
    BackgroundModel,
    is_noticeable,
)
from posture_descriptor.people.candidates import candidates
from posture_descriptor.people.cues import cues_of
from posture_descriptor.people.detections import (
    FEWEST_POINTS,
    Cues,
    Detection,
    View,
    painted,
    rim_of,
)
from posture_descriptor.people.dropouts import DropoutFiller
from posture_descriptor.people.fragments import fragments
from posture_descriptor.people.instances import merge_fragments
from posture_descriptor.people.propagation import propagated
from posture_descriptor.people.segmenter import Segmenter


class RoomFinder:
    """A mask's key is the number of its pass and its label in that pass's label image."""

    def __init__(self, segmenter: Segmenter | None = None) -> None:
        self._segmenter = segmenter or Segmenter()
        self._background = BackgroundModel()
        self._dropouts = DropoutFiller()
        self._passes = 0
        self._cues: dict[int, Cues] = {}
        self._trusted: dict[int, bool] = {}
        self._resumed: set[int] = set()
        self._passed, self._new_view = -inf, 0.0
        self._step = self._time = 0.0
        self._rim = np.empty(0, bool)
        self._recent: tuple[float, Array, Array] | None = None  # time, depth and label image

    @property
    def is_moving(self) -> bool:
        """Whether the camera is."""
        return self._background.moving

    def resume(self, frame: Frame, floor: Floor | None, masks: Sequence[Array]) -> None:
        """Start from what was known before a restart. The masks are flat indices into the frame's
        cloud, of people who have not moved since."""
        cloud = frame.coarse
        if floor:
            self._segmenter.floors.remember(floor)
        label_image = painted(cloud, masks)
        self._resumed = set(range(1, len(masks) + 1))
        self._trusted = dict.fromkeys(self._resumed, True)
        self._background.keep(self._background.difference(cloud)[0], label_image, 0.0)

    def trust(self, keys: Mapping[Hashable, bool]) -> None:
        """Told by the tracker: people's masks, which are kept even if the network loses them."""
        if not self._resumed:
            own = {label: (self._passes, label) for label in self._cues}
            self._trusted = {label: keys[key] for label, key in own.items() if key in keys}

    def find(self, frame: Frame, given: Floor | None) -> View:
        cloud, now = frame.coarse, frame.stamp_ns / 1e9
        self._step, self._time = now - self._time, now
        if cloud.is_blind:
            return self._segmenter.view(cloud, given, [], seeing=False)
        cloud = self._dropouts.filled(cloud, now)
        difference, motion = self._background.difference(cloud)
        if motion is None:
            self._new_view = now
        else:
            self._segmenter.floors.move(motion)
        if motion is None or self.is_moving:  # only the pass is kept in line with the camera
            self._recent = None
        may_skip = motion is not None and not self._resumed
        label_image = self._between_passes(difference, given, now) if may_skip else None
        if label_image is None:
            return self._segmenter.view(cloud, given, self._pass(difference, given, now))
        if len(self._trusted) > 1 and not self.is_moving:
            self._recent = now, cloud.filled(difference.depth), label_image
        masks = {label: np.flatnonzero(label_image == label) for label in self._trusted}
        detections = [
            self._detection(cloud, label, pixels)
            for label, pixels in masks.items()
            if len(pixels) >= FEWEST_POINTS
        ]
        return self._segmenter.view(cloud, given, detections)

    def _detection(self, cloud: Cloud, label: int, pixels: Array) -> Detection:
        return Detection.of((self._passes, label), cloud, pixels, self._rim, self._cues[label])

    def _between_passes(
        self, difference: BackgroundDifference, given: Floor | None, now: float
    ) -> Array | None:
        """The label image, or None if it is time for the network."""
        elapsed = now - self._passed
        if elapsed >= t.ALERT and now - self._new_view < t.SETTLING:
            return None
        cloud, changed = difference.cloud, difference.changed
        if elapsed >= t.AT_REST or (elapsed >= t.FOLLOWING and self._is_busy(cloud, changed)):
            return None
        label_image, floor = difference.label_image, self._segmenter.floor(given)[0]
        if self._trusted:
            label_image = self._propagated(difference, self._trusted, floor, surely=False)
        if elapsed >= t.WARY and self._is_poorly_followed(difference, label_image):
            return None
        if elapsed >= t.ALERT:
            unseen = difference.depth == 0
            if np.count_nonzero(unseen & cloud.valid) > t.NEWLY_SEEN * unseen.size:
                return None
            unclaimed = changed & difference.in_front & ~unseen
            for label in self._trusted:
                unclaimed &= label_image != label
            if is_noticeable(cloud, unclaimed):
                return None
        return label_image

    def _propagated(
        self, difference: BackgroundDifference, labels: Iterable[int], floor: Floor, *, surely: bool
    ) -> Array:
        """One person may have stepped to where another was at the pass, so the last frame says who
        is who."""
        time, recent = self._passed, difference
        if self._recent:
            time, depth, label_image = self._recent
            recent = replace(difference, depth=depth, label_image=label_image)
        elapsed = min(self._time - time, t.AT_REST)
        return propagated(difference, recent, labels, floor, elapsed, surely=surely)

    def _is_poorly_followed(self, difference: BackgroundDifference, label_image: Array) -> bool:
        """Whether there is motion at a low frame rate, or of someone low or hard to make out."""
        changed = difference.changed
        if self._step <= t.MEASURED_EVERY:
            cues = {label: self._cues[label] for label in self._trusted}
            plain = [key for key, own in cues.items() if own.top >= t.LOW and own.score >= t.PLAIN]
            if len(plain) == len(cues):
                return False
            for label in plain:
                changed = changed & (label_image != label) & (difference.label_image != label)
        return self._is_busy(difference.cloud, changed)

    def _is_busy(self, cloud: Cloud, changed: Array) -> bool:
        return self.is_moving or is_noticeable(cloud, changed)

    def _pass(
        self, difference: BackgroundDifference, given: Floor | None, now: float
    ) -> list[Detection]:
        cloud, elapsed = difference.cloud, min(now - self._passed, t.AT_REST)
        prediction = self._segmenter.segment(cloud, given, now)
        floor, _ = self._segmenter.floor(given)
        before = self._propagated(difference, {*self._cues, *self._trusted}, floor, surely=True)
        bodies = merge_fragments(fragments(cloud, prediction, floor), before)
        found = candidates(difference, before, bodies, self._trusted, floor)
        self._rim = rim_of(cloud)
        cues = cues_of(found, difference, prediction, floor, self._rim)
        self._cues, self._passes = dict(enumerate(cues, 1)), self._passes + 1

        detections, sizes = [], np.bincount(difference.label_image[difference.label_image > 0])
        for label, (pixels, _) in enumerate(found, 1):
            overlaps = _overlaps(before.take(pixels), sizes)
            detections.append(replace(
                self._detection(cloud, label, pixels),
                overlaps={(self._passes - 1, old): share for old, share in overlaps.items()},
                fresh=True,
                resumed=not self._resumed.isdisjoint(overlaps),
            ))  # fmt: skip

        label_image = painted(cloud, [candidate.pixels for candidate in found])
        self._background.keep(difference, _with_holes(label_image, difference), elapsed)
        self._passed, self._trusted, self._resumed, self._recent = now, {}, set(), None
        return detections


def _with_holes(label_image: Array, difference: BackgroundDifference) -> Array:
    """A pixel that has no reading just now stays part of the mask beside it."""
    holes = (difference.label_image > 0) & ~difference.cloud.valid
    return chosen(holes, cv2.dilate(label_image, BOX), label_image)


def _overlaps(labels: Array, sizes: Array) -> dict[int, float]:
    """Of a mask whose pixels had those labels, its share in common with each earlier one."""
    shared = np.bincount(labels).tolist()
    return {
        label: count / max(len(labels), sizes[label])
        for label, count in enumerate(shared)
        if label and count and count > t.SAME * min(len(labels), sizes[label])
    }
