"""Depth as drivers send it, and bags of it, written by the rosbags library."""

import struct
import zlib
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from posture_descriptor import Camera, Frame

DEPTH, INFO = '/camera/depth/image_raw', '/camera/depth/camera_info'
STORAGES = {'mcap': rosbag2.StoragePlugin.MCAP, 'db3': rosbag2.StoragePlugin.SQLITE3}
A, B = 10100.0, -1009.0  # compressedDepth's defaults for 32 bits


def noise(count=12, width=64, height=48):
    """Frames that all differ, do not compress, and are quick to make."""
    camera = Camera(width, height, width * 0.8, width * 0.8, width / 2 - 0.5, height / 2 - 0.5)
    depth = np.random.default_rng(0).integers(500, 9000, (count, height, width), np.uint16)
    depth[:, :5] = 0
    return [Frame(image, camera, 10**9 + index * 10**8) for index, image in enumerate(depth)]


def rvl(pixels):
    """Pixel by pixel, as the format is described."""
    nibbles, previous, values, place = [], 0, pixels.ravel().tolist(), 0

    def number(value):
        while value > 7:
            nibbles.append(value & 7 | 8)
            value >>= 3
        nibbles.append(value)

    while place < len(values):
        for wants_depth in (False, True):
            start = place
            while place < len(values) and bool(values[place]) == wants_depth:
                place += 1
            number(place - start)
        for value in values[start:place]:
            number(2 * (value - previous) if value >= previous else 2 * (previous - value) - 1)
            previous = value
    halves = np.array(nibbles + [0] * (-len(nibbles) % 8), np.uint8)
    words = (halves[::2] << 4 | halves[1::2]).view('>u4').astype('<u4')
    return struct.pack('<II', *pixels.shape[::-1]) + words.tobytes()


def png(pixels):
    # With a level given, OpenCV uses the filters that image_transport's plugin gets.
    return cv2.imencode('.png', pixels, [cv2.IMWRITE_PNG_COMPRESSION, 3])[1].tobytes()


def compressed(millimetres, form):
    """The fields of a CompressedImage. `form` is its format, or 'deflate' for early zstd."""
    if form in ('zstd', 'deflate'):
        height, width = millimetres.shape
        pack = zstandard.compress if form == 'zstd' else zlib.compress
        header = struct.pack('<IIBII', height, width, 0, width * 2, 5) + b'16UC1'
        return SimpleNamespace(format='zstd', data=header + pack(millimetres.tobytes()))
    if 'jpeg' in form:
        data = cv2.imencode('.jpg', (millimetres >> 8).astype(np.uint8))[1].tobytes()
    elif 'png compressed' in form or form == 'png':
        data = png(millimetres)
    else:
        header, codes = struct.pack('<iff', 0, np.nan, -np.inf), millimetres
        if form.startswith('32FC1'):
            codes = np.where(codes > 0, A / (codes.clip(1) / 1000) + B, 0).astype(np.uint16)
            header = struct.pack('<iff', 0, A, B)
        data = header + (rvl if form.endswith('rvl') else png)(codes)
    return SimpleNamespace(format=form, data=data)


def raw(millimetres, encoding='16UC1', big_endian=False, padding=0):
    """The fields of an Image."""
    pixels = millimetres
    if encoding == '32FC1':
        pixels = np.where(pixels > 0, pixels / 1000, np.nan).astype(np.float32)
    pixels = pixels.astype(pixels.dtype.newbyteorder('>' if big_endian else '<'))
    rows = np.pad(pixels.view(np.uint8), ((0, 0), (0, padding)), constant_values=77)
    height, width = millimetres.shape
    layout = {'width': width, 'height': height, 'step': rows.shape[1]}
    return SimpleNamespace(
        encoding=encoding, is_bigendian=int(big_endian), data=rows.tobytes(), **layout
    )


def info(camera, **changes):
    """The fields of a CameraInfo."""
    fields = {
        'width': camera.width,
        'height': camera.height,
        'distortion_model': 'plumb_bob',
        'd': camera.distortion or [0] * 5,
        'k': camera.matrix.ravel(),
        'r': np.eye(3).ravel(),
        'p': np.c_[camera.matrix, np.zeros(3)].ravel(),
        'binning_x': 0,
        'binning_y': 0,
        'roi': SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0),
    }
    return SimpleNamespace(**fields | changes)


def calibration(camera):
    return (
        f'image_width: {camera.width}\nimage_height: {camera.height}\ncamera_name: depth\n'
        f'camera_matrix:\n  rows: 3\n  cols: 3\n  data: {camera.matrix.ravel().tolist()}\n'
        'distortion_model: plumb_bob\n'
        'distortion_coefficients:\n  rows: 1\n  cols: 5\n  data: [0, 0, 0, 0, 0]\n'
    )


def entry(topic, fields, stamp_ns=0, frame_id='depth', spoil=lambda data: data):
    """For `write_bag`. `fields` may also be text or a number. `spoil` alters the bytes."""
    return SimpleNamespace(**locals())


def driven(frames, topic=DEPTH, info_topic=INFO, encode=raw):
    """Each image, and then its camera_info."""
    for frame in frames:
        yield entry(topic, encode(frame.depth), frame.stamp_ns)
        if info_topic:
            yield entry(info_topic, info(frame.camera), frame.stamp_ns)


def write_bag(path, entries, kind='mcap', compression=None):
    """A folder for 'mcap' and 'db3', and a file for 'bag'. Messages are 10 ms apart."""
    is_ros1, connections = kind == 'bag', {}
    store = _store(is_ros1)
    if is_ros1:
        writer = rosbag1.Writer(path)
        if compression:
            writer.set_compression(writer.CompressionFormat[compression.upper()])
    else:
        writer = rosbag2.Writer(path, version=8, storage_plugin=STORAGES[kind])
        if compression:
            mode = rosbag2.CompressionMode[compression.upper()]
            writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    serialize = store.serialize_ros1 if is_ros1 else store.serialize_cdr
    with writer:
        for index, item in enumerate(entries):
            message = _message(item, is_ros1)
            kind = message.__msgtype__
            if item.topic not in connections:
                connections[item.topic] = writer.add_connection(item.topic, kind, typestore=store)
            data = item.spoil(bytes(serialize(message, kind)))
            writer.write(connections[item.topic], 10**18 + index * 10**7, data)
    return path


def file_of(bag):
    """The one file that holds a bag's messages."""
    (file,) = [x for x in bag.iterdir() if x.suffix != '.yaml'] if bag.is_dir() else [bag]
    return file


@cache
def _store(is_ros1):
    return get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)


def _message(item, is_ros1):
    types = _store(is_ros1).types
    if isinstance(item.fields, str | float):
        name = 'String' if isinstance(item.fields, str) else 'Float32'
        return types[f'std_msgs/msg/{name}'](item.fields)
    stamp = types['builtin_interfaces/msg/Time'](*divmod(item.stamp_ns, 10**9))
    header = types['std_msgs/msg/Header'](*[0] * is_ros1, stamp, item.frame_id)
    fields = vars(item.fields).copy()
    if 'data' in fields:
        fields['data'] = np.frombuffer(fields['data'], np.uint8)
        name = 'CompressedImage' if 'format' in fields else 'Image'
        return types[f'sensor_msgs/msg/{name}'](header=header, **fields)
    for name in 'dkrp':
        fields[name.upper() if is_ros1 else name] = np.array(fields.pop(name), float)
    roi = types['sensor_msgs/msg/RegionOfInterest'](**vars(fields.pop('roi')), do_rectify=False)
    return types['sensor_msgs/msg/CameraInfo'](header=header, roi=roi, **fields)
