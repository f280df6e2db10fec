"""One depth image, and the thinned cloud of points that the pipeline works on."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from posture_descriptor.arrays import Array, chosen
from posture_descriptor.depth.camera import Camera, rays
from posture_descriptor.errors import InputError

# Outside these, in metres, a value is some driver's way of saying "no reading".
NEAREST, FARTHEST = 0.2, 20.0
COARSE_PIXELS = 160 * 120
COVERED, FEWEST_READINGS = 0.45, 0.04  # metres, and the share of pixels that must be farther


@dataclass(frozen=True, eq=False)
class Frame:
    """`depth` is along the optical axis: millimetres if integer and metres if float, unless
    `unit` gives the metres in one step."""

    depth: Array
    camera: Camera
    stamp_ns: int = 0
    frame_id: str = 'camera'
    unit: float | None = None

    def __post_init__(self) -> None:
        if self.depth.shape != (self.camera.height, self.camera.width):
            raise InputError(
                f'depth of shape {self.depth.shape} does not fit a camera of '
                f'{self.camera.width}x{self.camera.height}'
            )

    @cached_property
    def is_in_float_millimetres(self) -> bool:
        """Against the convention, and plainly so, since no camera sees hundreds of metres."""
        if self.unit or self.depth.dtype.kind != 'f':
            return False
        values = self._sample()
        return len(values) > 0 and bool(values[len(values) // 50] > 1000 * NEAREST)

    @property
    def metres_a_step(self) -> float:
        in_metres = self.depth.dtype.kind == 'f' and not self.is_in_float_millimetres
        return self.unit or (1.0 if in_metres else 0.001)

    def readings(self) -> Array:
        """A few, in metres and in rising order, also those that are out of range."""
        return self._sample() * self.metres_a_step

    def _sample(self) -> Array:
        step = max(1, len(self.depth) // 16)
        values = self.depth[step // 2 :: step, step // 2 :: step]
        return np.sort(values[(values > 0) & (values < 65535)]).astype(np.float32)

    def metres(self, stride: int = 1) -> Array:
        """Every `stride`-th pixel as float32, with 0 for each kind of invalid value."""
        raw = self.depth[stride // 2 :: stride, stride // 2 :: stride]
        is_float = raw.dtype.kind == 'f'
        with np.errstate(all='ignore'):
            depth = raw.astype(np.float32, order='C')
            depth *= self.metres_a_step
        farthest = FARTHEST if is_float else min(FARTHEST, 65534.5 * (self.unit or 0.001))
        if is_float and depth.size:
            cv2.patchNaNs(depth, 0)
        cv2.threshold(depth, NEAREST, 0, cv2.THRESH_TOZERO, depth)
        cv2.threshold(depth, farthest - 1e-5, 0, cv2.THRESH_TOZERO_INV, depth)
        return depth

    @cached_property
    def coarse(self) -> 'Cloud':
        """The cloud that people are found in."""
        return self.cloud(COARSE_PIXELS)

    def stride(self, pixels: int) -> int:
        return max(1, min(round((self.depth.size / pixels) ** 0.5), *self.depth.shape))

    def cloud(self, pixels: int) -> 'Cloud':
        """Thinned by a whole stride to about `pixels`. Depth is never interpolated."""
        stride = self.stride(pixels)
        focal = (self.camera.fx * self.camera.fy) ** 0.5 / stride
        return Cloud(self.metres(stride), rays(self.camera, stride), focal)


@dataclass(frozen=True, eq=False)
class BadFrame(Frame):
    """Keeps the place of a frame that cannot be read, so that later frames keep their numbers.
    It has no depth, like a covered camera's."""

    error: str = ''


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points in the optical frame that keep their image's layout."""

    depth: Array  # rows x columns, metres, 0 for none
    rays: Array  # 3 x rows x columns
    focal: float  # in these pixels

    @cached_property
    def valid(self) -> Array:
        return self.depth > 0

    @cached_property
    def is_blind(self) -> bool:
        """Whether the camera is covered, or gives next to no depth."""
        return bool(np.count_nonzero(self.depth > COVERED) < FEWEST_READINGS * self.depth.size)

    @cached_property
    def tolerance(self) -> Array:
        """How far two readings of one surface can differ."""
        return np.asarray(cv2.multiply(self.depth, self.depth, scale=0.007) + np.float32(0.04))

    def filled(self, other: Array | float) -> Array:
        """The depth, with that in place of each missing reading."""
        return chosen(self.valid, self.depth, other)

    def differs_from(self, depth: Array) -> Array:
        """The pixels that have a reading, and another than that image's."""
        return np.asarray((cv2.absdiff(self.depth, depth) > self.tolerance) & self.valid)

    def points(self, pixels: Array) -> Array:
        """3 x N, of the pixels with those flat indices."""
        return np.asarray(self.rays.reshape(3, -1).take(pixels, 1) * self.depth.take(pixels))

    def area(self, pixels: Array) -> float:
        """Square metres that those pixels cover, facing the camera."""
        depth = self.depth.take(pixels)
        return float(depth @ depth) / self.focal**2

    def turned(self, quarters: int) -> 'Cloud':
        """The same points with the image turned anticlockwise."""
        if quarters % 4 == 0:
            return self
        depth, table = (
            np.ascontiguousarray(np.rot90(image, quarters, (-2, -1)))
            for image in (self.depth, self.rays)
        )
        return Cloud(depth, table, self.focal)


def halved(pixels: Array, width: int) -> Array:
    """From flat indices into an image to those into its every second row and column."""
    rows = pixels // width
    return np.asarray((rows >> 1) * ((width + 1) // 2) + ((pixels - rows * width) >> 1))
