"""TF, further cameras and masks, through real nodes."""

import support.ros  # noqa: F401  # isort: skip

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image
from support import drivers
from support.drivers import transform
from support.rig import POSTURES, Rig, labels, later, scene
from support.scenes import holding

from posture_descriptor.floor.axes import OPTICAL_IN_LINK
from posture_descriptor.geometry import Pose
from posture_descriptor.nodes.conversion import image_message
from training.simulator.actor import Actor
from training.simulator.video import LEVEL, ON_A_WALL, render_video


@pytest.fixture
def tf2_ros():
    return pytest.importorskip('tf2_ros')


def test_a_moving_camera_reports_one_still_person_in_the_fixed_frame(graph, tf2_ros):
    def viewpoint(time):
        sway = np.sin(2 * time)
        return replace(LEVEL, position=(-0.4 * time, 0, 1), yaw=15 * sway, pitch=3 + 4 * sway)

    frames = list(
        render_video([Actor((3, 0)).stay(2)], viewpoint=viewpoint, segmented=True, fps=10)
    )
    rig = Rig(graph, segmented=True, base_frame='base', fixed_frame='odom')
    broadcaster = tf2_ros.TransformBroadcaster(graph.node)
    rig.camera = graph.publisher(Image, 'depth/image')
    rig.send(*drivers.plain(frames[0]))
    graph.diagnostics('descriptor_node', 'TF does not link camera to odom at all')

    def with_tf(frame):
        pose = viewpoint(frame.stamp_ns / 1e9 % 100).pose
        base = Pose(np.eye(3), pose.position * (1, 1, 0))
        both = ('odom', 'base', base), ('base', 'camera', base.inverse @ pose)
        # After its frame, which must wait for it.
        rig.send(*drivers.plain(frame))
        graph.wait(0.02)
        broadcaster.sendTransform([transform(*item, frame.stamp_ns) for item in both])
        return rig.answer_to(frame.stamp_ns)

    reports = [with_tf(frame) for frame in later(frames, 100)]
    assert {(r.scene.frame_id, r.scene.floor_source) for r in reports} == {('odom', 'given')}
    assert {(p.person.id, p.label) for r in reports for p in r.postures} == {(1, 'standing')}
    positions = np.array([report.postures[0].person.position for report in reports])
    assert np.abs(positions - (2.95, 0, 1)).max() < 0.15
    assert [event.type for event in rig.events] == ['posture_changed']


def test_an_x_forward_frame_is_noticed_and_nobody_is_laid_down(graph, tf2_ros):
    link = ON_A_WALL.pose @ OPTICAL_IN_LINK.inverse
    broadcaster = tf2_ros.StaticTransformBroadcaster(graph.node)
    broadcaster.sendTransform(transform('base', 'camera', link))
    reports = Rig(graph, base_frame='base').connect(frame=holding()[0]).play(holding())
    assert reports[-1].nearest_label == 'standing'
    assert 'lying' not in [report.nearest_label for report in reports]
    graph.diagnostics('descriptor_node', 'TF contradicts the floor')


@cache
def from_two_sides():
    beside = replace(LEVEL, position=(3, -3, 1.2), yaw=90)
    actor = Actor((3, 0), heading=125).stay(3)
    videos = [
        render_video([actor], viewpoint=view, segmented=True, fps=10) for view in (LEVEL, beside)
    ]
    return beside.pose, list(videos[0]), [replace(f, frame_id='second') for f in videos[1]]


def test_two_cameras_give_one_person_and_either_may_fail(graph, tf2_ros):
    pose, first, second = from_two_sides()
    broadcaster = tf2_ros.StaticTransformBroadcaster(graph.node)
    poses = {'camera': LEVEL.pose, 'second': pose}
    broadcaster.sendTransform([transform('base', *item) for item in poses.items()])
    rig = Rig(graph, segmented=True, base_frame='base', other_depth_topics=['side/image'])
    camera = graph.publisher(Image, 'side/image')
    info = graph.publisher(CameraInfo, 'side/camera_info')

    def send_second(index):
        for publisher, message in zip((camera, info), drivers.plain(second[index]), strict=True):
            publisher.publish(message)

    alone = rig.connect().play(first[:5])[-1]
    for index in range(5, 10):
        send_second(index)
        graph.wait(0.1)
        (both,) = rig.play([first[index]])
    graph.wait(0.6)
    send_second(16)
    only_second = rig.answer_to(second[16].stamp_ns)
    only_first = rig.play(first[20:25])[-1]

    postures = [report.postures for report in (alone, both, only_second, only_first)]
    assert [[(p.person.id, p.label) for p in each] for each in postures] == [[(1, 'standing')]] * 4
    one, two, other, _ = (each[0].person for each in postures)
    assert two.point_count == pytest.approx(one.point_count + other.point_count, rel=0.1)
    assert other.position == pytest.approx(one.position, abs=0.2)


def test_masks_that_come_late_or_seldom_are_paired_by_stamp(graph):
    rig = Rig(graph, use_mask=True, camera_height=1)
    masks = graph.publisher(Image, 'mask')

    def with_wall(frame):
        return drivers.plain(frame, np.where(frame.depth > 0, frame.depth, 6000).astype(np.uint16))

    def mask(frame):
        return image_message(drivers.header(frame), np.uint8(255) * (frame.depth > 0), 'mono8')

    def with_mask(frame):
        masks.publish(mask(frame))
        return with_wall(frame)

    assert labels(rig.connect(with_mask).play(scene(), with_mask)) == POSTURES

    frames = later(scene()[:3], 5)
    rig.answers.clear()
    for frame in frames:
        rig.send(*with_wall(frame))
    graph.wait(0.1)
    masks.publish(mask(frames[2]))
    assert rig.answer_to(frames[2].stamp_ns).postures
    assert len(rig.answers) == 1

    rig.send(*with_wall(later(scene(), 6)[0]))
    graph.diagnostics('descriptor_node', f'no mask on {graph.namespace}/mask')
