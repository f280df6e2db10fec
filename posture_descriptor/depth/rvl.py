"""RVL: runs of zeros and non-zeros, the latter as differences, in numbers of 3-bit groups."""

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.camera import check_size
from posture_descriptor.errors import InputError

MOST_NIBBLES = 10  # in one number; the largest image's pixel count needs 9
SHORT = 3  # nibbles; nearly all numbers have no more
BLOCK = 8192  # words at a time, so that the work stays in the processor's cache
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
    differences = _unzigzagged(numbers[: len(is_difference)])[is_difference]
    image = np.zeros(width * height, np.uint16)
    has_depth = np.tile((False, True), len(starts)).repeat(counts.ravel())
    image[has_depth] = differences.cumsum(dtype=np.uint16)
    return image.reshape(height, width)


def _unzigzagged(numbers: Array) -> Array:
    """0, 1, 2, 3 stand for 0, -1, 1, -2. In 16 bits, which wrap as the pixels do."""
    return np.asarray((numbers >> 1).astype(np.uint16) ^ -(numbers.astype(np.uint16) & 1))


def _numbers(words: Array) -> Array:
    """Each word is read from its top nibble down. A nibble's top bit says that another follows."""
    numbers, count, nibbles = np.empty(8 * len(words), np.uint32), 0, np.zeros(MOST_NIBBLES, 'u1')
    for start in range(0, len(words), BLOCK):
        octets = words[start : start + BLOCK].byteswap().view(np.uint8).astype('<u2')
        pairs = (octets >> 4 | octets << 8) & 0x0F0F
        nibbles = np.concatenate([nibbles[-MOST_NIBBLES:], pairs.view(np.uint8)])
        found = _ending_in(nibbles)
        numbers[count : count + len(found)] = found
        count += len(found)
    return numbers[:count]


def _ending_in(nibbles: Array) -> Array:
    """The numbers that end after the first MOST_NIBBLES, each read back from its last nibble."""
    goes_on, bits = (nibbles >> 3).astype(np.uint16), (nibbles & 7).astype(np.uint16)
    back = [slice(MOST_NIBBLES - steps, len(nibbles) - steps) for steps in range(SHORT + 1)]
    # Short numbers are worked out for every place at once, and the top bit marks the others.
    short, is_longer = bits[back[0]], goes_on[back[1]]
    for steps in range(1, SHORT):
        short = short + is_longer * (short * 7 + bits[back[steps]])
        is_longer = is_longer & goes_on[back[steps + 1]]
    places = np.flatnonzero(nibbles[back[0]] < 8)
    short = (short + is_longer * 0x8000).take(places)
    numbers, longer = (short & 0x7FFF).astype(np.uint32), np.flatnonzero(short > 0x7FFF)
    places = places.take(longer) + MOST_NIBBLES - SHORT
    for _ in range(SHORT, MOST_NIBBLES + 1):
        if not len(longer):
            return np.asarray(numbers)
        numbers[longer] = numbers.take(longer) << 3 | bits.take(places)
        places -= 1
        still = goes_on.take(places) > 0
        longer, places = longer[still], places[still]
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
