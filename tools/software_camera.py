"""A camera made of the RealSense SDK's own software device."""

import time

import numpy as np
import pyrealsense2 as rs


class SoftwareCamera:
    def __init__(self, camera, unit=0.001):
        self._unit, self._number = unit, 0
        self.device = rs.software_device()
        self.device.register_info(rs.camera_info.serial_number, '123')
        self._sensor = self.device.add_sensor('Depth')
        self._sensor.add_read_only_option(rs.option.depth_units, unit)
        lens, stream = rs.intrinsics(), rs.video_stream()
        lens.width, lens.height, lens.fx, lens.fy = (
            camera.width,
            camera.height,
            camera.fx,
            camera.fy,
        )
        lens.ppx, lens.ppy = camera.cx, camera.cy
        stream.type, stream.fmt, stream.intrinsics = rs.stream.depth, rs.format.z16, lens
        stream.width, stream.height, stream.fps, stream.bpp = camera.width, camera.height, 30, 2
        self._profile = self._sensor.add_video_stream(stream).as_video_stream_profile()

    def send(self, depth, seconds=None):
        """Millimetres. Like a camera's, a frame that nobody waits for is lost."""
        image, self._number = rs.software_video_frame(), self._number + 1
        steps = depth if self._unit == 0.001 else (depth * 0.001 / self._unit).astype(np.uint16)
        image.pixels, image.stride, image.bpp = steps, steps.strides[0], 2
        image.timestamp = 1000 * (time.time() if seconds is None else seconds)
        image.frame_number, image.profile = self._number, self._profile
        self._sensor.on_video_frame(image)


def record(path, frames, unit):
    """With the SDK's recorder. It plays back at the pace at which it was recorded."""
    camera = SoftwareCamera(frames[0].camera, unit)
    recorder = rs.recorder(str(path), camera.device)
    (sensor,) = recorder.query_sensors()
    sensor.open(sensor.get_stream_profiles()[0])
    sensor.start(rs.frame_queue(1))
    for frame in frames:
        camera.send(frame.depth, frame.stamp_ns / 1e9)
        time.sleep(0.07)
    sensor.stop()
    sensor.close()
