"""Turns a point cloud back into the depth image that it came from."""

from math import ceil
from typing import Any

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera
from posture_descriptor.depth.camera import MAX_SIDE
from posture_descriptor.depth.frame import FARTHEST, NEAREST
from posture_descriptor.errors import InputError

FLOATS = {7: 'f4', 8: 'f8'}  # by PointField's datatype
SAMPLE = 4000  # points that the camera is judged by
MOST_DRAWN = 100_000
USUAL_REACH, WIDEST_REACH = (0.7, 0.525), 2.0  # x / z and y / z at the edge of the view
FINEST = 230.0  # focal length; the pipeline would thin out a finer image
PATCH = 0.04  # of x / z and y / z: the squares in which density is judged
BLANK = Camera(32, 24, 23.0, 23.0, 15.5, 11.5)


def points_of(message: Any) -> tuple[Array, Array, Array]:
    """x, y and z of a PointCloud2 as rows x columns: views of the message's own bytes. Bags are
    read without ROS, so without sensor_msgs_py, which also knows nothing of padded rows."""
    width, height, step = message.width, message.height, message.point_step
    if width * height > MAX_SIDE**2:
        raise InputError(f'the cloud has {width * height} points; the limit is {MAX_SIDE**2}')
    fields = {f.name: f for f in message.fields if f.count == 1 and f.datatype in FLOATS}
    if not set('xyz') <= set(fields):
        raise InputError('the cloud needs the floating-point fields x, y and z')
    order, strides = '<>'[bool(message.is_bigendian)], (max(message.row_step, width * step), step)
    try:
        x, y, z = (
            np.ndarray((height, width), order + FLOATS[f.datatype], message.data, f.offset, strides)
            for f in map(fields.__getitem__, 'xyz')
        )
    except (ValueError, TypeError) as error:
        raise InputError(
            f'{len(message.data)} bytes do not hold {width}x{height} points of {step}'
        ) from error
    return x, y, z


class Projector:
    """Keeps its camera while the clouds fit it, so that the room stays put in the image."""

    def __init__(self) -> None:
        self._camera = BLANK

    def image_of(self, points: tuple[Array, Array, Array]) -> tuple[Array, Camera]:
        """From x, y and z as rows x columns in the camera's own frame. An unorganised cloud has
        one row. Positions come out in optical axes, also if the cloud has x forward."""
        shape = points[0].shape
        # An odd stride does not fall in step with the rows.
        index = np.arange(0, points[0].size, points[0].size // SAMPLE | 1)
        sample = np.array([axis.reshape(-1)[index] for axis in points], float)
        with np.errstate(all='ignore'):
            usable = _in_range(np.abs(sample).max(0, initial=0))
            index, sample = index[usable], sample[:, usable]
            if len(index) < 3:
                return np.zeros((self._camera.height, self._camera.width), np.float32), self._camera
            if not _is_optical(sample):
                sample = np.array([-sample[1], -sample[2], sample[0]])
                points = -points[1], -points[2], points[0]
            slopes = sample[:2] / np.maximum(sample[2], 1e-3)
            if shape[0] > 1 and self._fit_grid(slopes, np.array(divmod(index, shape[1])), shape):
                return points[2], self._camera
            self._fit_spread(slopes, points[0].size * usable.mean())
            return _drawn(points, self._camera), self._camera

    def _fit_grid(self, slopes: Array, pixels: Array, shape: tuple[int, ...]) -> bool:
        """Whether the cloud is laid out as a pinhole camera's image."""
        (x, y), (v, u) = slopes, pixels

        def fits(fx: float, fy: float, cx: float, cy: float) -> bool:
            misses = np.hypot(x * fx + cx - u, y * fy + cy - v)
            return fx > 0 and fy > 0 and bool(misses.max() < 1)

        old = self._camera
        if (old.height, old.width) == shape and fits(old.fx, old.fy, old.cx, old.cy):
            return True
        (fx, cx), (fy, cy) = _line(x, u), _line(y, v)
        if not fits(fx, fy, cx, cy):
            return False
        self._camera = Camera(shape[1], shape[0], fx, fy, cx, cy)
        return True

    def _fit_spread(self, slopes: Array, count: float) -> None:
        """A camera that sees all the points, with pixels coarse enough to leave no holes."""
        patches = np.floor(slopes.clip(-WIDEST_REACH, WIDEST_REACH) / PATCH)
        area = len(np.unique(patches[0] * 1000 + patches[1])) * PATCH**2
        focal = max(20.0, min(FINEST, 0.75 * (min(count, MOST_DRAWN) / area) ** 0.5))
        reach = np.minimum(np.abs(slopes).max(1), WIDEST_REACH)
        old = self._camera
        sees_all = (reach * old.fx <= (0.51 * old.width, 0.51 * old.height)).all()
        if old is BLANK or not sees_all or not 0.6 * focal < old.fx < 1.25 * focal:
            width, height = (2 * ceil(side * focal) for side in np.maximum(reach, USUAL_REACH))
            self._camera = Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def _in_range(distances: Array) -> Array:
    return (distances > NEAREST) & (distances < FARTHEST)


def _is_optical(sample: Array) -> bool:
    """Frame names prove nothing, and simulators send x forward. But a camera looks one way."""
    x, y, z = sample
    along_z, along_x = (z > 0.2 * np.hypot(x, y)).mean(), (x > 0.2 * np.hypot(y, z)).mean()
    if max(along_z, along_x) < 0.98:
        raise InputError("the points lie all round the origin: send them in the camera's own frame")
    return bool(along_z >= 0.98 and (along_x < 0.98 or z.mean() >= x.mean()))


def _line(x: Array, y: Array) -> tuple[float, float]:
    slope = float((x - x.mean()) @ (y - y.mean()) / (len(x) * x.var()))
    return slope, float(y.mean() - slope * x.mean())


def _drawn(points: tuple[Array, Array, Array], camera: Camera) -> Array:
    step = ceil(points[0].size / MOST_DRAWN) | 1
    x, y, z = (axis.reshape(-1)[::step] for axis in points)
    u, v = x / z * camera.fx + (camera.cx + 0.5), y / z * camera.fy + (camera.cy + 0.5)
    seen = _in_range(z) & (u >= 0) & (u < camera.width) & (v >= 0) & (v < camera.height)
    depth = np.zeros((camera.height, camera.width), np.float32)
    # From the camera's own place no point hides another, so any in a pixel will do.
    depth[v[seen].astype(np.intp), u[seen].astype(np.intp)] = z[seen]
    return depth
