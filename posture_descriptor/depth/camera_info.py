"""Cameras from sensor_msgs/CameraInfo and from its YAML form."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from posture_descriptor.depth.camera import Camera
from posture_descriptor.errors import InputError
from posture_descriptor.storage.yaml_files import read_yaml

TRANSPORTS = ('compressedDepth', 'compressed', 'zstd')
FISHEYES = ('equidistant', 'fisheye')
ROI = ('x_offset', 'y_offset', 'width', 'height')
MOST_NUMBERS = 64


def raw_topic(topic: str) -> str:
    """The image topic without a transport's suffix."""
    base, _, last = topic.rpartition('/')
    return base if last in TRANSPORTS else topic


def info_topic(image_topic: str) -> str:
    base, slash, _ = raw_topic(image_topic).rpartition('/')
    return f'{base}{slash}camera_info'


def is_rectified(image_topic: str, intrinsics: str = 'auto') -> bool:
    """Nothing in the messages tells; by convention the topic's name does, unless the user has."""
    if intrinsics != 'auto':
        return intrinsics == 'rectified'
    return raw_topic(image_topic).rpartition('/')[2].startswith('image_rect')


def camera_from_info(info: Any, rectified: bool = False) -> Camera:
    """The camera of the image as sent: after its region of interest and binning."""
    k, d, p = (list(map(float, getattr(info, x if hasattr(info, x) else x.upper()))) for x in 'kdp')
    if p and p[0] > 0 and (rectified or not k[0]):  # some drivers fill only P
        k, d = p[0:3] + p[4:7] + p[8:11], []
    # Orbbec sends eight rational terms under any name, and RealSense pads a fisheye's four.
    fisheye = info.distortion_model in FISHEYES and len(d) in (4, 5) and not any(d[4:])
    roi, across, down = info.roi, max(info.binning_x, 1), max(info.binning_y, 1)
    return Camera(
        (roi.width or info.width) // across,
        (roi.height or info.height) // down,
        k[0] / across,
        k[4] / down,
        (k[2] - roi.x_offset) / across,
        (k[5] - roi.y_offset) / down,
        tuple(d[:4] if fisheye else d) if any(d) else (),
        fisheye,
        cropped=bool(roi.width and (roi.width, roi.height) != (info.width, info.height)),
    )


def camera_from_yaml(path: Path, rectified: bool = False) -> Camera:
    """From a file as ROS's camera calibration saves it, or as `ros2 topic echo` prints it."""
    content = read_yaml(path)
    if not isinstance(content, dict):
        raise InputError(f'{path} is no camera calibration: it has no camera_matrix')
    values = {str(name).strip().lower(): value for name, value in content.items()}
    try:
        roi = values.get('roi') or {}
        info = SimpleNamespace(
            k=_numbers(values, 'camera_matrix', 'k', count=9, is_needed=True),
            p=_numbers(values, 'projection_matrix', 'p', count=12),
            d=_numbers(values, 'distortion_coefficients', 'd'),
            distortion_model=str(values.get('distortion_model', '')).strip().lower(),
            width=_whole(values, 'image_width', 'width', is_needed=True),
            height=_whole(values, 'image_height', 'height', is_needed=True),
            binning_x=_whole(values, 'binning_x'),
            binning_y=_whole(values, 'binning_y'),
            roi=SimpleNamespace(**{name: _whole(roi, name) for name in ROI}),
        )
        if any(info.k) and [info.k[i] for i in (3, 6, 7, 8)] != [0, 0, 0, 1]:
            raise InputError(f'camera_matrix must be [fx, 0, cx, 0, fy, cy, 0, 0, 1], not {info.k}')
        return camera_from_info(info, rectified)
    except (InputError, TypeError) as error:
        raise InputError(f'cannot read a camera from {path}: {error}') from error


def _numbers(
    values: dict[str, Any], *names: str, count: int = 0, is_needed: bool = False
) -> list[float]:
    """Under any of the names: a number, a list, a list of rows, or one of those under `data`."""
    value = next((values[name] for name in names if name in values), None)
    if value is None:
        if is_needed:
            raise InputError(f'it lacks {names[0]}')
        return []
    if isinstance(value, dict):
        value = {str(name).lower(): item for name, item in value.items()}.get('data')
    rows = value[:MOST_NUMBERS] if isinstance(value, list) else [value]
    items: list[Any] = [
        x for row in rows for x in (row[:MOST_NUMBERS] if isinstance(row, list) else [row])
    ]
    try:
        numbers = list(map(float, items))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f'{names[0]} must hold numbers: {error}') from error
    if count and len(numbers) != count:
        raise InputError(f'{names[0]} has {len(numbers)} numbers, not {count}')
    return numbers


def _whole(values: dict[str, Any], *names: str, is_needed: bool = False) -> int:
    (number,) = _numbers(values, *names, count=1, is_needed=is_needed) or [0.0]
    if number < 0 or not number.is_integer():
        raise InputError(f'{names[0]} must be a whole number, not {number:g}')
    return int(number)
