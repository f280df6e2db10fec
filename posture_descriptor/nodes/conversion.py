"""Builds rclpy messages."""

from array import array
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera
from posture_descriptor.outputs.messages import MessageWriter


def make(type_name: str, **fields: Any) -> Any:
    # Given anything but an array.array, a message may check a long list item by item.
    for name, value in fields.items():
        if isinstance(value, np.ndarray):
            fields[name] = array(value.dtype.char, value.tobytes())
    return _message_type(type_name)(**fields)


WRITER = MessageWriter(make)


def image_message(header: Any, pixels: Array, encoding: str) -> Any:
    """Of rows x columns, or rows x columns x channels."""
    # Named afterwards: cv_bridge checks an encoding by the type numbers of the OpenCV that it was
    # compiled with, which OpenCV 5 changed.
    message = _bridge().cv2_to_imgmsg(pixels)
    message.header, message.encoding = header, encoding
    return message


def info_message(header: Any, camera: Camera) -> Any:
    model = 'rational_polynomial' if len(camera.distortion) > 5 else 'plumb_bob'
    return make(
        'sensor_msgs/msg/CameraInfo',
        header=header,
        height=camera.height,
        width=camera.width,
        distortion_model='equidistant' if camera.fisheye else model,
        d=list(map(float, camera.distortion)) or [0.0] * 5,
        k=camera.matrix.ravel().tolist(),
        r=np.eye(3).ravel().tolist(),
        p=(camera.matrix @ np.eye(3, 4)).ravel().tolist(),
    )


@cache
def _bridge() -> Any:
    from cv_bridge import CvBridge  # here, so that finding people does not depend on it

    return CvBridge()


def optional_type(type_name: str) -> Any:
    """None if its package is not installed."""
    try:
        return _message_type(type_name)
    except ImportError:
        return None


@cache
def _message_type(type_name: str) -> Any:
    package, _, name = type_name.split('/')
    return getattr(import_module(f'{package}.msg'), name)
