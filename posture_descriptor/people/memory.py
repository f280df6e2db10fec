"""What the room looked like at the network's last pass, kept in line with a moving camera."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import exp

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.people.ego_motion import Landmarks

BOX = np.ones((3, 3), np.uint8)
UNKNOWN = 100.0  # in the background, farther than any reading
ABSORBED_IN = 4.0  # seconds in which a new thing becomes background
SHIFTED = 0.05  # share of the pixels whose change may mean that the camera has moved
SLIPPED = 0.2  # share of the room
BEHIND = 0.4  # metres
STILL = 0.5  # pixels


def tolerance(depth: Array) -> Array:
    """How far two readings of one surface can differ."""
    return np.asarray(depth * depth * np.float32(0.007) + np.float32(0.04))


@dataclass(frozen=True, eq=False)
class Recall:
    """The remembered images as they would look now, and how the cloud differs from them."""

    cloud: Cloud
    depth: Array  # the last reading of each pixel; 0 if there never was one
    background: Array  # what is behind the people
    owners: Array  # the slot of whoever held each pixel, from 1

    @cached_property
    def tolerance(self) -> Array:
        return tolerance(self.cloud.depth)

    @cached_property
    def changed(self) -> Array:
        return np.asarray(
            (cv2.absdiff(self.cloud.depth, self.depth) > self.tolerance) & self.cloud.valid
        )

    @cached_property
    def uncovered(self) -> Array:
        """Where someone was, and something well behind them now shows."""
        return np.asarray((self.owners > 0) & (self.cloud.depth > self.depth + BEHIND))

    @cached_property
    def known(self) -> Array:
        return np.asarray(self.background < UNKNOWN / 2)

    @cached_property
    def in_front(self) -> Array:
        """Nearer than the background, or than its neighbours, since outlines flicker."""
        nearest = cv2.erode(self.background, BOX)
        return np.asarray((self.cloud.depth + self.tolerance < nearest) & self.cloud.valid)


class Memory:
    def __init__(self) -> None:
        self.moving = False
        self._kept: Recall | None = None
        self._landmarks: Landmarks | None = None
        self._pose = self._step = IDENTITY  # of the kept camera, and of the last frame's, in this

    def recall(self, cloud: Cloud) -> tuple[Recall, Pose | None]:
        """Also the last frame's camera in this one's frame, or None if the view is a new one."""
        kept = self._kept
        if kept is None or kept.cloud.rays is not cloud.rays:
            return self._blank(cloud), None
        recall = Recall(cloud, kept.depth, kept.background, kept.owners)
        if not self.moving and _shifted_share(recall) < SHIFTED:
            return recall, IDENTITY
        self._landmarks = self._landmarks or Landmarks(kept.cloud, kept.owners == 0)
        pose = self._landmarks.locate(cloud, self._step @ self._pose)
        if pose is None:
            self.moving, self._step = True, IDENTITY
            return self._blank(cloud), None
        self.moving = _pixels_moved(pose, cloud) > STILL
        self._step, self._pose = pose @ self._pose.inverse, pose
        if not self.moving:
            return recall, IDENTITY
        return _reprojected(kept, cloud, pose), self._step

    def keep(self, recall: Recall, owners: Array, elapsed: float) -> None:
        """`owners` are this frame's, and `elapsed` the seconds since the last call."""
        cloud, background = recall.cloud, recall.background
        free = cloud.valid & (cv2.dilate(owners, BOX) == 0)
        # What is uncovered is background at once; what is put down, only after a while.
        kept_share = np.float32(exp(-elapsed / ABSORBED_IN))
        lag = (
            (background - cloud.depth)
            * (recall.in_front & recall.known & ~recall.uncovered)
            * kept_share
        )
        background = np.where(free, cloud.depth + lag, background)
        background[(cloud.depth > background + recall.tolerance) & ~free] = UNKNOWN
        depth = np.where(cloud.valid, cloud.depth, recall.depth)
        self._kept = Recall(cloud, depth, background, owners)
        self._landmarks, self._pose = None, IDENTITY

    def _blank(self, cloud: Cloud) -> Recall:
        nothing = np.zeros_like(cloud.depth)
        return Recall(cloud, nothing, nothing + UNKNOWN, nothing.astype(np.uint8))


def _shifted_share(recall: Recall) -> float:
    compared = recall.cloud.valid & (recall.depth > 0) & (recall.owners == 0)
    return np.count_nonzero(recall.changed & compared) / (np.count_nonzero(compared) + 1)


def _pixels_moved(pose: Pose, cloud: Cloud) -> float:
    """Roughly, for things 3 m away."""
    turn = np.linalg.norm(pose.rotation - IDENTITY.rotation) / 2**0.5
    return float(cloud.focal * (turn + np.linalg.norm(pose.position) / 3))


def _reprojected(kept: Recall, cloud: Cloud, pose: Pose) -> Recall:
    reach, back = np.where(cloud.valid, cloud.depth, np.float32(3)), pose.inverse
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
    depth, background, owners = (
        cv2.remap(image, where, np.empty(0), cv2.INTER_NEAREST, borderValue=(outside,))
        for image, outside in ((kept.depth, 0), (kept.background, UNKNOWN), (kept.owners, 0))
    )
    scale = 1 / np.maximum(turned[2], 0.1)
    background = np.where(background < UNKNOWN, (background - origin[2]) * scale, background)
    recall = Recall(cloud, (depth - origin[2]) * scale * (depth > 0), background, owners)
    # If much of the room seems to have come nearer, the alignment has slipped.
    compared = cloud.valid & recall.known & (owners == 0)
    if np.count_nonzero(recall.in_front & compared) > SLIPPED * np.count_nonzero(compared):
        return replace(recall, background=np.full_like(background, UNKNOWN))
    return recall
