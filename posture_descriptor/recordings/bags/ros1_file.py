"""ROS 1's bag format 2.0. The libraries need the index, which only a clean stop writes."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from math import inf
from struct import iter_unpack
from struct import unpack as unpack_bytes
from typing import IO

from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags.storage import (
    MAX_CHUNK,
    BagFile,
    Message,
    Topic,
    chunk_content,
    read,
    read_if,
    read_sized,
    ros2_type,
    skip,
    unpack,
)

MAGIC = b'#ROSBAG V2.0\n'
MESSAGE, CHUNK, CHUNK_INFO, CONNECTION = b'\2', b'\5', b'\6', b'\7'


class Ros1File(BagFile):
    def messages(self, wanted: Container[str]) -> Iterator[Message]:
        with self.open() as stream:
            index = _number(_bag_header(stream)[b'index_pos'])
            yield from _Walk(wanted).through(stream, index or inf)

    def _indexed_counts(self) -> Counter[Topic]:
        walk = _Walk(())
        with self.open() as stream:
            header = _bag_header(stream)
            skip(stream, _number(header[b'index_pos']) - stream.tell())
            for _ in range(_number(header[b'conn_count']) + _number(header[b'chunk_count'])):
                if any(walk.through(stream, stream.tell() + 1)):
                    raise EOFError
        return walk.counts


@dataclass
class _Walk:
    wanted: Container[str]
    topics: dict[int, Topic] = field(default_factory=dict)
    counts: Counter[Topic] = field(default_factory=Counter)

    def through(self, stream: IO[bytes], end: float) -> Iterator[Message]:
        while stream.tell() < end:
            header = _fields(read_sized(stream))
            opcode, (length,) = header[b'op'], unpack(stream, '<I')
            if opcode == MESSAGE:
                topic = self.topics[_number(header[b'conn'])]
                seconds, nanoseconds = unpack_bytes('<II', header[b'time'])
                data = read_if(topic.name in self.wanted, stream, length)
                yield Message(topic, seconds * 10**9 + nanoseconds, data)
            elif opcode == CHUNK:
                # An uncompressed chunk's records simply follow. An unfinished chunk has no sizes.
                if (compression := header[b'compression'].decode()) != 'none':
                    content = chunk_content(stream, length or MAX_CHUNK, compression)
                    yield from self.through(content, _number(header[b'size']) or inf)
            elif opcode == CONNECTION:
                kind = ros2_type(_fields(read(stream, length))[b'type'].decode())
                self.topics[_number(header[b'conn'])] = Topic(header[b'topic'].decode(), kind, True)
            elif opcode == CHUNK_INFO:
                for connection, count in iter_unpack('<II', read(stream, length)):
                    self.counts[self.topics[connection]] += count
            else:
                skip(stream, length)


def _bag_header(stream: IO[bytes]) -> dict[bytes, bytes]:
    skip(stream, len(MAGIC))
    header = _fields(read_sized(stream))
    if header.get(b'encryptor'):
        raise InputError('it is encrypted: run rosbag decrypt on it')
    skip(stream, *unpack(stream, '<I'))
    return header


def _fields(data: bytes) -> dict[bytes, bytes]:
    stream, fields = BytesIO(data), {}
    while stream.tell() < len(data):
        name, value = read_sized(stream).split(b'=', 1)
        fields[name] = value
    return fields


def _number(data: bytes) -> int:
    return int.from_bytes(data, 'little')
