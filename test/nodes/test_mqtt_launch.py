import support.ros  # noqa: F401  # isort: skip

import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from support import scenes
from support.watch import EVERYWHERE, ask, port_in

from posture_descriptor.recordings.npz import save_npz

pytest.importorskip('ros2launch', reason='needs ros2 launch')


@pytest.mark.parametrize('distro', ['jazzy', 'humble'])
def test_a_fall_in_the_depth_rings_the_alarm_and_ros_stays_local(graph, broker, tmp_path, distro):
    watcher, log, config = broker.watcher(), tmp_path / 'log', tmp_path / 'home.yaml'
    text = (Path(__file__).parents[2] / 'config' / 'smart_home.yaml').read_text()
    text = text.replace("device_name: ''", "device_name: 'Room'")
    unused = graph.enter_context(socket.socket())  # the argument must override this port
    unused.bind(('127.0.0.1', 0))
    text = text.replace('port: 0', f'port: {unused.getsockname()[1]}')
    config.write_text(text.replace('~/.local/state', str(tmp_path)))
    save_npz(tmp_path / 'fall.npz', scenes.falling())

    command = ['ros2', 'launch', 'posture_descriptor', 'smart_home.launch.xml']
    command += [f'namespace:={graph.namespace}', f'config:={config}']
    command += ['broker:=127.0.0.1', f'port:={broker.port}', 'page_port:=0', '--noninteractive']
    # With OFF the nodes hear nothing, unless the launch file sets the range itself.
    variables = os.environ | {'ROS_AUTOMATIC_DISCOVERY_RANGE': 'OFF', 'ROS_DISTRO': distro}
    with log.open('w') as file, subprocess.Popen(command, stdout=file, env=variables) as launch:
        try:
            graph.start('player_node', recording=tmp_path / 'fall.npz', loop=True)
            graph.until(lambda: watcher.latest.get('alarm') == 'ON', 'the alarm', patience=60)
            page = port_in(log.read_text)
            graph.until(lambda: ask(page, 'state')['view'], 'the picture')
            ask(page, 'zone', {'old_name': None, 'zone': EVERYWHERE})
            graph.until(lambda: watcher.latest.get('zone/floor/occupancy') == 'ON', 'the zone')
            started = dict(
                re.findall(r'(\w+)-\d\]: process started with pid \[(\d+)', log.read_text())
            )
            assert set(started) == {'descriptor_node', 'classifier_node', 'mqtt_node'}
            for pid in started.values() if distro == 'humble' else ():
                assert b'ROS_LOCALHOST_ONLY=1\0' in Path(f'/proc/{pid}/environ').read_bytes()
        finally:
            launch.send_signal(signal.SIGINT)
    assert log.read_text().count('process has finished cleanly') == 3
    watcher.expect({'alarm': 'ON', 'availability/node': 'offline'})


def test_without_a_config_file_the_page_saves_to_the_users_own_copy(graph, broker, tmp_path):
    log = tmp_path / 'log'
    command = ['ros2', 'launch', 'posture_descriptor', 'smart_home.launch.xml']
    command += [f'namespace:={graph.namespace}', 'page_port:=0']
    command += ['broker:=127.0.0.1', f'port:={broker.port}', '--noninteractive']
    variables = os.environ | {'HOME': str(tmp_path)}
    with log.open('w') as file, subprocess.Popen(command, stdout=file, env=variables) as launch:
        try:
            ask(
                port_in(log.read_text), 'keeping', {'clips': False, 'history': True, 'keep_days': 9}
            )
        finally:
            launch.send_signal(signal.SIGINT)
    (copy,) = tmp_path.glob('.local/state/posture_descriptor/test_*.home.yaml')
    assert '# Keep a depth clip of each alarm.\n    clips: false' in copy.read_text()
