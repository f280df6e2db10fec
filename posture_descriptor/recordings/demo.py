"""A simulated bedroom that never ends: someone walks, sits on the bed, falls and gets up."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from posture_descriptor.depth import Camera, Frame

PATH = Path(__file__).with_name('demo.npz')
FPS = 10
NOISE = 4e-7  # millimetres, for each square millimetre of depth


def demo_frames() -> Iterator[Frame]:
    """The file holds the empty room and what changes. Noise does not compress, so is added here."""
    with np.load(PATH) as arrays:
        room, k, boxes = arrays['room'], arrays['k'], arrays['boxes']
        camera, rng = Camera.from_matrix(k, *room.shape[::-1]), np.random.default_rng(0)
        for index in count():
            x, y, width, height = boxes[index % len(boxes)]
            depth, change = room.astype(np.float32), arrays[f'change_{index % len(boxes)}']
            np.copyto(depth[y : y + height, x : x + width], change, where=change > 0)
            depth += NOISE * depth**2 * rng.standard_normal(depth.shape, np.float32)
            yield Frame(depth.astype(np.uint16), camera, index * 10**9 // FPS)
