"""The camera model: which way each pixel looks."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import isfinite

import cv2
import numpy as np
from numpy.typing import ArrayLike

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError

MAX_SIDE = 4096
OPENCV_TERMS = 14
MAX_FOCAL = 1e6  # pixels
MAX_SLOPE = 100  # of a ray from the axis; an identity matrix or a focal length in metres gives more


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise InputError(f'image size {width}x{height} is not between 1 and {MAX_SIDE} a side')


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels. `distortion` holds OpenCV's terms, or the four of a fisheye."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    fisheye: bool = False
    cropped: bool = field(default=False, compare=False)  # so the principal point may be anywhere

    def __post_init__(self) -> None:
        check_size(self.width, self.height)
        axes = (self.fx, self.cx, self.width), (self.fy, self.cy, self.height)
        is_lens = all(max(c, side - c) / MAX_SLOPE < f < MAX_FOCAL for f, c, side in axes)
        if not is_lens or not all(map(isfinite, self.distortion)):
            raise InputError(
                f'the camera is not calibrated: fx={self.fx:g}, fy={self.fy:g}, cx={self.cx:g}, '
                f'cy={self.cy:g}, distortion={list(self.distortion)}'
            )
        if len(self.distortion) > (4 if self.fisheye else OPENCV_TERMS):
            raise InputError(f'{len(self.distortion)} distortion terms fit no known lens model')

    @classmethod
    def from_matrix(cls, k: ArrayLike, width: int, height: int) -> 'Camera':
        values = np.asarray(k, float).ravel()
        if values.size != 9:
            raise InputError(f'a camera matrix has 9 numbers, not {values.size}')
        return cls(width, height, *values[[0, 4, 2, 5]].tolist())

    @property
    def matrix(self) -> Array:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    def pixels(self, points: Array) -> tuple[Array, Array]:
        """Of 3 x N points, the indices of those in or near the view, and their pixels, M x 2."""
        # Far outside the view a lens model folds back into it.
        reach = (
            (1.3 if self.distortion else 50) * max(self.width / self.fx, self.height / self.fy) / 2
        )
        ahead = np.flatnonzero(np.maximum(*np.abs(points[:2])) < reach * points[2])
        x, y, z = points.take(ahead, 1)
        pixels = np.column_stack([x / z * self.fx + self.cx, y / z * self.fy + self.cy])
        if self.distortion and len(ahead):
            project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
            rows, still = points[:, ahead].T.astype(float, order='C')[None], np.zeros((3, 1))
            pixels = project(rows, still, still, self.matrix, _terms(self))[0].reshape(-1, 2)
        return ahead, pixels.round().astype(np.int32)

    def resized(self, width: int, height: int) -> 'Camera':
        """The same view at another resolution. Another shape would be a guess, so is refused."""
        if (width, height) == (self.width, self.height):
            return self
        scale = width / self.width
        # RealSense pads each side of a decimated image to a multiple of 4.
        if abs(height - self.height * scale) > 4:
            raise InputError(
                f'the image is {width}x{height} but camera_info describes '
                f'{self.width}x{self.height}, which has another shape'
            )
        cx, cy = ((centre + 0.5) * scale - 0.5 for centre in (self.cx, self.cy))
        fx, fy = self.fx * scale, self.fy * scale
        return replace(self, width=width, height=height, fx=fx, fy=fy, cx=cx, cy=cy)


@lru_cache(maxsize=16)
def rays(camera: Camera, stride: int) -> Array:
    """3 x rows x columns: the point at depth 1 behind every `stride`-th pixel."""
    u, v = np.meshgrid(
        np.arange(stride // 2, camera.width, stride, dtype=float),
        np.arange(stride // 2, camera.height, stride, dtype=float),
    )
    x, y = (u - camera.cx) / camera.fx, (v - camera.cy) / camera.fy
    if any(camera.distortion):
        x, y = _undistorted(camera, np.dstack([u, v]).reshape(-1, 1, 2)).T.reshape(2, *u.shape)
    table = np.array([x, y, np.ones_like(x)], np.float32)
    table.flags.writeable = False
    return table


def _terms(camera: Camera) -> Array:
    terms = np.zeros(4 if camera.fisheye else OPENCV_TERMS)
    terms[: len(camera.distortion)] = camera.distortion
    return terms


def _undistorted(camera: Camera, pixels: Array) -> Array:
    undistort = cv2.fisheye.undistortPoints if camera.fisheye else cv2.undistortPoints
    # Far outside its calibrated range a lens model diverges.
    return np.asarray(np.nan_to_num(undistort(pixels, camera.matrix, _terms(camera))).clip(-20, 20))
