"""Chooses a bag's depth topic. It needs no bag library, so that replaying can use it too."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from posture_descriptor.depth.camera_info import raw_topic
from posture_descriptor.errors import InputError

IMAGE, COMPRESSED_IMAGE = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'
CLOUD = 'sensor_msgs/msg/PointCloud2'
# These share depth's encodings.
NOT_DEPTH = re.compile(
    r'(?<![a-z])(ir|infra|infrared|confidence|disparity|thermal|amplitude|intensity|mask)(?![a-z])'
)


def choose_depth_topic(
    bag: Path,
    images: Mapping[str, int],
    given: str | None,
    option: str = '--depth-topic',
    decodable: Callable[[list[str]], list[str]] | None = None,
) -> str:
    """`images` counts each image topic's messages. Without `decodable`, names alone decide."""
    if given:
        # As with image_transport, a topic's name also stands for its compressed forms.
        found = named(given, images) or [x for x in images if named(given, [raw_topic(x)])]
        if not found:
            raise InputError(f'{bag} has no image topic {given}, only {listed(images)}')
    else:
        found = [name for name in images if not NOT_DEPTH.search(_after_depth(name))]
    if len(found) > 1 or not decodable:
        # If none decodes, reading the one that is named depth will say why.
        by_name = [name for name in found if given or 'depth' in name.lower()]
        # `compressed` is JPEG unless the driver was told otherwise, so any other form is better.
        others = {raw_topic(x) for x in by_name if not x.endswith('/compressed')}
        forms = [x for x in by_name if x.removesuffix('/compressed') not in others - {x}]
        found = (decodable and decodable(found)) or forms
    if not found:
        raise InputError(
            f'{bag} has no depth topic, only {listed(images)}: if one is, give {option}'
        )
    if len(set(map(raw_topic, found))) > 1:
        raise InputError(
            f'{bag} has several depth topics: give {option} and one of {listed(found)}'
        )
    return max(sorted(found, key=len), key=images.__getitem__)


def _after_depth(name: str) -> str:
    """aligned_depth_to_infra1 and ir_camera/depth are depth; depth/confidence is not."""
    return re.sub(r'.*depth(_to_\w+)?', '', raw_topic(name).lower())


def named(given: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if name.strip('/') == given.strip().strip('/')]


def listed(names: Iterable[str]) -> str:
    return ', '.join(sorted(set(names))) or 'none'
