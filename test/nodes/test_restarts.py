"""All three nodes and a real broker, while someone is down and things die."""

from support.ros import LATCHED  # isort: skip

import signal
from functools import cache
from itertools import cycle
from time import monotonic, time_ns

import pytest
from sensor_msgs.msg import CameraInfo, Image
from support import drivers
from support.mqtt import Mosquitto
from support.rooms import rendered, restamped

from posture_descriptor.msg import IncidentArray
from training.simulator.actor import Actor

AFTER = 12  # seconds to on_floor


@cache
def lying():
    return rendered(Actor(heading=100, posture='lying').stay(0.5))


class Home:
    """A camera at ten frames a second of the wall clock, for as long as the test waits."""

    def __init__(self, graph, folder, state_folder):
        self.graph, self.frames = graph, cycle(lying())
        broker = Mosquitto(folder)
        graph.callback(broker.stop)
        self.watcher = broker.start().watcher()
        state = {'state_folder': str(state_folder)}
        self._parameters = {
            'descriptor_node': state,
            'classifier_node': state | {'on_floor_after': AFTER},
            'mqtt_node': state
            | {'broker': '127.0.0.1', 'port': broker.port, 'device_name': 'Room'},
        }
        self.nodes = {name: graph.start(name, **given) for name, given in self._parameters.items()}
        self.lists = graph.listen(IncidentArray, 'incidents', LATCHED)
        self._images = graph.node.create_publisher(Image, 'depth/image', 10)
        self._infos = graph.node.create_publisher(CameraInfo, 'depth/camera_info', 10)
        graph.node.create_timer(0.1, self._send)

    def restart(self, name):
        self.nodes[name].stop(signal.SIGKILL)
        self.nodes[name] = self.graph.start(name, **self._parameters[name])

    def incident(self, older_than=0):
        def found():
            open_now = self.lists[-1].incidents if self.lists else []
            return next((x for x in open_now if x.in_sight and x.seconds > older_than), None)

        self.lists.clear()
        return self.graph.until(found, 'an incident', 40)

    def expect(self, key, value):
        self.graph.until(lambda: self.watcher.latest.get(key) == value, f'{key} {value}', 40)

    def _send(self):
        for frame in restamped([next(self.frames)], [time_ns() / 1e9]):
            image, info = drivers.plain(frame)
            self._infos.publish(info)
            self._images.publish(image)


@pytest.fixture
def home(graph, tmp_path):
    return Home(graph, tmp_path, tmp_path / 'state')


def test_killing_each_node_in_turn_or_setting_a_parameter_keeps_the_incident(home, tmp_path):
    first, start = home.incident(2.5), monotonic()
    for name in ('descriptor_node', 'classifier_node'):
        home.restart(name)
        home.graph.diagnostics(name)
        home.graph.until(lambda: home.incident().id == first.id, 'the same incident')
    for name, parameter in ('descriptor_node', 'queue_size'), ('classifier_node', 'steadying'):
        assert home.graph.set_parameter(name, parameter, 2).successful
    home.restart('mqtt_node')
    home.expect('alarm', 'ON')
    last = home.incident(AFTER)
    assert (last.id, last.raised) == (first.id, ['on_floor'])
    assert last.seconds - first.seconds > (monotonic() - start) / 2  # restarts count as time
    assert {file.stat().st_mode & 0o077 for file in (tmp_path / 'state').glob('*.npz')} == {0}


def test_a_frozen_or_dead_driver_changes_the_status_and_an_unusable_disk_only_warns(
    graph, tmp_path
):
    (tmp_path / 'file').touch()
    home = Home(graph, tmp_path, tmp_path / 'file')
    home.expect('status', 'watching')
    graph.diagnostics('classifier_node', 'cannot write')
    home.frames = cycle(lying()[:1])
    home.expect('status', 'frozen')
    assert 'restart its driver' in home.watcher.latest['status/advice']
    assert graph.diagnostics('classifier_node')['fall_detection'] == 'frozen'
    home.expect('alarm', 'ON')
    home.nodes['descriptor_node'].stop(signal.SIGKILL)
    graph.until(lambda: home.lists[-1].fall_detection.status == 'no_data')
    assert [incident.in_sight for incident in home.lists[-1].incidents] == [False]
    home.expect('status', 'no_data')
