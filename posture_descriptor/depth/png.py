"""16-bit greyscale PNG. OpenCV decodes it; the rest is what it cannot be told to refuse."""

import struct

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.camera import check_size
from posture_descriptor.errors import InputError

START = b'\x89PNG\r\n\x1a\n\0\0\0\rIHDR'
DAMAGED = 'the PNG is cut short or damaged'
MOST_CHUNKS = 100_000  # the largest image takes 4,100 of the usual size


def decode_png(data: bytes | memoryview) -> Array:
    """The header is checked first, since a few bytes can claim a huge image."""
    if len(data) < 26 or bytes(data[:16]) != START:
        raise InputError('the image is no PNG')
    width, height, bits, colour = struct.unpack_from('>IIBB', data, 16)
    check_size(width, height)
    if (bits, colour) != (16, 0):
        raise InputError(
            f'depth needs a 16-bit grey PNG, not {bits}-bit {"colour" if colour else "grey"}'
        )
    image = cv2.imdecode(np.frombuffer(_pixels_only(data), np.uint8), cv2.IMREAD_ANYDEPTH)
    if image is None or image.shape != (height, width):
        raise InputError(DAMAGED)
    return image


def _pixels_only(data: bytes | memoryview) -> bytes:
    """Other chunks do harm: comments can unpack to gigabytes, and EXIF would turn the image."""
    kept, place = [data[:8]], 8
    for _ in range(MOST_CHUNKS):
        if place + 12 > len(data):
            break
        length, kind = struct.unpack_from('>I4s', data, place)
        start, place = place, place + 12 + length
        if kind in (b'IHDR', b'IDAT', b'IEND'):
            kept.append(data[start:place])
        if kind == b'IEND':
            return b''.join(kept)
    raise InputError(DAMAGED)
