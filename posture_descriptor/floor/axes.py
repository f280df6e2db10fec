"""Checks what TF says of the camera against the floor in its depth."""

from collections.abc import Callable

import numpy as np

from posture_descriptor.depth import Frame
from posture_descriptor.floor.given import ALIKE, PIXELS, is_wall_or_ceiling
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import IDENTITY, Pose

# The optical axes, in a link that has x forward and z up.
OPTICAL_IN_LINK = Pose(np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]]), np.zeros(3))
SUNKEN = 0.2  # metres that the floor may lie under that of TF
LOOK_EVERY_NS = 2 * 10**9


class AxesCheck:
    """Simulators often name an x-forward link as the frame of their depth, which would lay
    everyone on their side. This looks for the floor now and then, until it has settled that."""

    def __init__(
        self, warn: Callable[[str], None], floor_in: Callable[[Frame], Floor | None] | None
    ) -> None:
        """Without `floor_in`, the depth is taken to show no floor."""
        self.correction = IDENTITY  # the optical frame in the frame that the depth names
        self.contradicted = False
        self._warn, self._floor_in = warn, floor_in
        self._settled = False
        self._looked_ns: int | None = None

    def update(self, frame: Frame, pose: Pose, *, on_floor: bool) -> None:
        """`pose` is of the depth's frame in one with z up, which may lie `on_floor`."""
        # Until a floor is seen, only the name can tell a link from a camera that looks up.
        if self._looked_ns is None and 'optical' not in frame.frame_id and _is_level_link(pose):
            self.correction = OPTICAL_IN_LINK
        if self._looked_ns is None or abs(frame.stamp_ns - self._looked_ns) >= LOOK_EVERY_NS:
            self._looked_ns = frame.stamp_ns
            if self._floor_in and not self._settled and (seen := self._floor_in(frame)):
                self._compare(seen, frame, pose, on_floor)
        if self.contradicted:
            self._warn(
                f'TF contradicts the floor that {frame.frame_id} sees, so that floor is used: '
                "check the camera's mounting, and that base_frame lies on the floor"
            )
        elif self.correction is OPTICAL_IN_LINK:
            self._warn(
                f'TF contradicts the floor: {frame.frame_id} has x forward, not the optical axes '
                'of depth. That is corrected here; better, have the camera name an optical frame'
            )

    def _compare(self, seen: Floor, frame: Frame, pose: Pose, on_floor: bool) -> None:
        # Where no floor is in view, a wall may be taken for it. That is no evidence against TF.
        doubtful = is_wall_or_ceiling(
            seen, Floor.beneath(pose @ self.correction), frame.cloud(PIXELS)
        )
        for correction in (IDENTITY, OPTICAL_IN_LINK):
            told = Floor.beneath(pose @ correction)
            if told.up @ seen.up > ALIKE and (
                not doubtful or abs(seen.height - told.height) < SUNKEN
            ):
                self.correction = correction
                # A plane above that of TF may be a table, but nothing lies under the floor.
                self.contradicted = on_floor and seen.height > told.height + SUNKEN
                self._settled = not self.contradicted
                return
        self.contradicted = on_floor and not doubtful


def _is_level_link(pose: Pose) -> bool:
    """Taken as optical, such a frame would be a camera that looks at the ceiling."""
    _, sideways, ahead = pose.rotation[2]
    return bool(ahead > 0.7 and abs(sideways) < 0.2)
