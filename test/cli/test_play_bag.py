import numpy as np
import pytest
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore

from posture_descriptor import InputError
from posture_descriptor.cli.play_bag import command, main

IMAGE, COMPRESSED = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'


def bag_of(folder, topics):
    with Writer(folder / 'bag', version=8) as writer:
        for name, kind in topics.items():
            connection = writer.add_connection(name, kind, typestore=get_typestore(Stores.LATEST))
            writer.write(connection, 0, np.zeros(8, np.uint8).tobytes())
    return folder / 'bag'


def test_only_the_depth_its_info_and_tf_are_played_and_only_into_the_namespace(tmp_path):
    topics = {
        '/camera/color/image_raw': IMAGE,
        '/camera/depth/image_raw/compressed': COMPRESSED,
        '/camera/depth/image_raw/compressedDepth': COMPRESSED,
        '/cmd_vel': 'geometry_msgs/msg/Twist',
    }
    words = command(bag_of(tmp_path, topics), 'replay', '', '', '1.0')
    remaps = dict(word.split(':=') for word in words[words.index('--remap') + 1 :])
    assert words[words.index('--topics') + 1 : words.index('--remap')] == list(remaps)
    assert remaps == {
        '/camera/depth/image_raw/compressedDepth': '/replay/depth/image',
        '/camera/depth/camera_info': '/replay/depth/camera_info',
        '/tf': '/replay/tf',
        '/tf_static': '/replay/tf_static',
    }


def test_several_depth_topics_are_listed_and_one_can_be_chosen(tmp_path):
    bag = bag_of(tmp_path, {'/a/depth/image': IMAGE, '/b/depth/image': IMAGE})
    for given in ('', '/c/depth/image'):
        with pytest.raises(InputError, match='/a/depth/image, /b/depth/image'):
            command(bag, 'replay', given, '', '1')
    assert '/b/depth/image:=/replay/depth/image' in command(bag, 'replay', 'b/depth/image', '', '1')


def test_a_missing_bag_or_metadata_is_named(tmp_path):
    with pytest.raises(InputError, match='there is no bag'):
        command(tmp_path / 'none', 'replay', '', '', '1')
    with pytest.raises(InputError, match='metadata'):
        command(tmp_path, 'replay', '', '', '1')


@pytest.mark.parametrize('name', ['image', 'image_rect'])
def test_the_nodes_are_told_the_topic_which_says_if_it_is_rectified(
    tmp_path, monkeypatch, capsys, name
):
    bag = bag_of(tmp_path, {f'/camera/depth/{name}_raw/compressedDepth': COMPRESSED})
    monkeypatch.setenv('REPLAY_BAG', str(bag))
    monkeypatch.setattr('sys.argv', ['play_bag', 'topic'])
    assert main() == 0
    assert capsys.readouterr().out == f'depth/{name}'
    assert any(
        word.endswith(f':=/replay/depth/{name}') for word in command(bag, 'replay', '', '', '1')
    )


@pytest.mark.parametrize(('release', 'has_bar'), [('humble', 0), ('jazzy', 0), ('kilted', 1)])
def test_the_progress_bar_is_off_where_there_is_one(tmp_path, monkeypatch, release, has_bar):
    monkeypatch.setenv('ROS_DISTRO', release)
    words = command(bag_of(tmp_path, {'/depth/image': IMAGE}), 'replay', '', '', '1')
    assert ('--progress-bar-update-rate 0' in ' '.join(words)) == has_bar


def test_neither_colour_nor_confidence_is_taken_for_depth(tmp_path):
    bag = bag_of(tmp_path, {'/color/image': IMAGE, '/depth/confidence': IMAGE})
    with pytest.raises(InputError, match=r'no depth topic.*give depth_topic'):
        command(bag, 'replay', '', '', '1')
