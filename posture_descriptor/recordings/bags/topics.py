"""Finds a bag's depth and camera_info topics."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from posture_descriptor.depth.camera_info import info_topic, raw_topic
from posture_descriptor.depth.compressed import decode_depth
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags import realsense
from posture_descriptor.recordings.bags.bag import Bag
from posture_descriptor.recordings.bags.decoding import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    STRING,
    deserialized,
)
from posture_descriptor.recordings.bags.storage import Message

TRIES = 3  # messages of each topic, in case the first is damaged
# These share depth's encodings.
NOT_DEPTH = re.compile(
    r'(?<![a-z])(ir|infra|infrared|confidence|disparity|thermal|amplitude|intensity|mask)(?![a-z])'
)


def find_depth_topic(bag: Bag, given: str | None) -> str:
    images = _counts(bag, IMAGE, COMPRESSED_IMAGE)
    if not images:
        raise InputError(
            f'{bag.path} has no image topic, only {_listed(t.name for t in bag.counts)}'
        )
    if given:
        # As with image_transport, a topic's name also stands for its compressed forms.
        found = _named(given, images) or [x for x in images if _named(given, [raw_topic(x)])]
        if not found:
            raise InputError(f'{bag.path} has no image topic {given}, only {_listed(images)}')
    else:
        found = [name for name in images if not NOT_DEPTH.search(_after_depth(name))]
    if len(found) > 1:
        # If none decodes, reading the one that is named depth will say why.
        found = _decodable(bag, found) or [name for name in found if 'depth' in name.lower()]
    if not found:
        raise InputError(
            f'{bag.path} has no depth topic, only {_listed(images)}: if one is, give --depth-topic'
        )
    if len(set(map(raw_topic, found))) > 1:
        raise InputError(
            f'{bag.path} has several depth topics: give --depth-topic and one of {_listed(found)}'
        )
    return max(sorted(found, key=len), key=images.__getitem__)


def find_info_topic(bag: Bag, depth_topic: str, given: str | None) -> str:
    infos = list(_counts(bag, CAMERA_INFO))
    usable = infos + [name for name in _counts(bag, STRING) if name.endswith('/camera_info')]
    if given:
        if found := _named(given, usable):
            return found[0]
        raise InputError(f'{bag.path} has no camera_info topic {given}, only {_listed(usable)}')
    beside = info_topic(depth_topic), f'{raw_topic(depth_topic)}/camera_info'
    for name in (*realsense.info_topics(depth_topic), *beside):
        if found := _named(name, usable):
            return found[0]
    # One from elsewhere may be the colour camera's, so it must be in the depth's frame.
    frames = {}
    for message in first_messages(bag, [depth_topic, *infos] if infos else []):
        with suppress(InputError):
            frames[message.topic.name] = deserialized(message).header.frame_id.lstrip('/')
    same = [name for name in infos if frames.get(name, 0) == frames.get(depth_topic)]
    if len(same) == 1 and (frames[depth_topic] or len(infos) == 1):
        return same[0]
    others = f', or --info-topic and one of {_listed(usable)}' if usable else ''
    raise InputError(
        f'{bag.path} has no camera_info for {depth_topic}: give --camera-info FILE{others}'
    )


def first_messages(bag: Bag, names: Iterable[str], each: int = TRIES) -> Iterator[Message]:
    counts = _counts(bag)
    left = {name: min(each, counts[name]) for name in names}
    for message in bag.messages(left) if left else ():
        yield message
        left[message.topic.name] -= 1
        if not left[message.topic.name]:
            del left[message.topic.name]
        if not left:
            return


def _decodable(bag: Bag, names: list[str]) -> list[str]:
    found = set()
    for message in first_messages(bag, names):
        with suppress(InputError):
            decode_depth(realsense.image_and_unit(message)[0])
            found.add(message.topic.name)
    return sorted(found)


def _after_depth(name: str) -> str:
    """aligned_depth_to_infra1 and ir_camera/depth are depth; depth/confidence is not."""
    return re.sub(r'.*depth(_to_\w+)?', '', raw_topic(name).lower())


def _counts(bag: Bag, *types: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for topic, count in bag.counts.items():
        if topic.type in types or not types:
            counts[topic.name] += count
    return counts


def _named(given: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if name.strip('/') == given.strip().strip('/')]


def _listed(names: Iterable[str]) -> str:
    return ', '.join(sorted(set(names))) or 'none'
