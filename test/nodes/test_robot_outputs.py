"""Tracked people, and the standard messages. Those of optional packages skip without them."""

import support.ros  # isort: skip

import json

import numpy as np
import pytest
from geometry_msgs.msg import PoseArray
from sensor_msgs.msg import Image
from support import drivers, robots
from support.rig import Rig, later
from support.rooms import WALL
from support.scenes import holding

from posture_descriptor.cli.main import main
from posture_descriptor.geometry import read_pose
from posture_descriptor.msg import TrackedPersonArray
from posture_descriptor.outputs.messages import read_tracked
from training.simulator.actor import Actor

CHEST = Actor((3, 0), heading=125, posture='crouching').figure(0).centre


def heard(rig, *lists):
    """Plays someone crouching until each list has a message of them."""
    laps = iter(range(1, 10**6))

    def lap():
        rig.play(later(holding('crouching')[:3], 10**8 + 0.3 * next(laps)))
        return all(lists)

    rig.connect(frame=holding('crouching')[0]).graph.until(lap, 'the outputs')
    lap()


def test_tracked_people_and_poses_are_made_only_while_somebody_listens(graph):
    rig, topic = Rig(graph).connect(frame=holding()[0]), f'{graph.namespace}/descriptors/kinematics'
    assert graph.node.count_subscribers(topic) == 0
    people, poses = (
        graph.listen(TrackedPersonArray, 'tracked_people'),
        graph.listen(PoseArray, 'people_poses'),
    )
    heard(rig, people, poses)
    (person,) = read_tracked(people[-1])
    assert (person.label, people[-1].header.frame_id) == ('crouching', 'camera')
    assert (WALL.pose @ person.pose).position[:2] == pytest.approx(CHEST[:2], abs=0.2)
    assert 0.04 < person.spread < 0.3
    assert poses[-1].poses[0].position.z == pytest.approx(person.pose.position[2], abs=0.05)


def test_a_listener_who_leaves_breaks_nothing(graph):
    rig, topic = Rig(graph).connect(frame=holding()[0]), f'{graph.namespace}/descriptors/kinematics'
    listener = graph.node.create_subscription(PoseArray, 'people_poses', lambda _: None, 1)
    graph.until(lambda: graph.node.count_subscribers(topic), 'the demand')
    graph.node.destroy_subscription(listener)
    graph.until(lambda: not graph.node.count_subscribers(topic), 'its end')
    assert graph.set_parameter('classifier_node', 'on_floor_after', 20.0).successful
    assert rig.connect(frame=holding()[0]).play(holding())[-1].nearest_label == 'standing'


def test_a_missing_optional_package_stops_nothing(graph):
    rig = Rig(graph, ros4hri=True, publish_tf=True)
    assert rig.connect(frame=holding()[0]).play(holding())[-1].nearest_label == 'standing'


def test_detections(graph):
    messages = pytest.importorskip('vision_msgs.msg')
    rig = Rig(graph)
    arrays = graph.listen(messages.Detection3DArray, 'detections')
    heard(rig, arrays)
    (detection,) = arrays[-1].detections
    assert (detection.id, detection.results[0].hypothesis.class_id) == ('1', 'crouching')
    assert 0.7 < detection.bbox.size.z < 1.2


def test_tf_frames_and_rep_155_bodies(graph):
    tf2_ros, hri = pytest.importorskip('tf2_ros'), pytest.importorskip('hri_msgs.msg')
    graph.start('descriptor_node', ros4hri=True)
    graph.start('classifier_node', ros4hri=True, publish_tf=True)
    buffer, got = tf2_ros.Buffer(), {}
    graph.callback(tf2_ros.TransformListener(buffer, graph.node).unregister)
    kinds = {'roi': hri.NormalizedRegionOfInterest2D, 'cropped': Image, 'posture': hri.BodyPosture}
    for name, kind in [('tracked', hri.IdsList), *((f'p1/{n}', k) for n, k in kinds.items())]:
        graph.node.create_subscription(
            kind, f'/humans/bodies/{name}', lambda m, n=name: got.update({n: m}), 1
        )
    images = graph.publisher(Image, 'depth/image')
    infos, stamps = (
        graph.publisher(type(drivers.plain(holding()[0])[1]), 'depth/camera_info'),
        iter(range(10**6)),
    )

    def send():
        image, info = drivers.plain(*later(holding('crouching')[:1], next(stamps) / 10))
        infos.publish(info)
        images.publish(image)
        graph.wait(0.1)
        return len(got) == 4 and got['p1/posture'].posture == hri.BodyPosture.CROUCHING

    graph.until(send, 'a body')
    assert got['tracked'].ids == ['p1']
    roi, crop = got['p1/roi'], got['p1/cropped']
    assert 0.3 < roi.xmin < 0.5 < roi.xmax < 0.7
    assert crop.width == round(320 * (roi.xmax - roi.xmin))
    for name in f'{graph.namespace[1:]}/person_1', 'body_p1':
        floor = f'{graph.namespace[1:]}/posture_floor'
        found = buffer.lookup_transform(floor, name, support.ros.rclpy.time.Time()).transform
        pose = read_pose(found.translation, found.rotation)
        assert pose.position == pytest.approx(CHEST, abs=0.2)
        assert pose.rotation[2, 2] > 0.99


def test_a_driving_robots_bag_gives_the_same_events_as_the_nodes(graph, tmp_path, capsys):
    tf2_ros = pytest.importorskip('tf2_ros')
    bag = robots.driving_bag(tmp_path / 'bag')
    assert main(['run', str(bag), '--base-frame', 'base', '--fixed-frame', 'odom']) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    static = tf2_ros.StaticTransformBroadcaster(graph.node)
    static.sendTransform(drivers.transform('base', 'camera', robots.ON_THE_BASE))
    rig, moving = (
        Rig(graph, base_frame='base', fixed_frame='odom'),
        tf2_ros.TransformBroadcaster(graph.node),
    )
    rig.camera = graph.publisher(Image, 'depth/image')
    graph.until(lambda: graph.node.count_subscribers('/tf') and rig.info.get_subscription_count())
    graph.diagnostics('classifier_node')
    moving.sendTransform([drivers.transform('odom', 'base', p, t) for t, p in robots.odometry()])
    live = rig.play(robots.driving())
    graph.wait(0.3)
    events = {
        (e.header.stamp.sec + e.header.stamp.nanosec / 1e9, e.type, e.label) for e in rig.events
    }
    expected = {(row['stamp'], e['type'], e['label']) for row in rows for e in row['events']}
    assert {(round(stamp, 6), *rest) for stamp, *rest in events} == expected
    assert 'fall' in [kind for _, kind, _ in expected]
    position = np.array(live[-1].postures[0].person.position)
    assert position == pytest.approx(rows[-1]['people'][0]['position'], abs=0.005)
