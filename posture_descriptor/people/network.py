"""Runs the segmentation network."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from posture_descriptor.arrays import Array, softmax
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor

SHIPPED = Path(__file__).parents[1] / 'models' / 'people.onnx'
MIRROR_IN = np.array([1, 1, -1, 1, 1, 1], np.float32)[:, None, None]  # the slope along x


@dataclass(frozen=True, eq=False)
class Prediction:
    person: Array  # probability, for each pixel
    floor: Array  # true or false, for every second pixel each way
    offsets: Array  # 3 x the same size: metres to the middle of the trunk, in the optical frame
    turns: Array  # probability that 0, 1, 2 or 3 further quarter turns set the image upright


class Network:
    def __init__(self) -> None:
        self._net = cv2.dnn.readNetFromONNX(str(SHIPPED))

    def predict(
        self, cloud: Cloud, floor: Floor | None, quarters: int, mirrored: bool = False
    ) -> Prediction:
        """The network sees the image turned anticlockwise by `quarters`, and perhaps mirrored,
        which makes other mistakes. Results turn back."""
        upright = cloud.turned(quarters)
        channels = network_input(upright, floor)
        self._net.setInput((channels[..., ::-1] * MIRROR_IN if mirrored else channels)[None])
        (cells,), (turns,) = self._net.forward(['cells', 'turns'])
        if mirrored:
            cells, turns = cells[[1, 0, 3, 2, 4, 5, 6, 7], :, ::-1], turns[[0, 3, 2, 1]]
            cells[5] *= -1
        rows, columns = upright.depth.shape
        logits = np.empty((2 * cells.shape[1], 2 * cells.shape[2]), np.float32)
        for index in range(4):
            logits[index // 2 :: 2, index % 2 :: 2] = cells[index]
        person = 1 / (1 + np.exp(-logits[:rows, :columns].clip(-20, 20))) * upright.valid
        coarse = cells[4:, : (rows + 1) // 2, : (columns + 1) // 2]
        for _ in range(quarters % 4):
            person, coarse = np.rot90(person, -1), np.rot90(coarse, -1, (1, 2))
            coarse = coarse[[0, 2, 1, 3]] * np.array([1, -1, 1, 1], np.float32)[:, None, None]
        return Prediction(
            np.ascontiguousarray(person), coarse[0] > 0, coarse[1:], softmax(turns.mean((1, 2)))
        )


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
