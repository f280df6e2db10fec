"""What cameras send, good and bad, through one pair of nodes that must outlive it all."""

from support.ros import Graph  # isort: skip

import struct
import zlib
from array import array
from dataclasses import replace

import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from support import drivers
from support.rig import POSTURES, SEGMENTED, Rig, held, labels, scene
from support.scenes import reports

from posture_descriptor import Frame
from posture_descriptor.msg import DescriptorArray


@pytest.fixture(scope='module')
def rig():
    with Graph() as graph:
        yield Rig(graph, queue_size=8, **SEGMENTED)


def assert_as_offline(live):
    assert labels(live) == POSTURES
    for got, expected in zip(held(live), held(reports(scene(), **SEGMENTED)), strict=True):
        assert got.person.top_height == pytest.approx(expected.person.top_height, abs=0.04)
        assert got.person.position == pytest.approx(expected.person.position, abs=0.04)


@pytest.mark.parametrize('name', drivers.IMAGES)
def test_each_drivers_manner_gives_the_same_labels_and_heights(rig, name):
    manner = drivers.IMAGES[name]
    assert_as_offline(rig.connect(manner).play(scene(), manner))


@pytest.mark.parametrize('name', drivers.CLOUDS)
def test_so_does_a_point_cloud(rig, name):
    pytest.importorskip('sensor_msgs_py')
    manner = drivers.CLOUDS[name]
    assert_as_offline(rig.connect(manner).play(scene(), manner))


def test_every_label_is_the_librarys(rig):
    live, offline = rig.connect().play(scene()), reports(scene(), **SEGMENTED)
    for got, expected in zip(live, offline, strict=True):
        assert [(p.label, p.frame_label) for p in got.postures] == [
            (p.label, p.frame_label) for p in expected.postures
        ]
        assert (got.scene.stamp_ns, got.scene.frame_id) == (expected.scene.stamp_ns, 'camera')


def test_reliability_follows_the_publisher(rig):
    for qos, name in ((qos_profile_sensor_data, 'best effort'), (10, 'reliable')):
        rig.connect(qos=qos)
        assert rig.graph.diagnostics('descriptor_node')['reliability'] == name


def test_a_looped_clip_starts_afresh_and_has_no_fall_at_the_seam(rig):
    clip = [replace(a, depth=b.depth) for a, b in zip(scene(), scene()[::-1], strict=True)]
    rig.connect().events.clear()
    laps = [rig.play(clip) for _ in range(3)]
    assert [labels(lap) for lap in laps] == [POSTURES[::-1]] * 3
    assert np.diff([lap[0].scene.resets for lap in laps]).tolist() == [1, 1]
    assert {event.type for event in rig.events} == {'posture_changed'}


def test_a_late_frame_is_dropped_and_resets_nothing(rig):
    before = rig.connect().play(scene()[:5])[-1]
    rig.send(*drivers.plain(scene()[2]))
    after = rig.ask(*drivers.plain(scene()[5]))
    assert len(rig.answers) == 1
    assert after.scene.resets == before.scene.resets


def test_a_new_size_with_stale_info_is_rescaled_and_another_shape_is_refused(rig):
    large = [drivers.enlarged(frame, 4) for frame in scene()[:5]]
    rig.connect().play(large)

    def has_info():  # beside such large images, DDS may deliver it seconds late
        return rig.play(large[-1:]) and 'camera_info: 1280x960' in rig.descriptor.log

    rig.graph.until(has_info, 'the larger camera_info')
    rig.events.clear()
    small = [rig.ask(drivers.plain(frame)[0]) for frame in scene()[5:10]]
    assert [report.nearest_label for report in small] == ['standing'] * 5
    assert 'fall' not in [event.type for event in rig.events]
    assert '320x240 but its camera_info describes 1280x960' in rig.descriptor.log
    rig.send(drivers.plain(scene()[10], scene()[10].depth[:180])[0])
    rig.graph.diagnostics('descriptor_node', '320x180 but camera_info describes 1280x960')


def test_uncalibrated_info_does_not_replace_good_info(rig):
    image, info = drivers.plain(scene()[0])
    info.k, info.p = info.k * 0, info.p * 0
    assert rig.connect().ask(image, info).nearest_label == 'standing'


def _changed(message, **fields):
    for name, value in fields.items():
        setattr(message, name, value)
    return message


def _huge_png(frame):
    size = b'IHDR' + struct.pack('>IIBBBBB', 60000, 60000, 16, 0, 0, 0, 0)
    png = b'\x89PNG\r\n\x1a\n\0\0\0\r' + size + struct.pack('>I', zlib.crc32(size))
    return _changed(drivers.IMAGES['png'](frame)[0], data=array('B', bytes(12) + png))


def _cut(message):
    return _changed(message, data=message.data[:200])


BAD = {
    'colour': ('padded and big-endian', lambda m: _changed(m, encoding='rgb8'), 'rgb8'),
    'short': ('zed', _cut, '200 bytes'),
    'empty': ('zed', lambda m: _changed(m, width=0, height=0), '0x0'),
    'too wide': ('zed', lambda m: _changed(m, width=2**31), '4096'),
    'cut png': ('png', _cut, 'PNG'),
    'cut rvl': ('rvl', _cut, 'RVL'),
    'huge png': ('png', lambda m: _huge_png(scene()[0]), '60000x60000'),
    'jpeg': (
        'png',
        lambda m: _changed(m, format='16UC1; jpeg compressed mono8'),
        '/depth/image/compressedDepth',
    ),
}


@pytest.mark.parametrize('name', BAD)
def test_a_bad_frame_is_counted_named_and_skipped(rig, name):
    manner_name, spoil, cause = BAD[name]
    manner = drivers.IMAGES[manner_name]
    rig.connect(manner).send(spoil(manner(scene()[0])[0]))
    assert rig.ask(*manner(scene()[1])).nearest_label == 'standing'
    assert len(rig.answers) == 1
    status = rig.graph.diagnostics('descriptor_node')
    assert cause in status['last_error']
    assert int(status['refused']) > 0
    assert rig.descriptor.megabytes < 300


def test_descriptors_stand_alone_and_each_persons_points_come_out(rig):
    point_cloud2 = pytest.importorskip('sensor_msgs_py.point_cloud2')
    clouds = rig.graph.listen(point_cloud2.PointCloud2, 'people_points')
    descriptors = rig.graph.listen(DescriptorArray, 'descriptors')
    rig.connect().play(scene()[:1])
    rig.graph.until(lambda: clouds and clouds[-1].header == descriptors[-1].header)
    points, person = (
        point_cloud2.read_points_numpy(clouds[-1]),
        descriptors[-1].descriptors[0].person,
    )
    assert len(points) == person.point_count
    position = person.position
    assert points.mean(0) == pytest.approx([position.x, position.y, position.z, 1], abs=0.01)
    rig.play([replace(scene()[20], depth=scene()[0].depth * 0)])
    rig.graph.until(lambda: clouds[-1].width == 0, 'an empty cloud')


def test_overload_drops_old_frames_and_counts_them(rig):
    wide = replace(scene()[0].camera.resized(960, 720), width=1280, cx=639.5)
    depth = np.pad(drivers.enlarged(scene()[0], 3).depth, [(0, 0), (160, 160)])
    frames = [Frame(depth, wide, index * 10**9 // 30) for index in range(36)]
    rig.connect(drivers.IMAGES['zed'], frame=frames[0]).play(frames[:16], drivers.IMAGES['zed'])
    before = rig.graph.diagnostics('descriptor_node')
    assert float(before['rate_hz']) > 0
    flood = [drivers.IMAGES['zed'](frame) for frame in frames[16:]]
    rig.answers.clear()
    with rig.descriptor.frozen():
        for image, info in flood[:14]:
            rig.send(image, info)
    for image, info in flood[14:-1]:
        rig.send(image, info)
    rig.graph.wait(0.01)
    answered = len(rig.answers)
    assert rig.ask(*flood[-1]).nearest_label == 'standing'
    answered += len(rig.answers)
    after = rig.graph.diagnostics('descriptor_node')
    dropped, lost = (int(after[key]) - int(before[key]) for key in ('dropped', 'lost'))
    assert dropped > 0
    assert dropped + lost + answered == len(flood)
    assert after['reliability'] == 'reliable'
