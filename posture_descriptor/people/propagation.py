"""Propagates each person's mask from the network's last pass, by what has changed since."""

from collections.abc import Iterable

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import NEAREST
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.background import BOX, BackgroundDifference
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
    arrived &= solid.view(bool) & (floor.heights(cloud.depth, cloud.rays) > ABOVE_FLOOR)
    if surely:
        label_image *= solid
    reach = min(SLACK + SPEED * elapsed, MOST_REACH)
    best = np.full(label_image.shape, reach, np.float32)
    for label in labels:
        own = difference.label_image == label
        distance = max(cv2.mean(difference.depth, own.view(np.uint8))[0], NEAREST)
        radius = int(reach * cloud.focal / distance) + 1
        x, y, width, height = cv2.boundingRect(own.view(np.uint8))
        box = np.s_[
            max(y - radius, 0) : y + height + radius, max(x - radius, 0) : x + width + radius
        ]
        if not arrived[box].any():
            continue
        own, depth, before = own[box], cloud.depth[box], difference.depth[box]
        # How far each pixel is, in depth, from the span of the person's pixels round it.
        window = np.ones((2 * radius + 1,) * 2, np.uint8)
        nearest = cv2.erode(np.where(own, before, np.float32(UNSEEN)), window)
        gap = np.maximum(nearest - depth, depth - cv2.dilate(before * own, window))
        joins = arrived[box] & (gap < best[box])
        label_image[box][joins] = label
        best[box][joins] = gap[joins]
    return np.asarray(label_image)
