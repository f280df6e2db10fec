"""Starting, pausing, setting parameters, restarting and stopping."""

from support.ros import LATCHED  # isort: skip

import signal
from dataclasses import fields, replace
from pathlib import Path

import pytest
from rcl_interfaces.srv import DescribeParameters
from support import drivers
from support.rig import POSTURES, SEGMENTED, Rig, labels, scene
from support.ros import Graph
from support.scenes import empty_room, shipped_model

from posture_descriptor.msg import PostureEvent
from posture_descriptor.nodes import descriptor_node


@pytest.mark.parametrize('number', [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize('busy', [False, True])
def test_a_signal_ends_the_nodes_cleanly(graph, number, busy):
    rig = Rig(graph, queue_size=100).connect()
    for frame in empty_room() * 5 if busy else ():
        rig.send(*drivers.plain(frame))
    for node in (rig.classifier, rig.descriptor):
        node.process.send_signal(number)
        assert node.stop(number) == 0
        assert 'Traceback' not in node.log


def test_a_signal_during_start_up_leaves_no_traceback(graph):
    node = graph.start('descriptor_node')
    graph.until(lambda: node.megabytes > 30)
    assert node.stop() == 0
    assert node.log == ''


@pytest.mark.parametrize(
    ('node', 'parameters', 'cause'),
    [
        ('descriptor_node', {'camera_height': -1}, 'camera_height must be between'),
        ('descriptor_node', {'other_depth_topics': ['a b']}, 'other_depth_topics'),
        ('classifier_node', {'model': 'missing.npz'}, 'missing.npz'),
        ('player_node', {}, 'recording'),
    ],
)
def test_a_bad_parameter_ends_the_node_with_one_line(graph, node, parameters, cause):
    process = graph.start(node, **parameters)
    assert process.process.wait(30) == 1
    (line,) = process.log.splitlines()
    assert cause in line


def test_parameters_are_described_checked_and_take_effect(graph):
    rig = Rig(graph, segmented=True, camera_hieght=1).connect()
    assert 'did you mean camera_height?' in rig.descriptor.log
    items = [item for group in descriptor_node.SETTINGS for item in fields(group)]
    names = [item.name for item in items]
    answer = graph.call(DescribeParameters, 'descriptor_node/describe_parameters', names=names)
    for item, described in zip(items, answer.descriptors, strict=True):
        assert described.description == item.metadata['description']
        spans = [*described.floating_point_range, *described.integer_range]
        assert (spans and (spans[0].from_value, spans[0].to_value)) == (
            item.metadata['limits'] or []
        )

    before = rig.play(scene()[:2])[-1].scene
    for name, value in {'camera_height': 99.0, 'segmented': 'x', 'model': 'missing.npz'}.items():
        result = graph.set_parameter('descriptor_node', name, value)
        assert not result.successful
        assert name in result.reason
    assert rig.play(scene()[2:3])[0].scene.resets == before.resets
    assert graph.set_parameter('descriptor_node', 'camera_height', 1).successful
    after = rig.connect().play(scene()[:1])[0].scene
    assert (before.floor_source, after.floor_source) == ('assumed', 'given')

    assert graph.set_parameter('descriptor_node', 'sections', 7).successful
    graph.until(lambda: rig.send(*drivers.plain(scene()[0])) or 'grid' in rig.classifier.log)
    status = graph.diagnostics('classifier_node', 'grid')
    assert str(shipped_model().grid) in status['message']
    assert str(replace(shipped_model().grid, sections=7)) in status['message']


def test_a_managed_node_waits_and_a_paused_one_does_not_subscribe(graph):
    rig = Rig(graph, autostart=False, **SEGMENTED)
    topic = f'{graph.namespace}/depth/image'
    assert graph.diagnostics('descriptor_node')['message'] == 'inactive'
    assert graph.transition('descriptor_node', 'configure')
    assert graph.node.count_subscribers(topic) == 0
    assert graph.transition('descriptor_node', 'activate')
    rig.connect()
    for node in ('descriptor_node', 'classifier_node'):
        assert graph.transition(node, 'deactivate')
    graph.until(lambda: graph.node.count_subscribers(topic) == 0)
    for step in ('cleanup', 'configure', 'activate'):
        assert graph.transition('descriptor_node', step)
    assert graph.transition('classifier_node', 'activate')
    # No camera_info is sent again.
    rig.connect(lambda frame: (drivers.plain(frame)[0], None))
    assert graph.transition('descriptor_node', 'shutdown')
    assert rig.descriptor.stop() == 0


def test_the_camera_or_either_node_can_be_killed_and_restarted(graph):
    rig = Rig(graph, **SEGMENTED).connect()
    first = rig.play(scene()[:10])[-1]
    rig.disconnect()
    graph.diagnostics('descriptor_node', 'waiting for depth')
    rig.descriptor.stop(signal.SIGKILL)
    graph.start('descriptor_node', **SEGMENTED)
    again = rig.connect().play(scene())
    assert again[0].scene.resets > first.scene.resets
    rig.classifier.stop(signal.SIGKILL)
    graph.start('classifier_node')
    assert labels(again) == labels(rig.connect().play(scene())) == POSTURES
    events = graph.listen(PostureEvent, 'posture_events', LATCHED)
    graph.until(lambda: 'lying' in [event.label for event in events], 'events for a late joiner')


def test_the_nodes_use_one_thread_and_no_heavy_library(graph, monkeypatch):
    for name in ('OPENBLAS_NUM_THREADS', 'OMP_NUM_THREADS', 'OPENCV_FOR_THREADS_NUM'):
        monkeypatch.delenv(name, raising=False)
    rig = Rig(graph).connect(frame=empty_room()[0])
    rig.play(empty_room())
    for name in ('OPENBLAS_NUM_THREADS', 'OMP_NUM_THREADS', 'OPENCV_FOR_THREADS_NUM'):
        monkeypatch.setenv(name, '1')
    limited = Rig(graph.enter_context(Graph())).connect(frame=empty_room()[0])
    for node, other in ((rig.descriptor, limited.descriptor), (rig.classifier, limited.classifier)):
        ours, theirs = (Path(f'/proc/{item.process.pid}') for item in (node, other))
        assert len(list(ours.glob('task/*'))) == len(list(theirs.glob('task/*')))
        libraries = (ours / 'maps').read_text()
        assert not [name for name in ('sklearn', 'scipy/', 'matplotlib') if name in libraries]


def test_a_parameter_with_which_the_node_cannot_start_again_is_refused(graph):
    rig = Rig(graph, **SEGMENTED).connect()
    result = graph.set_parameter('descriptor_node', 'other_depth_topics', ['{unknown}/depth'])
    assert not result.successful
    assert labels(rig.connect().play(scene())) == POSTURES


def test_a_depth_unit_is_applied(graph):
    def manner(frame):
        return drivers.plain(frame, frame.depth * 4)

    assert (
        labels(Rig(graph, depth_unit=0.00025, **SEGMENTED).connect(manner).play(scene(), manner))
        == POSTURES
    )
