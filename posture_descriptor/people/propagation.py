"""Propagates each person's mask from the network's last pass, by what has changed since."""

from collections.abc import Iterable

import cv2
import numpy as np

from posture_descriptor.arrays import BOX, Array, chosen
from posture_descriptor.depth.frame import NEAREST, halved
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.background import BackgroundDifference
from posture_descriptor.people.thresholds import ABOVE_FLOOR, MOST_REACH, SLACK, SPEED

UNSEEN = 50.0


def propagated(
    difference: BackgroundDifference,
    recent: BackgroundDifference,
    labels: Iterable[int],
    floor: Floor,
    elapsed: float,
    *,
    surely: bool,
) -> Array:
    """The label image. `difference` says which pixels are people's, and `recent`, whose masks
    are `elapsed` seconds old, says whose. A person who steps back and the seat that they leave look
    alike if the background there is unknown; `surely` leaves such pixels out."""
    cloud = difference.cloud
    stayed = (difference.label_image > 0) & ~difference.changed & cloud.valid
    arrived = (
        difference.in_front
        & (difference.changed | difference.known)
        & ~stayed
        & ~difference.uncovered
    )
    if surely:
        arrived &= difference.known | (cloud.depth < difference.depth)
    # Specks of noise would hand the mask on from one to the next, across the room.
    solid = cv2.morphologyEx((arrived | stayed).view(np.uint8), cv2.MORPH_OPEN, BOX).view(bool)
    held = stayed & solid if surely else stayed
    pixels = np.flatnonzero(arrived & solid)
    held.put(pixels, floor.up @ cloud.points(pixels) + floor.height > ABOVE_FLOOR)
    label_image = recent.label_image * (held & ~recent.changed)
    pixels = np.flatnonzero(held & (label_image == 0))
    if len(pixels):
        reach = min(SLACK + SPEED * elapsed, MOST_REACH)
        label_image.put(pixels, _nearest_labels(recent, labels, pixels, reach))
    return np.asarray(label_image)


def _nearest_labels(
    difference: BackgroundDifference, labels: Iterable[int], pixels: Array, reach: float
) -> Array:
    """For each pixel, whose mask was nearest in depth, of those within `reach` metres; else 0.
    Every second pixel of the masks says that as well as all, at a fraction of the cost."""
    cloud = difference.cloud
    masks, before = (image[::2, ::2].copy() for image in (difference.label_image, difference.depth))
    cells, depth = halved(pixels, cloud.depth.shape[1]), cloud.depth.take(pixels)
    both_ways = cv2.merge([before, -before])  # so that one erosion finds nearest and farthest
    found, least = np.zeros(len(pixels), np.uint8), np.full(len(pixels), reach, np.float32)
    for label in labels:
        own = (masks == label).view(np.uint8)
        if not (distance := cv2.mean(before, own)[0]):
            continue
        side = 2 * int(reach * cloud.focal / max(distance, NEAREST) / 2) + 3
        window = cv2.getStructuringElement(cv2.MORPH_RECT, (side, side))
        spans = cv2.erode(chosen(own, both_ways, UNSEEN), window).reshape(-1, 2).take(cells, 0)
        gaps = np.maximum(spans[:, 0] - depth, depth + spans[:, 1])
        found[gaps < least], least = label, np.minimum(gaps, least)
    return found
