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
    labels: Iterable[int],
    floor: Floor,
    elapsed: float,
    *,
    surely: bool,
) -> Array:
    """The label image. A person who steps back and the seat that they leave look alike
    if the background there is unknown; `surely` leaves such pixels out."""
    cloud = difference.cloud
    label_image = difference.label_image * (~difference.changed & cloud.valid)
    arrived = (
        difference.in_front
        & (difference.changed | difference.known)
        & (label_image == 0)
        & ~difference.uncovered
    )
    if surely:
        arrived &= difference.known | (cloud.depth < difference.depth)
    # Specks of noise would hand the mask on from one to the next, across the room.
    solid = cv2.morphologyEx((arrived | (label_image > 0)).view(np.uint8), cv2.MORPH_OPEN, BOX)
    if surely:
        label_image *= solid
    pixels = np.flatnonzero(arrived & solid.view(bool))
    pixels = pixels[floor.up @ cloud.points(pixels) + floor.height > ABOVE_FLOOR]
    if len(pixels):
        reach = min(SLACK + SPEED * elapsed, MOST_REACH)
        label_image.put(pixels, _nearest_labels(difference, labels, pixels, reach))
    return np.asarray(label_image)


def _nearest_labels(
    difference: BackgroundDifference, labels: Iterable[int], pixels: Array, reach: float
) -> Array:
    """For each pixel, whose mask was nearest in depth, of those within `reach` metres; else 0.
    Every second pixel of the masks says that as well as all, at a fraction of the cost."""
    cloud = difference.cloud
    masks, before = (image[::2, ::2].copy() for image in (difference.label_image, difference.depth))
    cells, depth = halved(pixels, cloud.depth.shape[1]), cloud.depth.take(pixels)
    found, gaps = [0], [np.full(len(pixels), reach, np.float32)]
    for label in labels:
        own = (masks == label).view(np.uint8)
        if not (distance := cv2.mean(before, own)[0]):
            continue
        radius = int(reach * cloud.focal / max(distance, NEAREST) / 2) + 1
        window = np.ones((2 * radius + 1,) * 2, np.uint8)
        nearest = cv2.erode(chosen(own, before, UNSEEN), window)
        farthest = cv2.dilate(before * own, window)
        found.append(label)
        gaps.append(np.maximum(nearest.take(cells) - depth, depth - farthest.take(cells)))
    return np.asarray(np.take(found, np.argmin(gaps, 0)))
