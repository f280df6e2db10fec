"""The depth image as a room: lit, coloured by height, with a metre grid on the floor."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from posture_descriptor.arrays import BOX, Array
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.events.coverage import CELL, CORNER, LOW
from posture_descriptor.geometry import Pose

PIXELS = 320 * 240
# The colour at each height in metres. The first is the floor's.
TINTS = {0.05: (92, 104, 124), 0.12: (196, 168, 136), 0.8: (226, 210, 188), 2.55: (196, 208, 224)}
PALETTE = np.dstack(
    [np.interp(np.arange(256) / 100, list(TINTS), part) for part in np.transpose([*TINTS.values()])]
).astype(np.uint8)
WATCHED, GRID = (58, 132, 116), (134, 156, 164)
REACH = 5.0  # metres, within which people are found
_ALONG, _ACROSS = np.meshgrid(np.arange(-8.0, 9), np.arange(-8, 9))
GRID_LINES = np.hstack(
    [np.stack([*axes, 0 * _ALONG]) for axes in ((_ALONG, _ACROSS), (_ACROSS, _ALONG))]
)


def room_picture(
    frame: Frame, camera: Camera, pose: Pose | None, free_space: Array | None = None
) -> Array:
    """RGB, of `camera`'s size. `pose` is the camera's in the floor frame, if the floor is known.
    `free_space`, of a Coverage, colours the floor on which a fall would be seen."""
    cloud = frame.cloud(PIXELS)
    # Holes flicker and hide the scene, so they take their farthest neighbour.
    depth = cv2.dilate(cloud.depth, np.ones((5, 5), np.uint8))
    cv2.copyTo(cloud.depth, cloud.valid.view(np.uint8), depth)
    depth, size = cv2.medianBlur(depth, 3), (camera.width, camera.height)
    light = _light(depth, cloud)
    if pose is None:
        return cv2.cvtColor(cv2.resize(light, size), cv2.COLOR_GRAY2RGB)

    def along(axis: int) -> Array:
        slope = (pose.rotation[axis].astype(np.float32) @ cloud.rays.reshape(3, -1)).reshape(
            depth.shape
        )
        return np.asarray(slope * depth + np.float32(pose.position[axis]))

    # Less the noise, which grows with distance.
    centimetres = cv2.addWeighted(along(2), 100, depth, -1, 0, dtype=cv2.CV_8U)
    floor = ((centimetres < 6) & (depth > 0)).view(np.uint8)
    image = cv2.applyColorMap(centimetres, PALETTE.reshape(256, 1, 3))
    if free_space is not None:
        rows, columns = ((along(axis) - CORNER[axis]) / CELL for axis in (0, 1))
        cells = (free_space & LOW > 0).astype(np.uint8) * 255
        watched = (
            floor & (cv2.remap(cells, columns, rows, cv2.INTER_LINEAR) > 127) & (depth < REACH)
        )
        image[watched.view(bool)] = WATCHED
    image = cv2.multiply(image, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)
    image = cv2.resize(image, size)
    rows, columns = _grid(camera, pose)
    seen = floor[rows * len(floor) // camera.height, columns * floor.shape[1] // camera.width] > 0
    image[rows[seen], columns[seen]] = GRID
    return image


def _grid(camera: Camera, pose: Pose) -> tuple[Any, Any]:
    """The rows and columns of its pixels."""
    lines = np.zeros((camera.height, camera.width), np.uint8)
    ahead, pixels = camera.pixels(pose.inverse.apply(GRID_LINES.reshape(3, -1)))
    breaks = (np.diff(ahead) > 1) | (ahead[1:] % GRID_LINES.shape[2] == 0)
    ends = [0, *(np.flatnonzero(breaks) + 1).tolist(), len(pixels)]
    cv2.polylines(lines, [pixels[a:b] for a, b in pairwise(ends) if a < b], False, 1)
    return np.divmod(np.flatnonzero(lines.view(bool)), camera.width)


def _light(depth: Array, cloud: Cloud) -> Array:
    """From above and to the left, with a shadow behind each outline. 0 where there is no depth."""
    nearness = cv2.divide(1.0, cv2.max(depth, 0.2))  # in which planes are planar, and noise is even
    smooth = cv2.blur(nearness, (5, 5))
    slope = cv2.filter2D(smooth, -1, np.array([[0, -1, 0], [-0.6, 0, 0.6], [0, 1, 0]], np.float32))
    slope = cv2.multiply(slope, depth, scale=cloud.focal / 6)
    behind = (cv2.dilate(nearness, BOX) - nearness) * depth > 0.07
    light = cv2.addWeighted(slope / (1 + np.abs(slope)), 70, depth, -7, 225, dtype=cv2.CV_8U)
    return np.asarray((light >> behind.view(np.uint8)) * (depth > 0))
