from support.ros import Graph  # isort: skip

import signal
from dataclasses import replace

import numpy as np
import pytest
from sensor_msgs.msg import Image
from support import drivers
from support.rig import SEGMENTED, Rig, later, scene
from support.scenes import reports
from visualization_msgs.msg import Marker, MarkerArray

from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.drawing.overlay import overlay
from training.simulator.video import LEVEL


class Viewed(Rig):
    def __init__(self, graph, **parameters):
        self.viewer = graph.start('viewer_node', **parameters)
        super().__init__(graph, **parameters)
        self.images = graph.listen(Image, 'overlay')
        self.markers = graph.listen(MarkerArray, 'markers')

    def ready(self):
        """Connects a camera, and waits until the viewer has connected too."""
        self.connect()
        self.images.clear()
        self.markers.clear()
        (frame,) = later(scene()[:1], 10**9)
        self.graph.until(lambda: self.play([frame]) and self.images and self.markers, 'a view')
        return self

    def picture_of(self, frame):
        self.graph.until(lambda: stamp_ns_of(self.images[-1]) == frame.stamp_ns, 'an overlay')
        image = self.images[-1]
        assert (image.encoding, image.header.frame_id) == ('rgb8', frame.frame_id)
        return np.reshape(image.data, (image.height, image.width, 3))


@pytest.fixture(scope='module')
def rig():
    with Graph() as graph:
        yield Viewed(graph, **SEGMENTED)


def test_each_frame_is_drawn_with_its_own_postures(rig):
    rig.ready()
    for frame in scene()[::7]:
        (report,) = rig.play([frame])
        assert (rig.picture_of(frame) != overlay(frame, report)).mean() < 1e-3


def test_markers_show_a_person_and_go_when_they_do(rig):
    def shown(frame):
        rig.play([frame])
        rig.graph.until(lambda: stamp_ns_of(rig.markers[-1].markers[0]) == frame.stamp_ns)
        return [marker for marker in rig.markers[-1].markers if marker.ns != 'status']

    rig.ready()
    clear, box, arrow, label = rig.graph.until(lambda: len(m := shown(scene()[0])) == 4 and m)
    assert (clear.action, box.type, arrow.type) == (Marker.DELETEALL, Marker.CUBE, Marker.ARROW)
    assert box.pose.position.z == pytest.approx(3, abs=0.2)
    assert 'standing' in label.text
    assert 0 < label.scale.x < label.scale.z  # the width of a space
    nobody = replace(scene()[20], depth=scene()[0].depth * 0)
    assert [marker.action for marker in shown(nobody)] == [Marker.DELETEALL]


def test_it_outlives_a_bad_frame_and_ends_cleanly(rig):
    image, _ = drivers.plain(scene()[0])
    image.encoding = 'rgb8'
    rig.ready().send(image)
    rig.graph.diagnostics('viewer_node', 'rgb8')
    rig.play(scene()[1:2])
    assert rig.picture_of(scene()[1]).any()
    assert rig.viewer.stop(signal.SIGTERM) == 0
    assert 'Traceback' not in rig.viewer.log


def test_a_fixed_frame_moves_the_markers_but_not_the_overlay(graph):
    tf2_ros = pytest.importorskip('tf2_ros')
    broadcaster = tf2_ros.StaticTransformBroadcaster(graph.node)
    broadcaster.sendTransform(drivers.transform('odom', 'camera', LEVEL.pose))
    rig, frame = Viewed(graph, fixed_frame='odom', **SEGMENTED).ready(), scene()[0]
    rig.play([frame])
    (in_camera,) = reports([frame], **SEGMENTED)
    assert (rig.picture_of(frame) != overlay(frame, in_camera)).mean() < 1e-3
    marker = rig.markers[-1].markers[1]
    assert marker.header.frame_id == 'odom'
    assert marker.pose.position.x == pytest.approx(3, abs=0.2)
