"""Parts the network's person pixels by where each says its trunk is."""

from dataclasses import dataclass
from functools import cached_property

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
        return float(self.scores.mean())

    @cached_property
    def sample(self) -> tuple[Array, Array]:
        """A few of the points, and their votes."""
        chosen = np.arange(SAMPLE) * len(self.pixels) // SAMPLE
        return self.points[:, chosen], self.votes[:, chosen]


def fragments(cloud: Cloud, prediction: Prediction, floor: Floor) -> list[Fragment]:
    """The largest first."""
    pixels = np.flatnonzero(prediction.person > LIKELY)
    if len(pixels) < FEWEST_POINTS:
        return []
    rows, columns = np.divmod(pixels, cloud.depth.shape[1])
    optical, scores = cloud.points(pixels), prediction.person.take(pixels)
    points = floor.camera_pose.apply(optical)
    votes = floor.camera_pose.apply(optical + prediction.offsets[:, rows // 2, columns // 2])
    areas = (optical[2] / cloud.focal) ** 2
    # Voters are spaced by area, or someone near would outvote someone far.
    total = np.cumsum(areas * scores)
    voters = votes[:, np.searchsorted(total, np.linspace(0, total[-1], VOTERS, endpoint=False))]
    gaps = _squared_gaps(_modes(voters), votes)
    nearest = np.where(gaps.min(0) < STRAY**2, gaps.argmin(0), -1)
    members = (np.flatnonzero(nearest == index) for index in range(len(gaps)))
    found = [
        Fragment(pixels[own], points[:, own], votes[:, own], scores[own], float(areas[own].sum()))
        for own in members
        if len(own) >= FEWEST_POINTS / 2
    ]
    return sorted(found, key=lambda fragment: -fragment.area)


def _squared_gaps(first: Array, second: Array) -> Array:
    """M x N, between 3 x M and 3 x N points."""
    return np.asarray((first**2).sum(0)[:, None] + (second**2).sum(0) - 2 * first.T @ second)


def _modes(votes: Array) -> Array:
    """Mean shift: every vote climbs to its peak, and the strongest peaks that are apart remain."""
    peaks = votes
    for _ in range(3):
        near = (_squared_gaps(peaks, votes) < AGREEMENT**2).astype(np.float32)
        support = near.sum(1)
        peaks = votes @ near.T / np.maximum(support, 1)
    close = _squared_gaps(peaks, peaks) < APART**2
    modes: list[int] = []
    while len(modes) < 2 * MAX_PEOPLE and (not modes or support.max() >= 2):
        modes.append(int(support.argmax()))
        support[close[modes[-1]]] = 0
    return np.asarray(peaks[:, modes])
