"""Checks a floor from parameters or TF against the depth. A floor in plain view overrules it."""

from collections.abc import Callable
from math import asin, cos, degrees, inf, radians

import numpy as np

from posture_descriptor.depth import Frame
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor

PIXELS = 60 * 45
EVERY, AGAIN_AFTER = 1.0, 0.25  # seconds between looks; one objection may be the network's slip
TOLERATED = 0.08  # metres; with a larger error, the floor may be taken for a bed
ON_IT, PLAINLY = 0.04, 0.03  # metres from a plane, and the share of the image that shows one
LOWEST_BED, LONGEST_BED = 0.25, 2.3  # metres
ALIKE, UPRIGHT = cos(radians(20)), cos(radians(82))
SUNKEN = 0.4  # metres


class GivenFloorCheck:
    def __init__(self, floor_in: Callable[[Frame], Floor | None]) -> None:
        self._floor_in = floor_in
        self._due = -inf
        self._doubt = self._objection = ''

    def objection(self, given: Floor, frame: Frame, now: float) -> str:
        """Why the given floor must not be used. That stands until the depth agrees with it."""
        if now >= self._due:
            cloud = frame.cloud(PIXELS)
            if _agrees(given, cloud):  # which spares the passes of the network
                self._doubt = self._objection = ''
            elif not self._objection:
                seen = self._floor_in(frame)
                before, self._doubt = self._doubt, _compared(given, seen, cloud) if seen else ''
                self._objection = before and self._doubt
            self._due = now + (AGAIN_AFTER if self._doubt and not self._objection else EVERY)
        return self._objection


def is_wall_or_ceiling(plane: Floor, floor: Floor, cloud: Cloud) -> bool:
    """Whether it stands on that floor or faces it, with all that is in view above the floor."""
    facing = plane.up @ floor.up
    above = floor.heights(cloud.depth, cloud.rays)[cloud.valid] > -SUNKEN
    return bool((abs(facing) < UPRIGHT or facing < -ALIKE) and above.mean() > 0.96)


def _agrees(floor: Floor, cloud: Cloud) -> bool:
    heights = floor.heights(cloud.depth, cloud.rays)[cloud.valid]
    on_it, beneath = np.count_nonzero(np.abs(heights) < ON_IT), (heights < -TOLERATED).sum()
    return bool(on_it > max(PLAINLY * cloud.depth.size, 4 * int(beneath)))


def _compared(given: Floor, seen: Floor, cloud: Cloud) -> str:
    points = cloud.points(np.flatnonzero(cloud.valid))
    points = points[:, np.abs(seen.up @ points + seen.height) < ON_IT]
    if points.shape[1] < PLAINLY * cloud.depth.size:
        return ''
    heights = given.up @ points + given.height
    error = float(np.quantile(np.abs(heights), 0.8))
    flat = seen.camera_pose.apply(points)[:2]
    span = np.ptp(np.quantile(flat, (0.02, 0.98), axis=1), axis=0).max()
    may_be_a_bed = heights.min() > LOWEST_BED and span < LONGEST_BED
    # A plane at just the given height is the floor, with the pitch forgotten.
    may_be_a_wall = is_wall_or_ceiling(seen, given, cloud) and abs(seen.height - given.height) > 0.1
    if error <= TOLERATED or may_be_a_bed or may_be_a_wall:
        return ''
    return (
        f'the floor in view is {error:.2f} m from the given one, and is used in its place. It has '
        f'camera_height {seen.height:.2f} and camera_pitch {degrees(asin(-seen.up[2])):.1f}: '
        'correct those or TF, or leave them unset'
    )
