"""Parts the network's person pixels by where each says its trunk is."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.detections import FEWEST_POINTS, MAX_PEOPLE
from posture_descriptor.people.network import Prediction

LIKELY = 0.3  # probability from which a pixel votes
VOTERS, SAMPLE = 128, 48
AGREEMENT = 0.17  # metres between votes for the same trunk
APART = 0.3  # between two trunks
STRAY = 0.55  # from a vote to the nearest trunk, past which the pixel is nobody's


@dataclass(frozen=True, eq=False)
class Fragment:
    """A person, a part of one, or a mistake. Points and votes are 3 x N in the floor frame."""

    pixels: Array  # flat indices
    points: Array
    votes: Array
    scores: Array  # each pixel's probability
    area: float  # square metres facing the camera

    def __add__(self, other: 'Fragment') -> 'Fragment':
        names = 'pixels', 'points', 'votes', 'scores'
        pixels, points, votes, scores = (
            np.concatenate([getattr(self, name), getattr(other, name)], -1) for name in names
        )
        return Fragment(pixels, points, votes, scores, self.area + other.area)

    @cached_property
    def score(self) -> float:
        return cv2.mean(self.scores)[0]

    @cached_property
    def sample(self) -> Array:
        """A few of the points, and their votes: 2 x 3 x SAMPLE."""
        chosen = np.arange(SAMPLE) * len(self.pixels) // SAMPLE
        return np.array([self.points.take(chosen, 1), self.votes.take(chosen, 1)])


def fragments(cloud: Cloud, prediction: Prediction, floor: Floor) -> list[Fragment]:
    """The largest first."""
    pixels = np.flatnonzero(prediction.person > LIKELY)
    if len(pixels) < FEWEST_POINTS:
        return []
    optical, scores = cloud.points(pixels), prediction.person.take(pixels)
    points = floor.camera_pose.apply(optical)
    votes = floor.camera_pose.apply(optical + prediction.offsets_at(pixels))
    areas = (optical[2] / cloud.focal) ** 2
    # Voters are spaced by area, or someone near would outvote someone far.
    total = np.cumsum(areas * scores)
    voters = votes[:, np.searchsorted(total, np.arange(VOTERS) * (total[-1] / VOTERS))]
    gaps = squared_gaps(_modes(voters), votes)
    nearest = np.where(gaps.min(0) < STRAY**2, gaps.argmin(0), -1)
    members = (np.flatnonzero(nearest == index) for index in range(len(gaps)))
    found = [
        Fragment(
            pixels[own],
            points.take(own, 1),
            votes.take(own, 1),
            scores[own],
            float(areas[own].sum()),
        )
        for own in members
        if len(own) >= FEWEST_POINTS / 2
    ]
    return sorted(found, key=lambda fragment: -fragment.area)


def squared_gaps(first: Array, second: Array) -> Array:
    """... x M x N, between ... x 3 x M and ... x 3 x N points."""
    gaps = (-2 * first).swapaxes(-1, -2) @ second
    gaps += (first * first).sum(-2)[..., None]
    gaps += (second * second).sum(-2)[..., None, :]
    return np.asarray(gaps)


def _modes(votes: Array) -> Array:
    """Mean shift: every vote climbs to its peak, and the strongest peaks that are apart remain."""
    peaks = votes
    for _ in range(3):
        near = (squared_gaps(peaks, votes) < AGREEMENT**2).astype(np.float32)
        support = near.sum(1)
        peaks = votes @ near.T / np.maximum(support, 1)
    close = squared_gaps(peaks, peaks) < APART**2
    modes: list[int] = []
    while len(modes) < 2 * MAX_PEOPLE and (not modes or support.max() >= 2):
        modes.append(int(support.argmax()))
        support[close[modes[-1]]] = 0
    return np.asarray(peaks[:, modes])
