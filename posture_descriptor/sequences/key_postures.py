"""The few postures that a person's movement passes through, by K-means on their descriptors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.sequences.sequence import DescriptorSequence, embedded, speeds

NAME = 'posture_'  # and a number from 1
MOST_POSTURES = 40
ELBOW_AMONG = 20  # the elbow is sought on the curve for 1 to this many postures
MOST_FRAMES = 600  # that K-means is given
NEAR = 0.15  # share of the widest distance within which frames count as repeats of each other
SAME = 0.05  # distance within which postures differ only by noise and sway


class Segment(NamedTuple):
    posture: int
    start: float  # seconds from the recording's first frame, of the segment's first and last frame
    end: float


@dataclass(frozen=True, eq=False)
class KeyPostures:
    """Postures are numbered from 0 as they first appear. The tuples follow the performances."""

    performances: tuple[DescriptorSequence, ...]
    postures: tuple[Array, ...]  # for each frame
    places: tuple[Array, ...]  # of each frame, in the space in which distances are taken
    spreads: tuple[float, ...]  # the weighted RMS distance to the nearest of 1, 2, ... postures

    @property
    def count(self) -> int:
        return 1 + max(int(postures.max()) for postures in self.postures)

    def name(self, posture: int) -> str:
        return f'{NAME}{posture + 1}'

    def segments(self, index: int = 0) -> list[Segment]:
        """Of one performance. A segment never spans frames in which the person was not seen."""
        performance, postures = self.performances[index], self.postures[index]
        breaks = np.flatnonzero((np.diff(postures) != 0) | (np.diff(performance.frames) > 1)) + 1
        return [
            Segment(int(postures[first]), *performance.times[[first, after - 1]].tolist())
            for first, after in pairwise([0, *breaks, len(postures)])
        ]


def key_postures(
    performances: Sequence[DescriptorSequence], count: int | None = None
) -> KeyPostures:
    """The postures that the performances share: `count` of them, or as many as the elbow says."""
    check_count(count)
    places = embedded(performances)
    frames = np.concatenate(places)
    pace = np.concatenate([speeds(p, x.times) for p, x in zip(places, performances, strict=True)])
    chosen = _far_apart(frames)
    if count and count > len(chosen):
        raise InputError(f'{count} key postures need as many different frames, not {len(chosen)}')
    weights = _weights(frames[chosen], pace[chosen])
    fits = [
        KMeans(k, n_init=10, random_state=0).fit(frames[chosen], sample_weight=weights)
        for k in ([count] if count else range(1, min(ELBOW_AMONG, len(chosen)) + 1))
    ]
    spreads = np.sqrt([fit.inertia_ / weights.sum() for fit in fits])
    nearest = fits[0 if count else _elbow(spreads)].predict(frames)
    _, first, numbers = np.unique(nearest, return_index=True, return_inverse=True)
    in_order = np.argsort(np.argsort(first))[numbers]
    postures = np.split(in_order, np.cumsum([len(rows) for rows in places])[:-1])
    curve = () if count else tuple(spreads.tolist())
    return KeyPostures(tuple(performances), tuple(postures), tuple(places), curve)


def check_count(count: int | None) -> None:
    if count is not None and not 1 <= count <= MOST_POSTURES:
        raise InputError(f'the number of key postures must be 1 to {MOST_POSTURES}, not {count}')


def _far_apart(frames: Array) -> Array:
    """Each next frame is the least like those before, so a rare posture is never left out."""
    chosen, gaps = [0], np.full(len(frames), np.inf)
    while len(chosen) < MOST_FRAMES:
        gaps = np.minimum(gaps, cdist(frames[chosen[-1:]], frames)[0])
        if gaps.max() < 1e-4:
            break
        chosen.append(int(gaps.argmax()))
    return np.sort(chosen)


def _weights(frames: Array, pace: Array) -> Array:
    """A posture counts once however long it is held, and little if it is only passed through."""
    distances = cdist(frames, frames)
    repeats = np.exp(-((distances / (NEAR * distances.max() + 1e-9)) ** 2)).sum(1)
    brisk = np.quantile(pace, 0.8) + 1e-9
    return np.asarray(1 / repeats / (pace / brisk + 0.6) ** 2)


def _elbow(spreads: Array) -> int:
    """The index at which the curve's logarithm is furthest below its chord."""
    curve = np.log(np.maximum(spreads, 1e-3))
    below = np.linspace(curve[0], curve[-1], len(curve)) - curve
    enough = np.flatnonzero(spreads < SAME)
    bend = int(below.argmax()) if below.max() > 0 else len(curve) - 1
    return min(bend, int(enough[0])) if len(enough) else bend
