"""Moves each person's mask on from the network's last pass, by what has changed since."""

from collections.abc import Sequence

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.people.floor import Floor
from posture_descriptor.people.holds import Hold
from posture_descriptor.people.memory import BOX, Recall

SLACK, SPEED, MOST_REACH = 0.12, 2.0, 0.6  # metres and metres a second that a body part moves
ABOVE_FLOOR = 0.06
UNSEEN = 50.0


def carried(
    recall: Recall, holds: Sequence[Hold], floor: Floor, elapsed: float, *, surely: bool
) -> Array:
    """The owner of each pixel. A person who steps back and the seat that they leave look alike
    if the background there is unknown; `surely` leaves such pixels out."""
    cloud = recall.cloud
    owners = recall.owners * (~recall.changed & cloud.valid)
    arrived = recall.in_front & (recall.changed | recall.known) & (owners == 0) & ~recall.uncovered
    if surely:
        arrived &= recall.known | (cloud.depth < recall.depth)
    # Specks of noise would hand the mask on from one to the next, across the room.
    solid = cv2.morphologyEx((arrived | (owners > 0)).view(np.uint8), cv2.MORPH_OPEN, BOX)
    arrived &= solid.view(bool) & (floor.heights(cloud.depth, cloud.rays) > ABOVE_FLOOR)
    if surely:
        owners *= solid
    reach = min(SLACK + SPEED * elapsed, MOST_REACH)
    best = np.full(owners.shape, reach, np.float32)
    for hold in holds:
        own = recall.owners == hold.slot
        radius = int(reach * cloud.focal / hold.centre[2]) + 1
        x, y, width, height = cv2.boundingRect(own.view(np.uint8))
        box = np.s_[
            max(y - radius, 0) : y + height + radius, max(x - radius, 0) : x + width + radius
        ]
        if not arrived[box].any():
            continue
        own, depth, before = own[box], cloud.depth[box], recall.depth[box]
        # How far each pixel is, in depth, from the span of the person's pixels round it.
        window = np.ones((2 * radius + 1,) * 2, np.uint8)
        nearest = cv2.erode(np.where(own, before, np.float32(UNSEEN)), window)
        gap = np.maximum(nearest - depth, depth - cv2.dilate(before * own, window))
        joins = arrived[box] & (gap < best[box])
        owners[box][joins] = hold.slot
        best[box][joins] = gap[joins]
    return np.asarray(owners)
