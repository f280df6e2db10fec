import json
import signal

import pytest
from support import scenes
from support.drivers import transform
from support.mqtt import DISCOVERY, event, report
from support.ros import LATCHED
from support.watch import EVERYWHERE, ask, port_in, request

from posture_descriptor.msg import PostureArray, PostureEvent
from posture_descriptor.nodes.conversion import WRITER
from posture_descriptor.recordings.npz import save_npz
from training.simulator.video import ON_A_WALL

ON = {'alarm': 'ON', 'availability/alarm': 'online', 'availability/node': 'online'}


@pytest.fixture
def start(graph, stopped_broker, tmp_path):
    ours = {'broker': '127.0.0.1', 'port': stopped_broker.port, 'state_folder': str(tmp_path)}
    return lambda **more: graph.start('mqtt_node', device_name='Room', **ours | more)


def message(kind='fall'):
    return WRITER.posture_event(event(kind), report().scene)


def test_postures_reach_the_broker_and_a_dead_camera_or_node_is_unavailable(graph, broker, start):
    watcher, node = broker.watcher(), start(unavailable_after=1)
    postures = graph.publisher(PostureArray, 'postures')
    seen = WRITER.posture_array(report('sitting', zones={'Sofa': 'sitting'}))
    graph.until(lambda: postures.publish(seen) or watcher.latest.get('status') == 'watching')
    watcher.expect({'posture': 'sitting', 'zone/sofa/occupancy': 'ON'})
    assert 'zone_sofa_people' in json.loads(watcher.latest[DISCOVERY])['components']
    watcher.expect({'availability/camera': 'offline', 'availability/node': 'online'})
    graph.diagnostics('mqtt_node', 'no postures arrive')
    node.stop(signal.SIGKILL)
    watcher.expect({'availability/node': 'offline'})


def test_a_fall_before_the_start_rings_and_once_acknowledged_never_again(graph, broker, start):
    watcher = broker.watcher()
    events = graph.node.create_publisher(PostureEvent, 'posture_events', LATCHED)
    by_hand = graph.node.create_publisher(PostureEvent, 'posture_events', 10)
    for kind in ('fall', *['posture_changed'] * 90):
        events.publish(message(kind))
    node = start()
    watcher.expect(ON)
    watcher.press()
    watcher.expect({'alarm': 'OFF'})
    node.stop(signal.SIGKILL)
    broker.stop()

    watcher = broker.start().watcher()
    events.publish(message('recovered'))
    start()
    graph.until(lambda: 'recovered' in watcher.latest.get('event', ''))
    assert watcher.history('alarm') == ['OFF']
    assert len(watcher.history('event')) == 1
    typed = PostureEvent(type='fall')
    graph.until(lambda: by_hand.publish(typed) or watcher.latest['alarm'] == 'ON')


@pytest.mark.parametrize(
    ('number', 'connected'), [(signal.SIGINT, True), (signal.SIGTERM, False)], ids=str
)
def test_a_signal_ends_it_cleanly_with_or_without_a_broker(
    graph, stopped_broker, start, number, connected
):
    node = start()
    graph.diagnostics('mqtt_node', 'no connection to the MQTT broker')
    if connected:
        watcher = stopped_broker.start().watcher()
        watcher.expect({'availability/node': 'online'})
    assert node.stop(number) == 0
    assert 'Traceback' not in node.log
    if connected:
        watcher.expect({'availability/node': 'offline'})


def test_settings_are_fixed_pausing_is_offline_and_the_device_can_be_removed(graph, broker, start):
    watcher, node = broker.watcher(), start()
    watcher.expect({'availability/node': 'online'})
    assert 'fixed at the start' in graph.set_parameter('mqtt_node', 'username', 'other').reason
    for transition, availability in (('deactivate', 'offline'), ('activate', 'online')):
        assert graph.transition('mqtt_node', transition)
        watcher.expect({'availability/node': availability})
    node.stop()
    remover = start(remove_device=True)
    graph.until(lambda: 'removed' in remover.log)
    assert remover.stop() == 0
    assert set(broker.watcher().latest) == {'watcher'}


def test_a_password_parameter_is_refused(graph, start):
    node = start(password='hunter2')
    graph.until(lambda: 'use password_file' in node.log)
    assert 'hunter2' not in node.log


def test_the_page_shows_the_nodes_room_sets_its_zones_and_keeps_a_clip(
    graph, broker, start, tmp_path
):
    watcher, config = broker.watcher(), tmp_path / 'home.yaml'
    save_npz(tmp_path / 'fall.npz', scenes.falling())
    graph.start('descriptor_node')
    graph.start('classifier_node')
    node = start(config_file=config, page_port=0)
    port = port_in(lambda: node.log)
    graph.start('player_node', recording=tmp_path / 'fall.npz', loop=True)
    graph.until(lambda: ask(port, 'state')['people'], 'someone on the page', patience=60)
    assert request(port, '/api/view').body.startswith(b'\xff\xd8')
    ask(port, 'zone', {'old_name': None, 'zone': EVERYWHERE})
    graph.until(lambda: watcher.latest.get('zone/floor/occupancy') == 'ON', 'the zone')
    graph.until(lambda: watcher.latest['alarm'] == 'ON', 'the alarm')
    assert not graph.set_parameter('mqtt_node', 'page_network', True).successful
    node.stop()
    assert list(tmp_path.glob('room/clips/*.npz')) and list(tmp_path.glob('room/history/*'))
    graph.start('classifier_node', '-r', '__node:=again', '--params-file', str(config))
    assert 'received' in graph.diagnostics('again')  # so ROS reads what the page wrote


def test_the_page_shows_a_room_that_is_tracked_in_a_fixed_frame(graph, broker, start, tmp_path):
    tf2_ros = pytest.importorskip('tf2_ros')
    save_npz(tmp_path / 'fall.npz', scenes.falling())
    broadcaster = tf2_ros.StaticTransformBroadcaster(graph.node)
    broadcaster.sendTransform(transform('map', 'camera', ON_A_WALL.pose, 0))
    graph.start('descriptor_node', fixed_frame='map')
    graph.start('classifier_node')
    node = start(config_file=tmp_path / 'home.yaml', page_port=0, fixed_frame='map')
    port = port_in(lambda: node.log)
    graph.start('player_node', recording=tmp_path / 'fall.npz', loop=True)
    graph.until(lambda: ask(port, 'state')['people'], 'someone on the page', patience=60)
    assert request(port, '/api/view').body.startswith(b'\xff\xd8')
