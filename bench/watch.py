"""What `watch` costs, for bench.speed.

It needs Mosquitto and pyrealsense2. The frames come through the SDK's software device at the pace
of a camera, to a process that loads nothing but what the command does.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from types import SimpleNamespace

from posture_descriptor.cli.main import parser_for

SIZE, FPS = (640, 480), 30
WARM_UP, SECONDS = 5, 30


def measured(folder: Path, port: str) -> None:
    """Prints ms a frame, without and with the making of the frames, and the peak in MB."""
    import numpy as np

    from posture_descriptor import Camera
    from posture_descriptor.cli.watch import Watch
    from posture_descriptor.recordings.realsense_camera import RealSenseCamera
    from posture_descriptor.results import Event
    from tools.software_camera import SoftwareCamera

    words = ['watch', '--broker', '127.0.0.1', '--port', port, '--page-port', '0']
    options = parser_for(words).parse_args([*words, '--state-folder', str(folder)])
    watch = Watch(options, folder / 'home.yaml', ExitStack())
    device = SoftwareCamera(Camera.from_matrix(np.load(folder / 'k.npy'), *SIZE))
    camera, taken = RealSenseCamera(watch.no_frames), []
    camera.context = SimpleNamespace(query_devices=lambda: [device.device])
    counted = (taken.append(None) or frame for frame in camera)
    Thread(target=watch.run, args=[counted], daemon=True).start()
    depth = np.empty(SIZE[::-1], np.uint16)

    def send(seconds: int) -> np.ndarray:
        start = time.monotonic()
        for index in range(seconds * FPS):
            time.sleep(max(start + index / FPS - time.monotonic(), 0))
            if not file.readinto(depth):
                file.seek(0)
                file.readinto(depth)
            device.send(depth)
        return np.array([time.process_time(), time.thread_time(), len(taken)])

    with (folder / 'frames').open('rb') as file:
        before = send(WARM_UP)
        whole, making, frames = send(SECONDS) - before
        assert watch.bridge.connected and watch.journal.shot.report.postures
        watch.bridge.event(Event('fall', 0, '', '', 1.0, (0, 0, 0)))
        send(15)
    assert watch.journal.clips.listed()
    peak = int(Path('/proc/self/status').read_text().partition('VmHWM:')[2].split()[0]) * 1024e-6
    print(1000 * (whole - making) / frames, 1000 * whole / frames, peak, frames, flush=True)
    os._exit(0)


def figures(reference: float) -> Iterator[str]:
    import numpy as np

    from bench.scenes import CLIP_SECONDS, busy_room

    with socket.create_server(('127.0.0.1', 0)) as probe:
        port = str(probe.getsockname()[1])
    with TemporaryDirectory() as folder, ExitStack() as stack:
        stack.callback(subprocess.Popen(['mosquitto', '-p', port], stderr=subprocess.DEVNULL).kill)
        frames = list(busy_room(*SIZE, 1, 2 * CLIP_SECONDS))[:-2]  # there and back, once
        np.stack([frame.depth for frame in frames]).tofile(Path(folder, 'frames'))
        np.save(Path(folder, 'k.npy'), frames[0].camera.matrix)
        said = subprocess.check_output([sys.executable, '-m', 'bench.watch', folder, port])
    own, whole, peak, count = map(float, said.split())
    yield f'{own:.2f} ms a frame, {own / reference:.3f} of MediaPipe; {peak:.0f} MB at the peak'
    yield f'with the software device: {whole:.2f} ms; {count:.0f} of {SECONDS * FPS} frames taken'


if __name__ == '__main__':
    measured(Path(sys.argv[1]), sys.argv[2])
