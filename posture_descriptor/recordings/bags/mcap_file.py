"""MCAP. The library parses the records, and the walk is ours: its seeking reader holds the whole
index in memory, and its streaming one drops the chunk that is cut and skips no message."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from math import inf
from typing import IO

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.records import Channel, Schema, Statistics

from posture_descriptor.recordings.bags.storage import (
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

MAGIC = b'\x89MCAP0\r\n'
MAX_SCHEMA = 16 << 20
FOOTER_LAYOUT, FOOTER_SIZE = '<BQQ12x8s', 37


class McapFile(BagFile):
    def messages(self, wanted: Container[str]) -> Iterator[Message]:
        with self.open() as stream:
            skip(stream, len(MAGIC))
            yield from _Walk(wanted).through(stream)

    def _indexed_counts(self) -> Counter[Topic]:
        walk = _Walk(())
        with self.path.open('rb') as stream:
            stream.seek(-FOOTER_SIZE, 2)
            opcode, _, summary, magic = unpack(stream, FOOTER_LAYOUT)
            if (opcode, magic) != (Opcode.FOOTER, MAGIC) or not summary:
                raise EOFError
            stream.seek(summary)
            if any(walk.through(stream)) or not (walk.counts and walk.types):
                raise EOFError
        counts: Counter[Topic] = Counter()
        for channel, count in walk.counts.items():
            counts[walk.topics[channel]] += count
        return counts


@dataclass
class _Walk:
    wanted: Container[str]
    types: dict[int, str] = field(default_factory=dict)
    topics: dict[int, Topic] = field(default_factory=dict)
    counts: dict[int, int] = field(default_factory=dict)

    def through(self, stream: IO[bytes], end: float = inf) -> Iterator[Message]:
        while stream.tell() < end:
            opcode, length = unpack(stream, '<BQ')
            start = stream.tell()
            if opcode in (Opcode.DATA_END, Opcode.FOOTER):
                return
            if not opcode:  # a power loss can leave zeros in place of the last blocks
                raise EOFError
            if opcode == Opcode.MESSAGE:
                channel, time_ns = unpack(stream, '<H4xQ8x')
                topic = self.topics[channel]
                data = read_if(topic.name in self.wanted, stream, length - 22)
                yield Message(topic, time_ns, data)
            elif opcode == Opcode.CHUNK and end == inf:
                yield from self._chunk(stream)
            elif opcode in (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.STATISTICS):
                self._note(opcode, ReadDataStream(BytesIO(read(stream, length, MAX_SCHEMA))))
            skip(stream, start + length - stream.tell())

    def _chunk(self, stream: IO[bytes]) -> Iterator[Message]:
        (size,) = unpack(stream, '<16xQ4x')
        compression = read_sized(stream).decode()
        (stored,) = unpack(stream, '<Q')
        if compression:
            return self.through(chunk_content(stream, stored, compression), size)
        return self.through(stream, stream.tell() + stored)

    def _note(self, opcode: int, record: ReadDataStream) -> None:
        if opcode == Opcode.SCHEMA:
            schema = Schema.read(record)
            self.types[schema.id] = ros2_type(schema.name)
        elif opcode == Opcode.CHANNEL:
            channel = Channel.read(record)
            encoding = channel.message_encoding
            kind = self.types.get(channel.schema_id, '') if encoding in ('cdr', 'ros1') else ''
            self.topics[channel.id] = Topic(channel.topic, kind, encoding == 'ros1')
        else:
            self.counts = Statistics.read(record).channel_message_counts
