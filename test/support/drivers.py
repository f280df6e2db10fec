"""One frame, sent in the manner of each camera driver. Import support.ros first."""

import struct
from dataclasses import replace

import cv2
import numpy as np

from posture_descriptor import Frame
from posture_descriptor.depth.camera import rays
from posture_descriptor.nodes.conversion import WRITER, image_message, info_message, make

EIGHT_TERMS = (0.52, -0.06, 1e-4, -1e-4, -0.003, 0.86, 0.05, -0.02)  # as of a wide ToF lens


def header(frame):
    return WRITER.header(frame.stamp_ns, frame.frame_id)


def plain(frame, pixels=None, encoding='16UC1'):
    """Each manner gives the depth message and the camera_info, or None for that."""
    image = image_message(header(frame), frame.depth if pixels is None else pixels, encoding)
    return image, info_message(header(frame), frame.camera)


def with_invalid(frame, values, unit=1):
    pixels = frame.depth * np.array(unit, values.dtype)
    return np.where(frame.depth > 0, pixels, np.resize(values, pixels.shape)).astype(values.dtype)


def in_metres(frame, *invalid):
    return plain(frame, with_invalid(frame, np.float32(invalid), 0.001), '32FC1')


def through_lens(frame, terms=EIGHT_TERMS):
    camera = replace(frame.camera, distortion=terms)
    x, y, _ = rays(camera, 1)
    u, v = np.float32([x * camera.fx + camera.cx, y * camera.fy + camera.cy])
    return replace(frame, depth=cv2.remap(frame.depth, u, v, cv2.INTER_NEAREST), camera=camera)


def enlarged(frame, times):
    depth = frame.depth.repeat(times, 0).repeat(times, 1)
    return replace(frame, depth=depth, camera=frame.camera.resized(*depth.shape[::-1]))


def orbbec(frame):
    image, info = plain(through_lens(frame))
    info.distortion_model = 'plumb_bob'
    return image, info


def isaac_sim(frame):
    image, info = in_metres(through_lens(frame, EIGHT_TERMS + (0.0,) * 4), np.inf, 0)
    info.header.stamp.sec = 3
    image.header.stamp.sec += 1_000_000
    return image, info


def padded_big_endian(frame):
    image, info = plain(
        frame, np.pad(frame.depth, [(0, 0), (0, 3)], constant_values=999).astype('>u2')
    )
    image.width = frame.camera.width
    return image, info


def crop_decimate(frame):
    """K is that of an image twice the size, which was cropped and then binned."""
    image, info = plain(enlarged(frame, 2), frame.depth[10:, 40:-20])
    info.binning_x = info.binning_y = 2
    roi = info.roi
    roi.x_offset, roi.y_offset, roi.width, roi.height = 80, 20, 2 * image.width, 2 * image.height
    return image, info


def compressed(frame, format, codes=None, a=float('nan'), b=1e30):
    """A and B are junk for 16 bits, as the real plugin leaves them."""
    codes = frame.depth if codes is None else codes
    payload = rvl(codes) if format.endswith('rvl') else cv2.imencode('.png', codes)[1].tobytes()
    data = np.frombuffer(struct.pack('<iff', 0, a, b) + payload, np.uint8)
    image = make('sensor_msgs/msg/CompressedImage', header=header(frame), format=format, data=data)
    return image, plain(frame)[1]


def compressed_metres(frame, format):
    codes = np.where(frame.depth > 0, 10100 / np.maximum(frame.depth / 1000, 0.2) - 1009, 0)
    return compressed(frame, format, codes.clip(0).astype(np.uint16), 10100, -1009)


def rvl(image):
    pixels, nibbles, last, start = image.ravel().tolist(), [], 0, 0
    edges = np.flatnonzero(np.diff(np.r_[False, image.ravel() > 0, False])).tolist()
    for first, end in [*zip(edges[::2], edges[1::2], strict=True), (len(pixels),) * 2]:
        numbers = [first - start, end - first] if end > start else []
        for value in pixels[first:end]:
            numbers.append(2 * (value - last) if value >= last else 2 * (last - value) - 1)
            last = value
        for number in numbers:
            while number > 7:
                nibbles.append(8 | number & 7)
                number >>= 3
            nibbles.append(number)
        start = end
    words = np.array(nibbles + [0] * (-len(nibbles) % 8)).reshape(-1, 8) @ 16 ** np.arange(
        7, -1, -1
    )
    return struct.pack('<II', *image.shape[::-1]) + words.astype('<u4').tobytes()


def points(frame: Frame):
    """Rows x columns x 3, NaN where there is no depth."""
    depth = np.where(frame.depth > 0, frame.metres(), np.nan)
    return (rays(frame.camera, 1) * depth).transpose(1, 2, 0)


def cloud(frame, xyz):
    """With a fourth number in each point, as drivers send it."""
    data = np.pad(xyz, [(0, 0), (0, 0), (0, 1)]).astype('<f4', order='C')
    fields = [
        make('sensor_msgs/msg/PointField', name=name, offset=4 * index, datatype=7, count=1)
        for index, name in enumerate(('x', 'y', 'z', 'rgb'))
    ]
    height, width, _ = data.shape
    layout = {'height': height, 'width': width, 'point_step': 16, 'row_step': 16 * width}
    message = make(
        'sensor_msgs/msg/PointCloud2',
        header=header(frame),
        fields=fields,
        data=data.view(np.uint8),
        **layout,
    )
    return message, None


def transform(parent, child, pose, stamp_ns=0):
    x, y, z = pose.position.tolist()
    moved = make(
        'geometry_msgs/msg/Transform',
        translation=make('geometry_msgs/msg/Vector3', x=x, y=y, z=z),
        rotation=WRITER.pose(pose).orientation,
    )
    header = WRITER.header(stamp_ns, parent)
    return make(
        'geometry_msgs/msg/TransformStamped', header=header, child_frame_id=child, transform=moved
    )


IMAGES = {
    'realsense, astra, oak': plain,
    'orbbec': orbbec,
    'azure kinect': lambda frame: in_metres(through_lens(frame), 0),
    'zed': lambda frame: in_metres(frame, np.nan, np.inf, -np.inf),
    'zed in openni mode': lambda f: plain(f, with_invalid(f, np.uint16([0, 65535])), 'mono16'),
    'gazebo': lambda frame: in_metres(frame, np.inf),
    'isaac sim': isaac_sim,
    'padded and big-endian': padded_big_endian,
    'crop_decimate': crop_decimate,
    'png, as in humble': lambda frame: compressed(frame, '16UC1; compressedDepth'),
    'png': lambda frame: compressed(frame, 'mono16; compressedDepth png'),
    'rvl': lambda frame: compressed(frame, '16UC1; compressedDepth rvl'),
    'float png, as in humble': lambda frame: compressed_metres(frame, '32FC1; compressedDepth'),
    'float rvl': lambda frame: compressed_metres(frame, '32FC1; compressedDepth rvl'),
}
CLOUDS = {
    'organised': lambda frame: cloud(frame, points(frame)),
    'organised, with a lens': lambda frame: cloud(frame, points(through_lens(frame))),
    'unorganised': lambda frame: cloud(frame, points(frame)[frame.depth > 0][None]),
    'x forward': lambda frame: cloud(frame, points(frame)[..., [2, 0, 1]] * (1, -1, -1)),
}
