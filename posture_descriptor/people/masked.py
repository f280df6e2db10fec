"""The finder for users who bring a mask from their own detector."""

import cv2
import numpy as np

from posture_descriptor.arrays import BOX, Array
from posture_descriptor.depth import Frame
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.errors import InputError
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.detections import (
    FEWEST_POINTS,
    MAX_PEOPLE,
    Detection,
    View,
    rim_of,
)
from posture_descriptor.people.segmenter import Segmenter

FLOOR_EVERY = 0.19  # seconds
ABOVE_FLOOR = 0.03  # metres
SPILL = 0.15  # metres of empty depth that part a body from what a loose mask takes in behind it
ONE_BODY = 0.45  # metres, seen from above, between the middles of two patches of one person


class MaskFinder:
    def __init__(self) -> None:
        self._segmenter = Segmenter()
        self._segmented_at = -np.inf

    def find(self, frame: Frame, given: Floor | None, mask: Array) -> View:
        """In `mask`, 0 is nobody, and each other value is one person or several who are apart."""
        cloud, now = frame.coarse, frame.stamp_ns / 1e9
        values = _fitted(mask, frame, cloud) * cloud.valid
        if cloud.is_blind:
            return self._segmenter.view(cloud, given, [], seeing=False)
        if given is None and abs(now - self._segmented_at) >= FLOOR_EVERY:
            self._segmenter.segment(cloud, None, now)
            self._segmented_at = now
        floor, source = self._segmenter.floor(given)
        if source != 'assumed':  # a loose mask takes in the floor round the feet
            values = values * (floor.heights(cloud.depth, cloud.rays) > ABOVE_FLOOR)
        present, counts = np.unique(values[values != 0], return_counts=True)
        people = [
            pixels
            for value in present[counts >= FEWEST_POINTS]
            for pixels in _people_in(values == value, cloud, floor)
        ]
        if len(people) > MAX_PEOPLE:
            raise InputError(f'the mask holds {len(people)} people; the limit is {MAX_PEOPLE}')
        rim = rim_of(cloud)
        # Detectors renumber people, so the keys say nothing and the tracks go by distance.
        detections = [Detection.of(object(), cloud, pixels, rim) for pixels in people]
        return self._segmenter.view(cloud, given, detections)


def _fitted(mask: Array, frame: Frame, cloud: Cloud) -> Array:
    rows, columns = frame.depth.shape
    if mask.ndim != 2 or not mask.size or abs(mask.shape[0] * columns / mask.shape[1] - rows) > 4:
        raise InputError(f'a mask of shape {mask.shape} does not fit depth of {columns}x{rows}')
    v, u = (
        ((np.arange(count) + 0.5) * side / count).astype(int)
        for count, side in zip(cloud.depth.shape, mask.shape, strict=True)
    )
    return np.asarray(mask[np.ix_(v, u)])


def _people_in(marked: Array, cloud: Cloud, floor: Floor) -> list[Array]:
    # Closing bridges the holes in the depth.
    closed = cv2.morphologyEx(marked.view(np.uint8), cv2.MORPH_CLOSE, BOX)
    _, patches, stats, _ = cv2.connectedComponentsWithStats(closed)
    people: list[tuple[Array, Array]] = []
    for patch in np.argsort(-stats[1:, cv2.CC_STAT_AREA])[: 4 * MAX_PEOPLE] + 1:
        pixels = _without_spill(np.flatnonzero((patches == patch) & marked), cloud)
        if len(pixels) < FEWEST_POINTS / 2:
            continue
        middle = floor.camera_pose.apply(cloud.points(pixels).mean(1))[:2]
        for index, (other, other_pixels) in enumerate(people):
            if np.hypot(*(middle - other)) < ONE_BODY:
                people[index] = other, np.append(other_pixels, pixels)
                break
        else:
            people.append((middle, pixels))
    return [pixels for _, pixels in people if len(pixels) >= FEWEST_POINTS]


def _without_spill(pixels: Array, cloud: Cloud) -> Array:
    if not len(pixels):
        return pixels
    depths = cloud.depth.take(pixels)
    ordered = np.sort(depths)
    middle = ordered[len(ordered) // 2]
    # An arm held out may leave a gap too, so only gaps behind the middle count.
    gaps = ordered[:-1][(np.diff(ordered) > SPILL + 0.04 * middle) & (ordered[:-1] >= middle)]
    return np.asarray(pixels[(depths > middle - 1.2) & (depths <= gaps.min(initial=middle + 1.2))])
