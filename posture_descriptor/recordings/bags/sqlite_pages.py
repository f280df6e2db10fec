"""Rows of a cut rosbag2 database that SQLite cannot reach.

A table's inner pages lie after the rows that they point to, so a cut loses up to some hundred
whole frames, or all of them. This reads the leaf pages directly (sqlite.org/fileformat.html).
"""

import struct
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from posture_descriptor.recordings.bags.storage import MAX_MESSAGE, read, unpack

TABLE_LEAF = 13
INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}  # by serial type


def is_whole(path: Path) -> bool:
    """After a power loss the header may count more pages than reached the disk, or fewer."""
    with path.open('rb') as file:
        size, count = _layout(file)
    return path.stat().st_size == size * count


def rows_after(path: Path, last: int, topics: Container[int]) -> Iterator[tuple[int, int, bytes]]:
    """Topic id, time and data of each whole message whose id is above `last`."""
    with path.open('rb') as file:
        size, _ = _layout(file)
        for number in range(2, path.stat().st_size // size + 1):
            page = _page(file, number, size)
            cells = int.from_bytes(page[3:5], 'big') if page[0] == TABLE_LEAF else 0
            for index in range(min(cells, size // 4)):
                # Other tables' rows, and the row that is cut, fail to parse.
                with suppress(EOFError, IndexError, KeyError, ValueError):
                    (place,) = struct.unpack_from('>H', page, 8 + 2 * index)
                    length, place = _varint(page, place)
                    key, place = _varint(page, place)
                    if key > last and length <= MAX_MESSAGE:
                        row = _message(_payload(file, page, place, length))
                        if row[0] in topics:
                            last = key
                            yield row


def _layout(file: IO[bytes]) -> tuple[int, int]:
    """The size and number of pages."""
    size, count = unpack(file, '>16xH10xI')
    return 65536 if size == 1 else max(size, 512), count


def _page(file: IO[bytes], number: int, size: int) -> bytes:
    if number < 2:
        raise EOFError
    file.seek((number - 1) * size)
    return read(file, size)


def _payload(file: IO[bytes], page: bytes, place: int, length: int) -> bytes:
    """What does not fit in the page goes on in a chain of others."""
    size = len(page)
    most, least = size - 35, (size - 12) * 32 // 255 - 23
    if length <= most:
        return page[place : place + length]
    local = least + (length - least) % (size - 4)
    local = local if local <= most else least
    payload, link = bytearray(page[place : place + local]), page[place + local :][:4]
    while len(payload) < length:
        page = _page(file, int.from_bytes(link, 'big'), size)
        payload += page[4:]
        link = page[:4]
    return bytes(payload[:length])


def _message(record: bytes) -> tuple[int, int, bytes]:
    start, place = _varint(record, 0)
    types = []
    while place < min(start, 32):
        serial_type, place = _varint(record, place)
        types.append(serial_type)
    _, topic_type, time_type, data_type = types
    numbers = []
    for serial_type in (topic_type, time_type):
        end = start + INTEGER_SIZES[serial_type]
        numbers.append(1 if serial_type == 9 else int.from_bytes(record[start:end], 'big'))
        start = end
    if data_type != 12 + 2 * (len(record) - start):
        raise ValueError('no blob')
    return numbers[0], numbers[1], record[start:]


def _varint(data: bytes, place: int) -> tuple[int, int]:
    value = 0
    for index in range(place, place + 8):
        value = value << 7 | data[index] & 127
        if data[index] < 128:
            return value, index + 1
    raise ValueError('too large for a size or an id')
