"""What one camera makes of one frame."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud, Frame
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import Pose
from posture_descriptor.results import FloorSource

MAX_PEOPLE = 32
FEWEST_POINTS = 20
STRIDE, THICKNESS = 4, 0.35  # pixels, and metres of a body in front of its centroid


class Cues(NamedTuple):
    """Metres, and shares of the mask."""

    score: float  # the network's mean probability
    best: float  # its probability for the most likely quarter
    found: float  # marked by the network, and not only carried over
    moved: float  # in front of a known background
    fixed: float  # the same as a known background
    changed: float  # since the last pass
    size: float  # the root of its area
    top: float
    bottom: float
    length: float  # the standard distance from the upright axis
    distance: float
    scatter: float  # of the places where the network sees its trunk
    cut: float  # 1 if it touches the image's edge
    clearance: float  # to the nearest larger candidate that is likelier than not


@dataclass(frozen=True, eq=False)
class Detection:
    """The pixels of a person, or of a candidate for one. `key` names the mask."""

    key: Hashable
    pixels: Array  # flat indices into the cloud
    points: Array  # 3 x N in the optical frame
    cut: bool
    cues: Cues | None = None  # none if the user's own segmentation says that it is a person
    overlaps: Mapping[Hashable, float] = field(default_factory=dict)  # by earlier masks' keys
    fresh: bool = True  # found in this frame, and not propagated
    resumed: bool = False  # was a person before a restart

    @classmethod
    def of(
        cls, key: Hashable, cloud: Cloud, pixels: Array, rim: Array, cues: Cues | None = None
    ) -> 'Detection':
        cut = bool(np.count_nonzero(rim.take(pixels)) > 2)
        return cls(key, pixels, cloud.points(pixels), cut, cues, fresh=cues is None)


@dataclass(frozen=True, eq=False)
class View:
    cloud: Cloud
    floor: Floor
    floor_source: FloorSource
    detections: list[Detection]
    seeing: bool = True
    floor_error: float = 0.0  # metres to expect in the heights of people

    @property
    def label_image(self) -> Array:
        return painted(self.cloud, (detection.pixels for detection in self.detections))


def is_hidden(frame: Frame, camera_pose: Pose, place: Array) -> bool:
    """Whether a place is in the view, but behind something."""
    point = camera_pose.inverse.apply(place)
    for u, v in frame.camera.pixels(point[:, None])[1] // STRIDE:
        around = frame.metres(STRIDE)[max(v - 1, 0) : max(v + 2, 0), max(u - 1, 0) : max(u + 2, 0)]
        return bool(((around > 0) & (around < point[2] - THICKNESS)).any())
    return False


def rim_of(cloud: Cloud) -> Array:
    """The edge of the view, which is inside the image's if the camera leaves a blank border."""
    x, y, width, height = cv2.boundingRect(cloud.valid.view(np.uint8))
    return image_rim(cloud.depth.shape, np.s_[y + 2 : y + height - 2, x + 2 : x + width - 2])


def image_rim(shape: tuple[int, ...], inside: tuple[slice, slice] = np.s_[1:-1, 1:-1]) -> Array:
    rim = np.ones(shape, bool)
    rim[inside] = False
    return rim


def painted(cloud: Cloud, masks: Iterable[Array]) -> Array:
    """A label image: 0, or the number from 1 of the mask that holds the pixel."""
    label_image = np.zeros(cloud.depth.shape, np.uint8)
    for label, pixels in enumerate(masks, 1):
        label_image.put(pixels, label)
    return label_image
