import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from threading import Event, Thread

import pytest
from support import scenes
from support.mqtt import until
from support.watch import PATIENCE, WatchProcess, ask

from posture_descriptor.cli.main import main, parser_for
from posture_descriptor.cli.watch import Watch
from posture_descriptor.recordings.npz import save_npz
from posture_descriptor.recordings.realsense_camera import RealSenseCamera

UNITS = sorted((Path(__file__).parents[2] / 'systemd').iterdir())


def test_a_played_fall_rings_and_leaves_the_default_state_alone(broker, tmp_path):
    save_npz(tmp_path / 'fall.npz', scenes.falling())
    watcher, to_broker = broker.watcher(), ('--broker', '127.0.0.1', '--port', broker.port)
    with (
        socket.create_server(('127.0.0.1', 0)) as taken,
        WatchProcess(
            tmp_path, tmp_path / 'fall.npz', *to_broker, '--page-port', taken.getsockname()[1]
        ) as watch,
    ):
        assert watch.process.wait(PATIENCE) == 0
    watcher.expect({'alarm': 'ON', 'posture': 'lying', 'availability/node': 'offline'})
    assert 'there is no set-up page' in watch.log
    assert not (tmp_path / '.local').exists()


def test_a_full_disk_stops_no_alarm(broker, tmp_path):
    save_npz(tmp_path / 'fall.npz', scenes.falling())
    watcher = broker.watcher()
    command = ['sh', '-c', 'ulimit -f 0 && exec "$@"', '-', sys.executable, '-B']
    command += ['-m', 'posture_descriptor.cli', 'watch', tmp_path / 'fall.npz', '--page-port', '0']
    command += ['--broker', '127.0.0.1', '--port', str(broker.port), '--state-folder', tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, 'cannot save alarms' in result.stderr) == (0, True), result.stderr
    watcher.expect({'alarm': 'ON'})


def test_the_demo_needs_no_broker_and_tries_none(tmp_path):
    with WatchProcess(tmp_path, '--demo') as watch:
        assert until(lambda: ask(watch.port, 'state')['people'], PATIENCE)
        state = ask(watch.port, 'state')
    assert (state['name'], state['connected'], state['broker_problem']) == ('Demo', False, '')
    assert [path.name for path in tmp_path.iterdir()] == ['watch.log']


def test_what_cannot_be_watched_is_one_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, 'pyrealsense2', None)
    (tmp_path / 'robot.yaml').write_text('/**:\n  ros__parameters:\n    fixed_frame: odom\n')
    for arguments, cause in (
        ([], 'pyrealsense2'),
        ([tmp_path / 'none.npz'], 'no recording'),
        (['--demo', '--config', tmp_path / 'none.yaml'], 'none.yaml'),
        (['--demo', '--config', tmp_path / 'robot.yaml'], 'needs ROS'),
    ):
        assert main(['watch', '--state-folder', str(tmp_path), *map(str, arguments)]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


def test_a_realsense_is_awaited_carries_a_fall_and_is_opened_again(broker, tmp_path, monkeypatch):
    pytest.importorskip('pyrealsense2', exc_type=ImportError)
    from tools.software_camera import record

    monkeypatch.setattr('posture_descriptor.recordings.realsense_camera.RETRY_AFTER', 0.2)
    monkeypatch.setattr('posture_descriptor.recordings.realsense_camera.STOPPED_AFTER', 1)
    words = ['watch', '--no-page', '--broker', '127.0.0.1', '--port', str(broker.port)]
    words += ['--state-folder', str(tmp_path)]
    watcher, file, ended = broker.watcher(), str(tmp_path / 'camera.db3'), Event()
    record(file, scenes.falling(), unit=0.00025)

    def says(status, advice=''):
        def is_said():
            return (
                watcher.latest.get('status') == status and advice in watcher.latest['status/advice']
            )

        return until(lambda: 'status/advice' in watcher.latest and is_said(), PATIENCE)

    with ExitStack() as stack:
        watch = Watch(parser_for(words).parse_args(words), tmp_path / 'home.yaml', stack)
        camera = RealSenseCamera(watch.no_frames, serial='123')
        wanted = takewhile(lambda _: not ended.is_set(), camera)
        (thread := Thread(target=watch.run, args=[wanted], daemon=True)).start()
        assert says('no_data', 'no RealSense is plugged in')
        plugged = [camera.context.load_device(file)]  # the SDK lists only what is held
        assert says('watching')
        assert until(lambda: watcher.latest['alarm'] == 'ON', PATIENCE)
        assert says('no_data', 'has stopped sending')  # at the end of the file
        assert says('watching')
        camera.context.unload_device(file)
        assert says('no_data', 'no RealSense is plugged in')
        watcher.expect({'occupancy': 'None', 'alarm': 'ON'})
        plugged.append(camera.context.load_device(file))
        assert says('watching')
        ended.set()
        thread.join(PATIENCE)
    assert {'watch.room.room.npz', 'watch.room.incidents.npz'} <= {
        p.name for p in tmp_path.iterdir()
    }


@pytest.mark.parametrize('unit', UNITS, ids=lambda path: path.name)
def test_systemd_accepts_the_unit(unit, tmp_path):
    analyze = shutil.which('systemd-analyze') or pytest.skip('needs systemd-analyze')
    command = tmp_path / 'posture_descriptor' / '.venv' / 'bin' / 'posture-descriptor'
    command.parent.mkdir(parents=True)
    command.touch(0o755)
    home = dict.fromkeys(['HOME', 'XDG_RUNTIME_DIR'], str(tmp_path))
    result = subprocess.run([analyze, '--user', 'verify', unit], env=home, capture_output=True)
    assert (result.returncode, unit.name.encode() in result.stderr) == (0, False), result.stderr
    if words := shlex.split(
        unit.read_text().partition('/posture-descriptor ')[2].partition('\n')[0]
    ):
        assert parser_for(words).parse_args(words).command == 'watch'
