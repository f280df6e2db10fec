"""Depth pixels from sensor_msgs/CompressedImage, as image_transport's plugins send it."""

import struct
import zlib
from types import SimpleNamespace
from typing import Any

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.camera import check_size
from posture_descriptor.depth.camera_info import raw_topic
from posture_descriptor.depth.encodings import DEPTH_TYPES, decode_image, depth_type
from posture_descriptor.depth.png import START, decode_png
from posture_descriptor.depth.rvl import decode_rvl
from posture_descriptor.errors import InputError

DEPTH_HEADER = struct.Struct('<4xff')  # A and B of the inverse depth
ZSTD_HEADER = struct.Struct('<IIBII')  # height, width, big-endian, step, the encoding's length
ZSTD_MAGIC = b'\x28\xb5\x2f\xfd'
MOST_PADDING = 4096  # bytes a row


def decode_depth(message: Any, topic: str = '') -> Array:
    """From an Image or a CompressedImage."""
    return (
        decode_compressed(message, topic) if hasattr(message, 'format') else decode_image(message)
    )


def decode_compressed(message: Any, topic: str = '') -> Array:
    """Rows x columns, as `decode_image` would give the original. `topic` is for the errors."""
    data = np.frombuffer(message.data, np.uint8).data
    encoding, _, method = (part.strip() for part in message.format.partition(';'))
    if encoding == 'zstd':
        return _zstd_transport(data)
    if data[: len(START)] == START and encoding in (*DEPTH_TYPES, 'png', 'PNG', ''):
        return decode_png(data)
    if method.startswith('compressedDepth') or (encoding in DEPTH_TYPES and not method):
        return _compressed_depth(data, encoding, method.endswith('rvl'))
    raise InputError(
        f'the format {message.format[:60]!r} does not keep depth: use the topic '
        f'{raw_topic(topic) or "..."}/compressedDepth'
    )


def _compressed_depth(data: memoryview, encoding: str, is_rvl: bool) -> Array:
    is_inverse = depth_type(encoding) == 'f4'
    codes = (decode_rvl if is_rvl else decode_png)(data[DEPTH_HEADER.size :])
    if not is_inverse:  # A and B are then left uninitialised
        return codes
    a, b = DEPTH_HEADER.unpack_from(data)
    if not (0 < a < np.inf and np.isfinite(b)):
        raise InputError(f'the compressedDepth header is damaged: A={a:g}, B={b:g}')
    with np.errstate(all='ignore'):
        metres = np.float32(a) / (codes.astype(np.float32) - np.float32(b))
    metres[codes == 0] = np.nan
    return np.asarray(metres)


def _zstd_transport(data: memoryview) -> Array:
    if len(data) < ZSTD_HEADER.size:
        raise InputError('the zstd image is cut short')
    height, width, is_bigendian, step, length = ZSTD_HEADER.unpack_from(data)
    check_size(width, height)
    start = ZSTD_HEADER.size + min(length, 32)
    encoding = bytes(data[ZSTD_HEADER.size : start]).decode(errors='replace')
    if not 0 < step <= width * np.dtype(depth_type(encoding)).itemsize + MOST_PADDING:
        raise InputError(f'rows of {step} bytes do not fit a {width}x{height} {encoding} image')
    # Despite its name, the plugin's first releases deflate.
    unpack = unpack_zstd if data[start : start + 4] == ZSTD_MAGIC else _inflate
    pixels = unpack(data[start:], step * height)
    layout = {'width': width, 'height': height, 'step': step, 'is_bigendian': is_bigendian}
    return decode_image(SimpleNamespace(encoding=encoding, data=pixels, **layout))


def _inflate(data: memoryview, most: int) -> bytes:
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most)  # zlib or gzip
    except zlib.error as error:
        raise InputError(f'the zstd image is damaged: {error}') from error


def unpack_zstd(data: bytes | memoryview, most: int) -> bytes:
    """No more than `most` bytes, whatever the data claims."""
    try:
        import zstandard
    except ImportError as error:
        raise InputError('reading zstd needs the Python package zstandard') from error
    try:
        return zstandard.ZstdDecompressor().stream_reader(data).read(most)
    except zstandard.ZstdError as error:
        raise InputError(f'the zstd data is damaged: {error}') from error
