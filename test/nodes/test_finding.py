"""Finding the depth and its intrinsics, or saying what is missing."""

from support.ros import LATCHED  # isort: skip

from dataclasses import replace

import numpy as np
import pytest
import yaml
from sensor_msgs.msg import CameraInfo, Image
from support import drivers
from support.rig import POSTURES, SEGMENTED, Rig, labels, later, scene
from support.scenes import reports


def test_a_calibration_file_stands_in_for_camera_info(graph, tmp_path):
    camera, path = scene()[0].camera, tmp_path / 'camera.yaml'
    calibration = {
        'image_width': camera.width,
        'image_height': camera.height,
        'camera_matrix': {'data': (camera.matrix * [[2], [2], [1]]).ravel().tolist()},
        'projection_matrix': {'data': (camera.matrix @ np.eye(3, 4)).ravel().tolist()},
    }
    path.write_text(yaml.safe_dump(calibration))

    def manner(frame):
        return drivers.plain(frame)[0], None

    rig = Rig(graph, 'depth/image_rect', camera_info_file=path, **SEGMENTED).connect(manner)
    (report,), (expected,) = rig.play(scene()[:1], manner), reports(scene()[:1], **SEGMENTED)
    assert report.postures[0].person.position == pytest.approx(expected.postures[0].person.position)


def test_it_says_what_it_waits_for(graph):
    camera = graph.node.create_publisher(Image, 'camera/depth/image_raw', 10)
    graph.start('descriptor_node', remap={'depth/image': 'camera/depht/image_raw'})
    status = graph.diagnostics('descriptor_node', 'waiting for depth')
    assert f'{graph.namespace}/camera/depht/image_raw' in status['message']
    assert camera.topic_name in status['message']
    assert 'people_points' not in status['message']
    assert status['level'] == 2

    camera = graph.publisher(Image, 'camera/depht/image_raw')
    for frame in scene()[:15]:
        camera.publish(drivers.plain(frame)[0])
        graph.wait(0.1)
    graph.diagnostics(
        'descriptor_node', f'camera_info on {graph.namespace}/camera/depht/camera_info'
    )


def test_a_camera_that_has_just_started_is_blamed_only_if_it_stays_silent(graph):
    graph.start('descriptor_node')
    graph.diagnostics('descriptor_node', 'waiting for depth')
    graph.node.create_publisher(Image, 'depth/image', 10)
    status = graph.diagnostics('descriptor_node', 'waiting for the first frame')
    assert 'no frames arrive' not in status['message']
    assert graph.diagnostics('descriptor_node', 'no frames arrive')['level'] == 2


def test_info_that_was_latched_beside_a_rectified_topic_is_found(graph):
    _, info = drivers.plain(replace(scene()[0], stamp_ns=3 * 10**9))
    info.k, info.d = info.k * 2, drivers.EIGHT_TERMS
    latched = graph.node.create_publisher(CameraInfo, 'camera/depth/camera_info', LATCHED)
    latched.publish(info)

    def manner(frame):
        return drivers.IMAGES['png'](frame)[0], None

    rig = Rig(graph, 'camera/depth/image_rect/compressedDepth', **SEGMENTED).connect(manner)
    assert labels(rig.play(later(scene(), 1.7e9), manner)) == POSTURES


def test_a_node_kept_to_localhost_says_that_the_camera_must_be_too(graph, monkeypatch):
    monkeypatch.setenv('ROS_LOCALHOST_ONLY', '1')
    monkeypatch.setenv('ROS_DOMAIN_ID', '101')  # no other test publishes images there
    node = graph.start('descriptor_node')
    graph.until(lambda: 'start the camera with ROS_LOCALHOST_ONLY=1' in node.log)
