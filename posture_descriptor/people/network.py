"""Runs the segmentation network."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.channels import network_input
from posture_descriptor.people.floor import Floor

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
        scores = turns.mean((1, 2))
        odds = np.exp(scores - scores.max())
        return Prediction(
            np.ascontiguousarray(person), coarse[0] > 0, coarse[1:], odds / odds.sum()
        )
