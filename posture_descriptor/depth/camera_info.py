"""Cameras from sensor_msgs/CameraInfo and from its YAML form."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from posture_descriptor.depth.camera import Camera
from posture_descriptor.errors import InputError

TRANSPORTS = ('compressedDepth', 'compressed', 'zstd')
FISHEYES = ('equidistant', 'fisheye')


def raw_topic(topic: str) -> str:
    """The image topic without a transport's suffix."""
    base, _, last = topic.rpartition('/')
    return base if last in TRANSPORTS else topic


def info_topic(image_topic: str) -> str:
    base, slash, _ = raw_topic(image_topic).rpartition('/')
    return f'{base}{slash}camera_info'


def is_rectified(image_topic: str) -> bool:
    """Nothing in the messages tells; by convention the topic's name does."""
    return raw_topic(image_topic).rpartition('/')[2].startswith('image_rect')


def camera_from_info(info: Any, rectified: bool = False) -> Camera:
    """The camera of the image as sent: after its region of interest and binning."""
    k, d, p = (list(map(float, getattr(info, x if hasattr(info, x) else x.upper()))) for x in 'kdp')
    if rectified and p[0] > 0:
        k, d = p[0:3] + p[4:7] + p[8:11], []
    roi, across, down = info.roi, max(info.binning_x, 1), max(info.binning_y, 1)
    return Camera(
        (roi.width or info.width) // across,
        (roi.height or info.height) // down,
        k[0] / across,
        k[4] / down,
        (k[2] - roi.x_offset) / across,
        (k[5] - roi.y_offset) / down,
        tuple(d) if any(d) else (),
        # Orbbec sends eight rational terms under any name.
        info.distortion_model in FISHEYES and len(d) == 4,
    )


def camera_from_yaml(path: Path) -> Camera:
    """From a file as ROS's camera calibration saves it."""
    try:
        content = yaml.safe_load(path.read_bytes())
        size = int(content['image_width']), int(content['image_height'])
        camera = Camera.from_matrix(content['camera_matrix']['data'], *size)
        terms = tuple(map(float, content.get('distortion_coefficients', {}).get('data', ())))
        fisheye = content.get('distortion_model') in FISHEYES and len(terms) == 4
        return replace(camera, distortion=terms if any(terms) else (), fisheye=fisheye)
    except KeyError as error:
        raise InputError(f'{path} is no camera calibration: it lacks {error}') from error
    except (OSError, yaml.YAMLError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f'cannot read a camera from {path}: {" ".join(str(error).split())}'
        ) from error
