"""What the RealSense Viewer's files do their own way. Their depth is in the device's units."""

import re
import struct
from collections.abc import Iterable
from typing import Any

from posture_descriptor.depth import Camera
from posture_descriptor.depth.camera_info import raw_topic
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags.storage import STRING, Message, Topic, deserialized
from posture_descriptor.recordings.depth_topic import IMAGE

STREAM = re.compile(r'((.*/sensor_\d+)/\w+)/image/data')


def info_topics(depth_topic: str) -> list[str]:
    match = STREAM.fullmatch(raw_topic(depth_topic))
    places = 'info/camera_info', 'camera_info', 'image/camera_info'
    return [f'{match[1]}/{place}' for place in places] if match else []


def unit_topics(depth_topic: str, topics: Iterable[Topic]) -> list[str]:
    if not (match := STREAM.fullmatch(raw_topic(depth_topic))):
        return []
    options = [f'{match[2]}/option/Depth{gap}Units/value' for gap in '_ ']
    return [
        topic.name
        for topic in topics
        if (topic.name in options and topic.type in ('std_msgs/msg/Float32', STRING))
        or (topic.name, topic.type) == (f'{match[1]}/image/metadata', STRING)
    ]


def unit_from(message: Message) -> float | None:
    """From one of the `unit_topics`."""
    value = deserialized(message).data
    if message.topic.name.endswith('/metadata'):
        value = _pairs(value).get('depth_units', 0)
    try:
        return _plausible(float(value))
    except ValueError:
        return None


def image_and_unit(message: Message) -> tuple[Any, float | None]:
    """Any image message. Newer .bag files append the unit, which the type does not declare."""
    try:
        return deserialized(message), None
    except InputError:
        if not (message.topic.is_ros1 and message.topic.type == IMAGE):
            raise
    image = deserialized(message._replace(data=message.data[:-4]))
    return image, _plausible(*struct.unpack('<f', message.data[-4:]))


def camera_from_text(text: str) -> Camera:
    """A .db3 file's camera_info."""
    pairs = _pairs(text)
    try:
        size = int(pairs['width']), int(pairs['height'])
        fx, fy, cx, cy = (float(pairs[name]) for name in ('fx', 'fy', 'ppx', 'ppy'))
        terms = tuple(map(float, re.findall(r'[^\s,\[\]]+', pairs.get('coeffs', ''))))
    except (KeyError, ValueError) as error:
        raise InputError(f'{text[:60]!r} is no camera_info') from error
    fisheye = pairs.get('model', '').startswith('Kannala')
    terms = terms[:4] if fisheye else terms
    return Camera(*size, fx, fy, cx, cy, terms if any(terms) else (), fisheye)


def _pairs(text: str) -> dict[str, str]:
    pairs = (pair.partition('=') for pair in text.split(';'))
    return {name.strip(): value.strip() for name, _, value in pairs}


def _plausible(unit: float) -> float | None:
    """Rounded, since a float32's 0.001 is not quite that."""
    return float(f'{unit:.6g}') if 1e-7 < unit <= 1 else None
