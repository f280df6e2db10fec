"""The floor and who was where, kept so that a restart does not lose someone who lies still."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.events.coverage import is_same_view, signature_of
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.detections import View
from posture_descriptor.storage.archives import open_archive, save_archive

KIND, VERSION = 'room state', 1
SAVE_EVERY = 2.0  # seconds at the least, which spares a memory card
NEAR = 0.12  # metres that a reading of someone who has stayed may differ by
STAYED, LEFT = 0.6, 0.75  # shares of a person's pixels that read the same, and otherwise


@dataclass(frozen=True, eq=False)
class RoomState:
    """Of the first camera's thinned image. Only the people's own depth is kept."""

    floor: Floor
    signature: Array
    label_image: Array  # 0 for nobody
    depth: Array

    @classmethod
    def of(cls, view: View) -> 'RoomState':
        label_image = view.label_image
        signature = _signature(view.cloud, view.floor, label_image)
        return cls(view.floor, signature, label_image, view.cloud.depth * (label_image > 0))

    def shows_in(self, frame: Frame) -> bool:
        """Whether the frame is of the same view."""
        cloud = frame.cloud(self.depth.size)
        if cloud.depth.shape != self.depth.shape:
            return False
        return is_same_view(self.signature, _signature(cloud, self.floor, self.label_image))

    def who_stayed(self, frame: Frame) -> list[Array]:
        """The pixels of each person who is where they were."""
        return [
            np.flatnonzero(same)
            for same, other, _ in self._compared(frame)
            if same.sum() > STAYED * (same.sum() + other.sum())
        ]

    def is_left_by_all(self, frame: Frame, segmented: bool) -> bool:
        """As at the seam of a looping bag. No movement does that from one frame to the next."""
        people = [
            (other | blank if segmented else other).sum() / (same | other | blank).sum()
            for same, other, blank in self._compared(frame)
        ]
        return bool(people and min(people) > LEFT)

    def _compared(self, frame: Frame) -> Iterator[tuple[Array, Array, Array]]:
        """For each person, their pixels that read the same, otherwise, and not at all."""
        depth = frame.cloud(self.depth.size).depth
        if depth.shape == self.depth.shape:
            same = np.abs(depth - self.depth) < NEAR
            for number in np.unique(self.label_image)[1:]:
                own = self.label_image == number
                yield own & same, own & ~same & (depth > 0), own & (depth == 0)

    def is_like(self, other: 'RoomState') -> bool:
        """Whether saving one in place of the other would gain nothing."""
        if (
            self.depth.shape != other.depth.shape
            or self.label_image.max() != other.label_image.max()
        ):
            return False
        moved = np.count_nonzero(np.abs(self.depth - other.depth) > NEAR)
        return bool(
            moved <= (1 - STAYED) * np.count_nonzero(self.label_image)
            and abs(self.floor.height - other.floor.height) < NEAR / 2
            and is_same_view(self.signature, other.signature)
        )

    @classmethod
    def load(cls, path: Path) -> 'RoomState':
        with open_archive(path, KIND, VERSION) as arrays:
            floor = Floor(arrays['up'].reshape(3), float(arrays['height']))
            depth = arrays['depth'].astype(np.float32)
            return cls(floor, arrays['signature'], arrays['people'].reshape(depth.shape), depth)

    def save(self, path: Path) -> None:
        floor = {'up': self.floor.up, 'height': np.array(self.floor.height)}
        people = {'people': self.label_image, 'depth': self.depth.astype(np.float16)}
        save_archive(path, KIND, VERSION, floor | people | {'signature': self.signature})


def _signature(cloud: Cloud, floor: Floor, label_image: Array) -> Array:
    return signature_of(cloud, floor.heights(cloud.depth, cloud.rays), label_image > 0)
