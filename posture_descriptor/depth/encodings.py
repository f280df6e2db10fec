"""Depth pixels from sensor_msgs/Image, for the nodes and the bag reader alike."""

from typing import Any

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.camera import check_size
from posture_descriptor.errors import InputError

DEPTH_TYPES = {'16UC1': 'u2', 'mono16': 'u2', '32FC1': 'f4'}


def depth_type(encoding: str, types: dict[str, str] = DEPTH_TYPES) -> str:
    """NumPy's name for the encoding's pixels."""
    if encoding not in types:
        raise InputError(f'image encoding {encoding[:40]!r} is not one of {", ".join(types)}')
    return types[encoding]


def decode_image(message: Any, types: dict[str, str] = DEPTH_TYPES) -> Array:
    """A view of the message's own bytes, as rows x columns."""
    dtype = np.dtype(('>' if message.is_bigendian else '<') + depth_type(message.encoding, types))
    width, height, step = message.width, message.height, message.step
    check_size(width, height)
    data = np.frombuffer(message.data, np.uint8)
    row = width * dtype.itemsize
    # Surplus rows mean that the size or the encoding is wrong.
    if step < row or not step * (height - 1) + row <= len(data) < step * (height + 1):
        raise InputError(
            f'{len(data)} bytes in rows of {step} do not hold a {width}x{height} '
            f'{message.encoding} image'
        )
    return np.ndarray((height, width), dtype, data, strides=(step, dtype.itemsize))


def stamp_ns_of(message: Any) -> int:
    return int(message.header.stamp.sec) * 10**9 + int(message.header.stamp.nanosec)
