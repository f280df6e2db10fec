"""Heights of a body, from its 3 x N points in the floor frame."""

from math import hypot, nan
from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array

SAMPLE = 1000
ON_THE_FLOOR = 0.17  # a body on the floor often shows nothing lower than this
LOWEST_BED_TOP = 0.45  # of someone lying on the lowest furniture
THICKEST = 0.25  # nobody on the floor is higher than this all along their body
FULL_LENGTH = 0.35  # the spread of someone who lies in full view


def thinned(values: Array) -> Array:
    return values[..., :: 1 + values.shape[-1] // SAMPLE]


def quantiles(values: Array, *shares: float) -> list[float]:
    """By rank in an even sample, which is ten times as quick as `numpy.quantile`."""
    ordered = np.sort(thinned(values))
    return [ordered.item(round(share * (len(ordered) - 1))) for share in shares]


class Shape(NamedTuple):
    """Heights by rank, and the spread seen from above."""

    lowest: float
    low: float
    shoulders: float
    high: float
    top: float
    crown: float
    width: float

    @classmethod
    def of(cls, points: Array) -> 'Shape':
        heights = quantiles(points[2], 0.01, 0.1, 0.85, 0.9, 0.995, 0.998)
        return cls._make([*heights, spread(points[:2])])


def top_and_support(shape: Shape, cut: bool) -> tuple[float, float]:
    """The top's height, and that of what the person lies or has their feet on (NaN if hidden)."""
    lowest, low, _, high, top, _, width = shape
    if high - low > 1.6 * width:  # upright
        return top, 0.0 if lowest < ON_THE_FLOOR else nan
    # The tenth part, since an arm or a leg may hang from a bed.
    is_raised = low > THICKEST and width > FULL_LENGTH
    if low < ON_THE_FLOOR or (high < LOWEST_BED_TOP and not is_raised):
        return top, 0.0
    return top, nan if cut and width < 0.25 else low - 0.05


def stature_if_standing(shape: Shape) -> float | None:
    stature = min(shape.crown, shape.shoulders / 0.79)  # the second, when a hand is raised
    slenderness = stature / (shape.width + 1e-6)
    # A seated adult is as tall as a child, so a child must be plainly slim and seen to the feet.
    adult = 1.48 < stature < 2.15 and slenderness > 8
    child = 0.9 < stature <= 1.48 and slenderness > 11 and shape.lowest < ON_THE_FLOOR
    return stature if adult or child else None


def spread(points: Array) -> float:
    """The standard distance from the mean. OpenCV has less overhead than NumPy here."""
    return hypot(*(cv2.meanStdDev(row)[1].item() for row in points))
