"""What the room looked like at the network's last pass, kept in line with a moving camera."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import exp

import cv2
import numpy as np

from posture_descriptor.arrays import BOX, Array, chosen
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.people.ego_motion import IcpReference
from posture_descriptor.people.thresholds import NOTICEABLE

UNKNOWN = 100.0  # in the background, farther than any reading
ABSORBED_IN = 4.0  # seconds in which a new thing becomes background
SHIFTED = 0.05  # share of the pixels whose change may mean that the camera has moved
ABOVE_NOISE, NOISE_FADES_IN = 1.4, 3.0  # times the share that changes at rest, and seconds
SLIPPED = 0.2  # share of the room
BEHIND = 0.4  # metres
STILL = 0.5  # pixels


def is_noticeable(cloud: Cloud, marked: Array, kernel: Array = BOX) -> bool:
    """Whether patches as thick as the kernel add up to part of a body."""
    solid = cv2.erode(marked.view(np.uint8), kernel)
    return cloud.area(np.flatnonzero(solid.view(bool))) > NOTICEABLE


@dataclass(frozen=True, eq=False)
class BackgroundDifference:
    """The remembered images as they would look now, and how the cloud differs from them."""

    cloud: Cloud
    depth: Array  # the last reading of each pixel; 0 if there never was one
    background: Array  # what is behind the people
    label_image: Array  # the slot of whoever held each pixel, from 1

    @cached_property
    def changed(self) -> Array:
        return self.cloud.differs_from(self.depth)

    @cached_property
    def uncovered(self) -> Array:
        """Where someone was, and something well behind them now shows."""
        return np.asarray((self.label_image > 0) & (self.cloud.depth > self.depth + BEHIND))

    @cached_property
    def known(self) -> Array:
        return np.asarray(self.background < UNKNOWN / 2)

    @cached_property
    def in_front(self) -> Array:
        """Nearer than the background, or than its neighbours, since outlines flicker."""
        nearest = cv2.erode(self.background, BOX)
        return np.asarray((self.cloud.depth + self.cloud.tolerance < nearest) & self.cloud.valid)


class BackgroundModel:
    def __init__(self) -> None:
        self.moving = False
        self._noise = 0.0  # the share of changed pixels that no motion explained
        self._kept: BackgroundDifference | None = None
        self._reference: IcpReference | None = None
        self._pose = self._step = IDENTITY  # of the kept camera, and of the last frame's, in this

    def difference(self, cloud: Cloud) -> tuple[BackgroundDifference, Pose | None]:
        """Also the last frame's camera in this one's frame, or None if the view is a new one."""
        kept = self._kept
        if kept is None or kept.cloud.rays is not cloud.rays:
            return self._blank(cloud), None
        difference = BackgroundDifference(cloud, kept.depth, kept.background, kept.label_image)
        shifted = 0.0 if self.moving else _shifted_share(difference)
        if not self.moving and shifted < max(SHIFTED, min(ABOVE_NOISE * self._noise, SLIPPED)):
            return difference, IDENTITY
        self._reference = self._reference or IcpReference(kept.cloud, kept.label_image == 0)
        pose = self._reference.locate(cloud, self._step @ self._pose)
        if pose is None:
            self.moving, self._step = True, IDENTITY
            return self._blank(cloud), None
        self.moving = _pixels_moved(pose, cloud) > STILL
        self._step, self._pose = pose @ self._pose.inverse, pose
        if not self.moving:
            self._noise = max(self._noise, shifted)
            return difference, IDENTITY
        return _reprojected(kept, cloud, pose), self._step

    def keep(self, difference: BackgroundDifference, label_image: Array, elapsed: float) -> None:
        """`label_image` is this frame's, and `elapsed` the seconds since the last call."""
        cloud, background = difference.cloud, difference.background
        free = cloud.valid & (cv2.dilate(label_image, BOX) == 0)
        # What is uncovered is background at once; what is put down, only after a while.
        kept_share = np.float32(exp(-elapsed / ABSORBED_IN))
        lag = (
            (background - cloud.depth)
            * (difference.in_front & difference.known & ~difference.uncovered)
            * kept_share
        )
        background = chosen(free, cloud.depth + lag, background)
        background[(cloud.depth > background + cloud.tolerance) & ~free] = UNKNOWN
        depth = cloud.filled(difference.depth)
        self._kept = BackgroundDifference(cloud, depth, background, label_image)
        self._reference, self._pose = None, IDENTITY
        self._noise *= exp(-elapsed / NOISE_FADES_IN)

    def _blank(self, cloud: Cloud) -> BackgroundDifference:
        nothing = np.zeros_like(cloud.depth)
        return BackgroundDifference(cloud, nothing, nothing + UNKNOWN, nothing.astype(np.uint8))


def _shifted_share(difference: BackgroundDifference) -> float:
    compared = difference.cloud.valid & (difference.depth > 0) & (difference.label_image == 0)
    return np.count_nonzero(difference.changed & compared) / (np.count_nonzero(compared) + 1)


def _pixels_moved(pose: Pose, cloud: Cloud) -> float:
    """Roughly, for things 3 m away."""
    turn = np.linalg.norm(pose.rotation - IDENTITY.rotation) / 2**0.5
    return float(cloud.focal * (turn + np.linalg.norm(pose.position) / 3))


def _reprojected(kept: BackgroundDifference, cloud: Cloud, pose: Pose) -> BackgroundDifference:
    reach, back = cloud.filled(3), pose.inverse
    turned = (back.rotation.astype(np.float32) @ cloud.rays.reshape(3, -1)).reshape(
        cloud.rays.shape
    )
    origin = back.position.astype(np.float32)
    then = turned * reach + origin[:, None, None]
    shifts = (then[:2] / np.maximum(then[2], 0.1) - cloud.rays[:2]) * np.float32(cloud.focal)
    rows, columns = (np.arange(side, dtype=np.float32) for side in reach.shape)
    where, _ = cv2.convertMaps(
        shifts[0] + columns, shifts[1] + rows[:, None], cv2.CV_16SC2, nninterpolation=True
    )
    depth, background, label_image = (
        cv2.remap(image, where, np.empty(0), cv2.INTER_NEAREST, borderValue=(outside,))
        for image, outside in ((kept.depth, 0), (kept.background, UNKNOWN), (kept.label_image, 0))
    )
    scale = 1 / np.maximum(turned[2], 0.1)
    background = chosen(background < UNKNOWN, (background - origin[2]) * scale, background)
    difference = BackgroundDifference(
        cloud, (depth - origin[2]) * scale * (depth > 0), background, label_image
    )
    # If much of the room seems to have come nearer, the alignment has slipped.
    compared = cloud.valid & difference.known & (label_image == 0)
    if np.count_nonzero(difference.in_front & compared) > SLIPPED * np.count_nonzero(compared):
        return replace(difference, background=np.full_like(background, UNKNOWN))
    return difference
