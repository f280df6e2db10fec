"""What the three file formats share: their messages, and reading bytes within limits."""

import bz2
import sqlite3
import struct
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import lz4.frame
import zstandard
from mcap.exceptions import McapError
from rosbags.rosbag1 import ReaderError
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from posture_descriptor.depth.compressed import ZSTD_MAGIC, unpack_zstd
from posture_descriptor.errors import InputError

MAX_MESSAGE = 96 << 20  # bytes; the largest image allowed takes 64 MiB
MAX_CHUNK = 256 << 20  # bytes, as stored
MAX_HEADER = 1 << 20
DAMAGE = (
    EOFError,
    ValueError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,  # from lz4
    McapError,
    ReaderError,
    struct.error,
    sqlite3.DatabaseError,
    zstandard.ZstdError,
)
TF = 'tf2_msgs/msg/TFMessage'
CAMERA_INFO, STRING = 'sensor_msgs/msg/CameraInfo', 'std_msgs/msg/String'


class Topic(NamedTuple):
    name: str
    type: str  # as sensor_msgs/msg/Image
    is_ros1: bool = False


class Message(NamedTuple):
    topic: Topic
    time_ns: int  # when it was recorded
    data: bytes  # may be empty if its topic was not wanted


class BagFile:
    """This base stands for a file whose start was lost."""

    def __init__(self, path: Path, is_zstd: bool = False) -> None:
        self.path, self.is_zstd = path, is_zstd

    def messages(self, wanted: Container[str]) -> Iterator[Message]:
        """All of them in the file's order, and then one of DAMAGE if it does not end well."""
        raise EOFError

    def counts(self) -> Counter[Topic]:
        with suppress(*DAMAGE):
            if indexed := self._indexed_counts():
                return indexed
        counts: Counter[Topic] = Counter()
        with suppress(*DAMAGE):
            for message in self.messages(()):
                counts[message.topic] += 1
        return counts

    def release(self) -> None:
        """Drop any scratch copy."""

    def _indexed_counts(self) -> Counter[Topic]:
        raise EOFError

    def open(self) -> IO[bytes]:
        file = self.path.open('rb')
        return _unpacking(file, 'zstd') if self.is_zstd else file


def ros2_type(name: str) -> str:
    return name if '/msg/' in name else name.replace('/', '/msg/')


def read(stream: IO[bytes], size: int, most: int = MAX_HEADER) -> bytes:
    if not 0 <= size <= most:
        raise ValueError(f'a record claims {size} bytes')
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data


def skip(stream: IO[bytes], size: int) -> bytes:
    if size < 0:
        raise ValueError(f'a record claims {size} bytes')
    if size:
        stream.seek(size - 1, 1)
        read(stream, 1)  # a seek alone does not notice the end
    return b''


def read_if(wanted: bool, stream: IO[bytes], size: int) -> bytes:
    """A message beyond the limit comes back empty, and so counts as one bad frame."""
    return read(stream, size, size) if wanted and size <= MAX_MESSAGE else skip(stream, size)


def unpack(stream: IO[bytes], layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, read(stream, struct.calcsize(layout)))


def read_sized(stream: IO[bytes]) -> bytes:
    return read(stream, *unpack(stream, '<I'))


def chunk_content(stream: IO[bytes], size: int, compression: str) -> IO[bytes]:
    """Unpacked as it is read, so that the start of a cut chunk is not lost with its end."""
    return _unpacking(BytesIO(stream.read(min(size, MAX_CHUNK))), compression)


def _unpacking(stream: IO[bytes], compression: str) -> IO[bytes]:
    if compression == 'zstd':
        return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
    if compression not in ('lz4', 'bz2'):
        raise InputError(f'the compression {compression[:20]!r} is not zstd, lz4 or bz2')
    return cast(IO[bytes], (lz4.frame if compression == 'lz4' else bz2).open(stream))


def deserialized(message: Message) -> Any:
    """The standard definitions serve, since Humble's bags hold none."""
    topic, data = message.topic, message.data
    store = _types(topic.is_ros1)
    if not topic.is_ros1 and data.startswith(ZSTD_MAGIC):
        data = unpack_zstd(data, MAX_MESSAGE)
    deserialize = store.deserialize_ros1 if topic.is_ros1 else store.deserialize_cdr
    try:
        return deserialize(memoryview(data), topic.type)
    except (SerdeError, struct.error, ValueError, LookupError, AssertionError) as error:
        raise InputError(f'a message on {topic.name} is damaged') from error


@cache
def _types(is_ros1: bool) -> Typestore:
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    if is_ros1:  # whose store lacks it
        store.register(get_types_from_msg('geometry_msgs/TransformStamped[] transforms', TF))
    return store
