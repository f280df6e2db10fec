"""Between places in the picture, from 0 to 1 across and down, and places in the zones' frame."""

import numpy as np

from posture_descriptor.errors import InputError
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.home.clips import Shot

FINGERTIP = 0.012  # of the picture's width, to each side
RAISED, FARTHEST = 0.15, 15.0  # metres


def projection(shot: Shot) -> list[list[float]]:
    """3 x 4, for x, y and the height above the floor."""
    camera, pose = shot.frame.camera, _zones_in_camera(shot)
    lens = camera.matrix / [[camera.width], [camera.height], [1]]
    return list((lens @ np.column_stack([pose.rotation, pose.position])).tolist())


def place_at(shot: Shot, across: float, down: float) -> list[float]:
    """x, y and height of what the picture shows there, so that a bed's top is not taken for the
    floor behind it. A touch at an outline means the thing, and not the floor beside it."""
    if not (0 <= across <= 1 and 0 <= down <= 1):
        raise InputError('that is outside the picture')
    cloud, pose = shot.frame.cloud(320 * 240), _zones_in_camera(shot).inverse
    height, width = cloud.depth.shape
    row, column = round(down * (height - 1)), round(across * (width - 1))
    reach = max(1, round(FINGERTIP * width))
    near = np.s_[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
    if cloud.valid[near].any():
        points = pose.apply(
            (cloud.rays[:, near[0], near[1]] * cloud.depth[near])[:, cloud.valid[near]]
        )
        raised = points[2] > RAISED
        return list(np.median(points[:, raised] if raised.mean() > 0.2 else points, 1).tolist())
    ray = pose.rotation @ cloud.rays[:, row, column]
    if -ray[2] * FARTHEST < pose.position[2]:
        raise InputError('the camera has no depth there: try a little lower')
    return list((pose.position - ray * pose.position[2] / ray[2]).tolist())


def _zones_in_camera(shot: Shot) -> Pose:
    scene = shot.report.scene
    level = Pose(IDENTITY.rotation, scene.floor_pose.position * (0, 0, 1))
    return shot.to_camera @ (level if scene.fixed else scene.floor_pose)
