"""Runs the segmentation network."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from posture_descriptor.arrays import BOX, Array, chosen, softmax
from posture_descriptor.depth.frame import Cloud, halved
from posture_descriptor.floor.estimate import Estimate
from posture_descriptor.floor.plane import Floor

SHIPPED = Path(__file__).parents[1] / 'models' / 'people.onnx'
ALONG_X = np.s_[2::4]  # the channels that a mirror negates
CELLS = np.s_[..., 4::8, 4::8]  # the pixels whose height the network tells


@dataclass(frozen=True, eq=False)
class Prediction:
    person: Array  # probability, for each pixel
    floor: Array  # true or false, for every second pixel each way
    offsets: Array  # 3 x the same size: metres to the middle of the trunk, in the optical frame
    turns: Array  # probability that 0, 1, 2 or 3 further quarter turns set the image upright
    guess: Estimate | None  # of the floor, if the network was told none

    def offsets_at(self, pixels: Array) -> Array:
        """3 x N, for flat indices into the cloud."""
        return self.offsets.reshape(3, -1).take(halved(pixels, self.person.shape[1]), 1)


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
        if mirrored:
            channels = cv2.flip(channels.reshape(-1, channels.shape[2]), 1).reshape(channels.shape)
            channels[ALONG_X] *= -1
        self._net.setInput(channels[None])
        names = ['cells', 'turns'] if floor else ['cells', 'turns', 'geometry']
        cells, turns, *geometry = (output[0] for output in self._net.forward(names))
        guess = _guess(geometry[0], upright, quarters, mirrored) if geometry else None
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
        chances = softmax(turns.mean((1, 2)))
        return Prediction(
            np.ascontiguousarray(person), coarse[0] > 0, coarse[1:].copy(), chances, guess
        )


def _guess(geometry: Array, upright: Cloud, quarters: int, mirrored: bool) -> Estimate | None:
    """The weighted means of what each cell says of the way up and of its own height."""
    if mirrored:
        upright = Cloud(upright.depth[:, ::-1], upright.rays[..., ::-1], upright.focal)
    depth = upright.depth[CELLS]
    rows, columns = np.nonzero(depth)
    if not len(rows):
        return None
    cells = geometry[:, rows, columns].astype(float)
    for_up, for_height = softmax(cells[3]), softmax(cells[5])
    x, y, z = cells[:3] @ for_up * (-1 if mirrored else 1, 1, 1)
    for _ in range(quarters % 4):
        x, y = -y, x
    return Estimate.through(
        (upright.rays[CELLS] * depth)[:, rows, columns] @ for_height,
        float(cells[4] @ for_height),
        np.array([x, y, z]) / (np.linalg.norm((x, y, z)) + 1e-9),
        float(np.exp(cells[6] @ for_up)),
        float(np.exp(cells[7] @ for_height)),
    )


CHANNELS = 8
STRIDE = 16  # of the network's coarsest layer


def network_input(cloud: Cloud, floor: Floor | None) -> Array:
    """CHANNELS x rows x columns, padded to whole strides: validity, the log of a pixel's size in
    metres, two slopes, the height above the floor at two scales (0 if the floor is unknown), and
    the pixel's direction from the middle of the image."""
    depth = cloud.depth
    for _ in range(2):  # a hole is mostly a shadow, so it takes its farthest neighbour
        depth = chosen(depth > 0, depth, cv2.dilate(depth, BOX))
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
    across, down = (np.arange(n, dtype=np.float32) - (n - 1) / 2 for n in (columns, rows))
    channels[6], channels[7] = across * (2 / cloud.focal), down[:, None] * (2 / cloud.focal)
    return padded
