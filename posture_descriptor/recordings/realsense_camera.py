"""A RealSense on USB, through its maker's SDK."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from posture_descriptor.depth import Camera, Frame
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.pacing import doze

WIDTH, HEIGHT, FPS = 640, 480, 30
RETRY_AFTER, STOPPED_AFTER = 1.0, 5.0  # seconds
QUEUED = 12  # frames; the SDK lends out no more than 16
MISSING = 'no RealSense is plugged in: check its cable, and that this user may open it'
STOPPED = 'the RealSense has stopped sending depth: check its cable, and use a USB 3 port'


class RealSenseCamera:
    """Its frames never end. While there are none, `on_trouble` is told why, every second."""

    def __init__(self, on_trouble: Callable[[str], object], serial: str = '') -> None:
        try:
            import pyrealsense2
        except ImportError as error:
            raise InputError(
                f"a USB camera needs pyrealsense2 ({error}): pip install '.[realsense]' in the "
                'clone, and apt install libusb-1.0-0. Or try watch --demo'
            ) from error
        self._sdk, self._on_trouble, self._serial = pyrealsense2, on_trouble, serial
        self.context = pyrealsense2.context()

    def __iter__(self) -> Iterator[Frame]:
        while True:
            try:
                sensor = next(self._sensors(), None)
                if sensor:
                    yield from self._stream(sensor)
                self._on_trouble(STOPPED if sensor else MISSING)
            except (RuntimeError, InputError) as error:
                self._on_trouble(
                    f'cannot use the RealSense ({error}): is another program using it?'
                )
            time.sleep(RETRY_AFTER)

    def _sensors(self) -> Iterator[Any]:
        serial_number = self._sdk.camera_info.serial_number
        for device in self.context.query_devices():
            if not self._serial or device.get_info(serial_number) == self._serial:
                yield from (sensor for sensor in device.query_sensors() if self._modes(sensor))

    def _modes(self, sensor: Any) -> list[Any]:
        depth = self._sdk.stream.depth, self._sdk.format.z16
        profiles = sensor.get_stream_profiles()
        return [
            p.as_video_stream_profile() for p in profiles if (p.stream_type(), p.format()) == depth
        ]

    def _stream(self, sensor: Any) -> Iterator[Frame]:
        # On USB 2 a camera offers fewer modes. A rate that shows a fall comes before the size.
        mode = min(
            self._modes(sensor),
            key=lambda m: (
                m.fps() < 10,
                abs(m.width() - WIDTH) + abs(m.height() - HEIGHT),
                abs(m.fps() - FPS),
            ),
        )
        lens, queue = mode.get_intrinsics(), self._sdk.frame_queue(QUEUED)
        camera = Camera(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy)
        unit = float(f'{sensor.get_option(self._sdk.option.depth_units):.6g}')
        with ExitStack() as stack:
            sensor.open(mode)
            stack.callback(_quietly, sensor.close)
            sensor.start(queue)
            stack.callback(_quietly, sensor.stop)
            heard = time.monotonic()
            while time.monotonic() - heard < STOPPED_AFTER:
                if not queue.size():
                    doze()
                has_come, image = queue.try_wait_for_frame(round(1000 * RETRY_AFTER))
                if has_come:
                    depth = np.asarray(image.get_data())
                    yield Frame(depth.copy(), camera, round(image.get_timestamp() * 1e6), unit=unit)
                    heard = time.monotonic()
                elif time.monotonic() - heard > 2 * RETRY_AFTER:
                    self._on_trouble(STOPPED)


def _quietly(step: Callable[[], object]) -> None:
    with suppress(RuntimeError):  # as when it has been unplugged
        step()
