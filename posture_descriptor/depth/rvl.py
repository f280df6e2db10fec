"""RVL: runs of zeros and non-zeros, the latter as differences, in numbers of 3-bit groups."""

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.camera import check_size
from posture_descriptor.errors import InputError

MOST_NIBBLES = 10  # in one number; the largest image's pixel count needs 9
MOST_BYTES_A_PIXEL = 4  # a difference takes 6 nibbles at most, and its run's counts 2
DAMAGED = 'the RVL image is cut short or damaged'


def decode_rvl(data: memoryview) -> Array:
    """From the width, the height and the stream."""
    if len(data) < 12:
        raise InputError(DAMAGED)
    width, height = np.frombuffer(data, '<u4', 2).tolist()
    check_size(width, height)
    words = min(len(data) - 8, MOST_BYTES_A_PIXEL * width * height + 4) // 4
    numbers = _numbers(np.frombuffer(data, '<u4', words, 8))
    starts = _run_starts(numbers, width * height)

    counts = numbers[np.add.outer(starts, (0, 1))].astype(np.intp)  # zeros, non-zeros
    is_difference = np.ones(starts[-1] + 2 + counts[-1, 1], bool)
    is_difference[starts] = is_difference[starts + 1] = False
    zigzag = numbers[: len(is_difference)][is_difference]
    differences = (zigzag >> 1).astype(np.uint16) ^ -(zigzag.astype(np.uint16) & 1)
    image = np.zeros(width * height, np.uint16)
    has_depth = np.tile((False, True), len(starts)).repeat(counts.ravel())
    image[has_depth] = differences.cumsum(dtype=np.uint16)
    return image.reshape(height, width)


def _numbers(words: Array) -> Array:
    """Each word is read from its top nibble down. A nibble's top bit says that another follows."""
    octets = words.byteswap().view(np.uint8).astype('<u2')
    # Two noughts in front stop the walk backwards.
    nibbles = np.concatenate([np.zeros(1, '<u2'), (octets >> 4 | octets << 8) & 0x0F0F])
    goes_on, bits = nibbles.view(np.uint8) >> 3, nibbles.view(np.uint8) & 7
    # A number's last nibble is its most significant. Nearly all have one or two, so those are
    # worked out in bytes for every place at once, and 128 marks the others.
    short = bits[2:] + goes_on[1:-1] * (bits[2:] * 7 + bits[1:-1] + goes_on[:-2] * 128)
    places = np.flatnonzero(goes_on[2:] == 0)
    short = short.take(places)
    numbers, longer = (short & 127).astype(np.uint32), np.flatnonzero(short > 127)
    places = places.take(longer)
    for _ in range(MOST_NIBBLES - 1):
        if not len(longer):
            return np.asarray(numbers)
        numbers[longer] = numbers.take(longer) << 3 | bits.take(places)
        places -= 1
        still = np.flatnonzero(goes_on.take(places))
        longer, places = longer.take(still), places.take(still)
    raise InputError(DAMAGED)


def _run_starts(numbers: Array, pixels: int) -> Array:
    """Where each pair of counts is. Only this is sequential, and runs are far fewer than pixels."""
    plain, is_start, place = numbers.data, bytearray(len(numbers)), 0
    while pixels > 0 and place + 1 < len(plain):
        non_zeros = plain[place + 1]
        if not (length := plain[place] + non_zeros):
            break
        is_start[place] = 1
        pixels -= length
        place += 2 + non_zeros
    if pixels or place > len(plain):
        raise InputError(DAMAGED)
    return np.flatnonzero(np.frombuffer(is_start, bool))
