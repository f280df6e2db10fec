"""ROS 1's bag format 2.0. rosbags reads the records' headers. The walk is ours, since its
reader needs the index, which only a clean stop writes, and holds all of that in memory."""

from collections import Counter
from collections.abc import Container, Iterator
from io import BytesIO
from math import inf
from struct import iter_unpack
from typing import IO

from rosbags.rosbag1.reader import Header, RecordType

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


class Ros1File(BagFile):
    def messages(self, wanted: Container[str]) -> Iterator[Message]:
        topics: dict[int, Topic] = {}

        def walk(stream: IO[bytes], end: float) -> Iterator[Message]:
            while stream.tell() < end:
                header, length = _record(stream)
                opcode = header.get_uint8('op')
                if opcode == RecordType.MSGDATA:
                    topic = topics[header.get_uint32('conn')]
                    data = read_if(topic.name in wanted, stream, length)
                    yield Message(topic, header.get_time('time'), data)
                elif opcode == RecordType.CHUNK:
                    # An uncompressed chunk's records simply follow. An unfinished one has no sizes.
                    if (compression := header.get_string('compression')) != 'none':
                        content = chunk_content(stream, length or MAX_CHUNK, compression)
                        yield from walk(content, header.get_uint32('size') or inf)
                elif opcode == RecordType.CONNECTION:
                    topics.update(_connection(header, read(stream, length)))
                else:
                    skip(stream, length)

        with self.open() as file:
            yield from walk(file, _bag_header(file).get_uint64('index_pos') or inf)

    def _indexed_counts(self) -> Counter[Topic]:
        topics: dict[int, Topic] = {}
        counts: Counter[Topic] = Counter()
        with self.open() as file:
            first = _bag_header(file)
            skip(file, first.get_uint64('index_pos') - file.tell())
            for _ in range(first.get_uint32('conn_count')):
                header, length = _record(file)
                topics |= _connection(header, read(file, length))
            for _ in range(first.get_uint32('chunk_count')):
                for key, count in iter_unpack('<II', read(file, _record(file)[1])):
                    counts[topics[key]] += count
        return counts


def _bag_header(stream: IO[bytes]) -> Header:
    skip(stream, len(MAGIC))
    header, length = _record(stream)
    if header.get('encryptor'):
        raise InputError('it is encrypted: run rosbag decrypt on it')
    skip(stream, length)
    return header


def _record(stream: IO[bytes]) -> tuple[Header, int]:
    """Its header, and the length of the data that follows."""
    return _fields(read_sized(stream)), unpack(stream, '<I')[0]


def _connection(header: Header, data: bytes) -> dict[int, Topic]:
    kind = ros2_type(_fields(data).get_string('type'))
    return {header.get_uint32('conn'): Topic(header.get_string('topic'), kind, True)}


def _fields(data: bytes) -> Header:
    return Header.read(BytesIO(len(data).to_bytes(4, 'little') + data))
