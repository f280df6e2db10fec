"""What the segmentation network is shown. Training and the product share this code."""

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.floor import Floor

CHANNELS = 6
STRIDE = 16  # of the network's coarsest layer
BOX = np.ones((3, 3), np.uint8)


def network_input(cloud: Cloud, floor: Floor | None) -> Array:
    """CHANNELS x rows x columns, padded to whole strides: validity, the log of a pixel's size in
    metres, two slopes, and the height above the floor at two scales (0 if the floor is unknown)."""
    depth = cloud.depth
    for _ in range(2):  # a hole is mostly a shadow, so it takes its farthest neighbour
        depth = np.where(depth > 0, depth, cv2.dilate(depth, BOX))
    known = (depth > 0).astype(np.float32)
    rows, columns = depth.shape
    padded = np.zeros((CHANNELS, rows + -rows % STRIDE, columns + -columns % STRIDE), np.float32)
    channels = padded[:, :rows, :columns]

    channels[0] = (known + cloud.valid) * 0.5
    log_size = np.log(np.maximum(depth, 0.1) * np.float32(50 / cloud.focal))
    channels[1] = log_size * known * 1.5
    inner = cv2.erode(known, BOX)
    for axis in (0, 1):
        slope = cv2.Sobel(log_size, -1, 1 - axis, axis, ksize=1, scale=cloud.focal / 2)
        channels[2 + axis] = slope * inner * 2 / (np.abs(slope) + 2)
    if floor is not None:
        heights = floor.heights(depth, cloud.rays)
        channels[4] = (heights.clip(-1, 2.5) * 0.7 + 0.3) * known
        channels[5] = (heights.clip(-0.1, 0.25) * 6 - 0.75) * known
    return padded
