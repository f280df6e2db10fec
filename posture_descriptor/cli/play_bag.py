"""Runs `ros2 bag play` on a bag's depth alone, moved into a namespace.

Played whole, a bag would feed the live nodes, and repeat any alarm or motor command in it.
replay.launch.xml gives its arguments in the environment, where no text is split or unquoted.
With the argument `topic`, this only prints where the depth will be.
"""

import os
import sys
from pathlib import Path

import yaml

from posture_descriptor.depth.camera_info import info_topic, is_rectified
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.depth_topic import COMPRESSED_IMAGE, IMAGE, choose_depth_topic

WITHOUT_BAR = 'humble', 'iron', 'jazzy'  # later releases fill the log with a progress bar
DELAY = '2'  # seconds for the nodes to start


def command(bag: Path, namespace: str, depth: str, info: str, rate: str) -> list[str]:
    depth = _depth_topic(bag, depth)
    homes = {
        depth: _home_of(depth),
        info or info_topic(depth): 'depth/camera_info',
        '/tf': 'tf',
        '/tf_static': 'tf_static',
    }
    remaps = [f'{topic}:={Path("/", namespace, home)}' for topic, home in homes.items()]
    options = ['--rate', rate, '--delay', DELAY, '--disable-keyboard-controls']
    if os.environ.get('ROS_DISTRO', 'humble') not in WITHOUT_BAR:
        options += ['--progress-bar-update-rate', '0']
    return ['ros2', 'bag', 'play', str(bag), *options, '--topics', *homes, '--remap', *remaps]


def _home_of(depth: str) -> str:
    """The name tells the nodes which intrinsics apply."""
    return 'depth/image_rect' if is_rectified(depth) else 'depth/image'


def _depth_topic(bag: Path, given: str) -> str:
    if not bag.exists():
        raise InputError(f'there is no bag {bag}')
    if given and not bag.is_dir():
        return given
    try:
        metadata = yaml.safe_load((bag / 'metadata.yaml').read_bytes())
        images = {
            entry['topic_metadata']['name']: entry['message_count']
            for entry in metadata['rosbag2_bagfile_information']['topics_with_message_count']
            if entry['message_count']
            and entry['topic_metadata']['type'] in (IMAGE, COMPRESSED_IMAGE)
        }
    except (OSError, yaml.YAMLError, KeyError, TypeError) as error:
        raise InputError(
            f'{bag} has no readable metadata.yaml: give a file of the bag and depth_topic, '
            'or use posture-descriptor run'
        ) from error
    return choose_depth_topic(bag, images, given, 'depth_topic')


def main() -> int:
    names = 'BAG', 'NAMESPACE', 'DEPTH_TOPIC', 'INFO_TOPIC', 'RATE'
    path, namespace, depth, info, rate = (os.environ.get(f'REPLAY_{name}', '') for name in names)
    bag = Path(path).expanduser().absolute()
    try:
        if sys.argv[1:] == ['topic']:
            print(_home_of(_depth_topic(bag, depth)), end='')
            return 0
        os.execvp('ros2', command(bag, namespace, depth, info, rate))
    except (InputError, OSError) as error:
        print(f'play_bag: {error}', file=sys.stderr)
        return 1
