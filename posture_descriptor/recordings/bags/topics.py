"""Finds a bag's depth and camera_info topics."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from posture_descriptor.depth.camera_info import info_topic, raw_topic
from posture_descriptor.depth.compressed import decode_depth
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags import realsense
from posture_descriptor.recordings.bags.bag import Bag
from posture_descriptor.recordings.bags.storage import CAMERA_INFO, STRING, Message, deserialized
from posture_descriptor.recordings.depth_topic import (
    CLOUD,
    COMPRESSED_IMAGE,
    IMAGE,
    choose_depth_topic,
    listed,
    named,
)

TRIES = 3  # messages of each topic, in case the first is damaged


def find_depth_topic(bag: Bag, given: str | None) -> str:
    images = _counts(bag, IMAGE, COMPRESSED_IMAGE)
    clouds = _counts(bag, CLOUD)
    if given and (found := named(given, clouds)):
        return found[0]
    if len(clouds) == 1 and not given and not _decodable(bag, list(images)):
        return next(iter(clouds))
    if not images:
        raise InputError(
            f'{bag.path} has no image topic, only {listed(t.name for t in bag.counts)}'
        )
    return choose_depth_topic(bag.path, images, given, decodable=partial(_decodable, bag))


def find_info_topic(bag: Bag, depth_topic: str, given: str | None) -> str:
    infos = list(_counts(bag, CAMERA_INFO))
    usable = infos + [name for name in _counts(bag, STRING) if name.endswith('/camera_info')]
    if given:
        if found := named(given, usable):
            return found[0]
        raise InputError(f'{bag.path} has no camera_info topic {given}, only {listed(usable)}')
    beside = info_topic(depth_topic), f'{raw_topic(depth_topic)}/camera_info'
    for name in (*realsense.info_topics(depth_topic), *beside):
        if found := named(name, usable):
            return found[0]
    # One from elsewhere may be the colour camera's, so it must be in the depth's frame.
    frames = {}
    for message in first_messages(bag, [depth_topic, *infos] if infos else []):
        with suppress(InputError):
            frames[message.topic.name] = deserialized(message).header.frame_id.lstrip('/')
    same = [name for name in infos if frames.get(name, 0) == frames.get(depth_topic)]
    if len(same) == 1 and (frames[depth_topic] or len(infos) == 1):
        return same[0]
    others = f', or --info-topic and one of {listed(usable)}' if usable else ''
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


def _counts(bag: Bag, *types: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for topic, count in bag.counts.items():
        if topic.type in types or not types:
            counts[topic.name] += count
    return counts
