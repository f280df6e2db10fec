"""What listeners get: late ones, in other namespaces, and after bad input."""

from support.ros import LATCHED  # isort: skip

from dataclasses import replace

import numpy as np
from rclpy.qos import QoSProfile
from std_msgs.msg import String
from support import drivers
from support.rig import POSTURES, SEGMENTED, Rig, labels, later, scene
from support.ros import Graph
from support.scenes import empty_room, falling

from posture_descriptor.msg import DescriptorArray, PostureEvent


def test_a_late_joiner_gets_a_fall_however_much_has_happened_since(graph):
    rig = Rig(graph).connect(frame=falling()[0])
    heard = graph.listen(DescriptorArray, 'descriptors')
    rig.play(falling())
    graph.until(lambda: heard and 'fall' in [event.type for event in rig.events])
    forger, message = graph.publisher(DescriptorArray, 'descriptors'), heard[-1]
    for _ in range(120):
        count = len(rig.events)
        message.scene.resets += 1
        forger.publish(message)
        graph.until(lambda: len(rig.events) > count)  # noqa: B023
    past = QoSProfile(depth=1000, durability=LATCHED.durability)
    events = graph.listen(PostureEvent, 'posture_events', past)
    graph.until(lambda: 'fall' in [event.type for event in events], 'the fall')


def test_a_blind_camera_is_no_empty_room_and_namespaces_stay_apart(graph):
    with Graph() as elsewhere:
        other = Rig(elsewhere, **SEGMENTED).connect()
        rig = Rig(graph)
        words = graph.listen(String, 'posture_label')
        rig.connect(frame=empty_room()[0])
        other.answers.clear()
        assert rig.play(empty_room())[-1].scene.seeing
        graph.until(lambda: words and words[-1].data == 'nobody')
        (dark,) = later(empty_room()[-1:], 0.1)
        invalid = replace(dark, depth=np.zeros_like(dark.depth))
        assert not rig.ask(*drivers.IMAGES['zed'](invalid)).scene.seeing
        graph.until(lambda: words[-1].data == 'unknown')
        assert graph.diagnostics('descriptor_node', 'blind')['level'] > 0
        elsewhere.wait(0.1)
        assert not other.answers


def test_bad_descriptors_give_no_label_and_do_not_end_the_classifier(graph):
    rig = Rig(graph, **SEGMENTED)
    heard = graph.listen(DescriptorArray, 'descriptors')
    rig.connect()
    graph.until(lambda: heard)
    forger, message = graph.publisher(DescriptorArray, 'descriptors'), heard[-1]
    rig.answers.clear()
    for cells in ([float('nan')] * len(message.descriptors[0].occupancy), [1.0]):
        message.descriptors[0].occupancy = cells
        forger.publish(message)
    graph.diagnostics('classifier_node', 'does not fit grid')
    assert 'sum to 1' in rig.classifier.log
    assert not rig.answers
    assert labels(rig.play(scene())) == POSTURES
