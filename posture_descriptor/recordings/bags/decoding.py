"""Messages from their bytes. The standard definitions serve, since Humble's bags hold none."""

import struct
from functools import cache
from typing import Any

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from posture_descriptor.depth.compressed import ZSTD_MAGIC, unpack_zstd
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags.storage import MAX_MESSAGE, Message

CAMERA_INFO, STRING = 'sensor_msgs/msg/CameraInfo', 'std_msgs/msg/String'


def deserialized(message: Message) -> Any:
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
    return get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
