"""What must be so of a true floor, whatever the network says."""

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor

SUNKEN = 0.04  # share of the scene that may seem to lie under the floor
MIRRORED = 0.75  # share of the sunken points that must match the room, for a reflection
BODY_LENGTH, BODY_THICKNESS, AFLOAT = 1.1, 0.5, 0.3  # metres
IN_VIEW, REACH = 0.05, 6.0  # share of the image that looks at the floor within those metres
FEWEST_FEET = 20  # pixels


def has_things_beneath(floor: Floor, cloud: Cloud) -> bool:
    """Other than the room's reflection in a polished floor."""
    depth, rays = cloud.depth[::4, ::4], cloud.rays[:, ::4, ::4]
    heights = floor.heights(depth, rays)
    sunken = (heights < -0.1 - 0.04 * depth) & (depth > 0)
    if np.count_nonzero(sunken) <= SUNKEN * np.count_nonzero(depth):
        return False
    mirrored = rays[:, sunken] * depth[sunken] - 2 * np.outer(floor.up, heights[sunken])
    seen = _depth_towards(cloud, mirrored)
    # What a reflection shows may be hidden from the camera, but cannot be seen through.
    tolerance = 0.05 + 0.04 * mirrored[2]
    matching = np.count_nonzero(np.abs(seen - mirrored[2]) < tolerance)
    missing = np.count_nonzero(seen > mirrored[2] + tolerance)
    return bool(matching < max(MIRRORED * (matching + missing), 0.2 * len(seen)))


def _depth_towards(cloud: Cloud, points: Array) -> Array:
    """0 where a point is out of view."""
    rows, columns = cloud.depth.shape
    slopes = (
        points[:2] / np.maximum(points[2], 0.01) - cloud.rays[:2, rows // 2, columns // 2, None]
    )
    u, v = np.rint(slopes * cloud.focal).astype(int) + np.array([[columns // 2], [rows // 2]])
    inside = (u >= 0) & (u < columns) & (v >= 0) & (v < rows)
    return np.asarray(cloud.depth[v * inside, u * inside] * inside)


def floats_someone(floor: Floor, cloud: Cloud, people: Array) -> bool:
    """Whether someone would lie in the air, as does one who stands in front of a wall."""
    heights = floor.heights(cloud.depth, cloud.rays)
    count, patches, stats, _ = cv2.connectedComponentsWithStats(people.view(np.uint8))
    for patch in np.flatnonzero(stats[1:count, cv2.CC_STAT_AREA] > 0.01 * people.size) + 1:
        own = (patches == patch).view(np.uint8)
        x, y, z = floor.camera_pose.apply(cloud.points(np.flatnonzero(own)))
        low, high = np.quantile(z, (0.05, 0.95))
        if np.hypot(np.ptp(x), np.ptp(y)) > BODY_LENGTH and high - low < BODY_THICKNESS:
            near, around = (cv2.dilate(own, np.ones((side, side), np.uint8)) for side in (5, 9))
            beside = heights[(around > near) & cloud.valid]
            if len(beside) and np.quantile(beside, 0.7) < min(low - AFLOAT, AFLOAT):
                return True
    return False


def is_invisible(floor: Floor, cloud: Cloud) -> bool:
    """Whether the camera looks at that floor and gets no depth back, or only reflections."""
    depth, rays = cloud.depth[::4, ::4], cloud.rays[:, ::4, ::4]
    looking = floor.heights(np.full_like(depth, REACH), rays) < 0
    through = (depth == 0) | (floor.heights(depth, rays) < -0.1)
    return bool((looking & through).mean() > IN_VIEW)


def under_feet(floor: Floor, cloud: Cloud, reach: float) -> Floor:
    """Moved, by `reach` metres at most, to where walls, furniture and people end above a floor
    that gives no depth."""
    upright = cloud.turned(floor.quarters or 0)
    heights, valid = floor.heights(upright.depth, upright.rays)[:-4], upright.valid
    ends = valid[:-4] & ~(valid[1:-3] | valid[2:-2] | valid[3:-1] | valid[4:])
    feet = heights[ends & (np.abs(heights) < reach)]
    if len(feet) < FEWEST_FEET:
        return floor
    return Floor(floor.up, floor.height - float(np.quantile(feet, 0.3)))
