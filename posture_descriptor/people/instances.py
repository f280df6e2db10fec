"""Parts the network's person pixels into people, by where each says its trunk is."""

from dataclasses import dataclass

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.network import Prediction
from posture_descriptor.people.sightings import FEWEST_POINTS, MAX_PEOPLE

LIKELY = 0.3  # probability from which a pixel votes
VOTERS = 160
AGREEMENT = 0.2  # metres between votes for the same trunk
APART = 0.4  # between two people's trunks
STRAY = 0.6  # from a vote to the nearest trunk, past which the pixel is nobody's


@dataclass(frozen=True, eq=False)
class Instance:
    pixels: Array  # flat indices
    trunk: Array  # in the optical frame
    score: float  # mean probability
    area: float  # square metres facing the camera


def instances(cloud: Cloud, prediction: Prediction) -> list[Instance]:
    pixels = np.flatnonzero(prediction.person > LIKELY)
    if len(pixels) < FEWEST_POINTS:
        return []
    rows, columns = np.divmod(pixels, cloud.depth.shape[1])
    points, scores = cloud.points(pixels), prediction.person.take(pixels)
    votes = points + prediction.offsets[:, rows // 2, columns // 2]
    areas = (points[2] / cloud.focal) ** 2
    # Voters are spaced by area, or someone near would outvote someone far.
    total = np.cumsum(areas * scores)
    voters = votes[:, np.searchsorted(total, np.linspace(0, total[-1], VOTERS, endpoint=False))]
    trunks = _modes(voters)
    gaps = _squared_gaps(trunks, votes)
    nearest = np.where(gaps.min(0) < STRAY**2, gaps.argmin(0), -1)
    members = [nearest == index for index in range(trunks.shape[1])]
    return [
        Instance(pixels[own], trunk, float(scores[own].mean()), float(areas[own].sum()))
        for own, trunk in zip(members, trunks.T, strict=True)
        if np.count_nonzero(own) >= FEWEST_POINTS
    ]


def _squared_gaps(first: Array, second: Array) -> Array:
    return np.asarray((first**2).sum(0)[:, None] + (second**2).sum(0) - 2 * first.T @ second)


def _modes(votes: Array) -> Array:
    """Mean shift: every vote climbs to its peak, and the strongest peaks that are apart remain."""
    peaks = votes
    for _ in range(3):
        near = (_squared_gaps(peaks, votes) < AGREEMENT**2).astype(np.float32)
        support = near.sum(1)
        peaks = votes @ near.T / np.maximum(support, 1)
    modes: list[Array] = []
    while len(modes) < MAX_PEOPLE and (not modes or support.max() >= 3):
        modes.append(peaks[:, support.argmax()])
        support[((peaks - modes[-1][:, None]) ** 2).sum(0) < APART**2] = 0
    return np.array(modes).T
