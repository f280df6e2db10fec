"""Lines up two performances by dynamic time warping, and finds where they differ."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import find_objects, label

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import HEIGHT_PER_STATURE
from posture_descriptor.errors import InputError
from posture_descriptor.sequences.sequence import (
    DescriptorSequence,
    batches,
    embedded,
    resampled,
    softened,
    speeds,
)
from posture_descriptor.sequences.warping import warp

MAX_FRAMES = 10_000  # the table of ways through holds two bits for each pair of frames
# The price of holding one performance while the other runs: this times the distance, or unlike
# movements would each be matched with the other's rest, and this share of the mean distance.
HOLDING, OFF_DIAGONAL = 1.5, 0.1
STIFFNESS = 0.3
DIFFERENT = 0.3  # a distance that repeats of one movement seldom reach


class Difference(NamedTuple):
    """A stretch in which the postures differ. Times are seconds in each recording."""

    start: float
    end: float
    other_start: float
    other_end: float
    distance: float  # the greatest
    height: float  # of the greatest difference, as a share of stature
    side: str  # of the greatest difference, as the camera sees it: left or right


@dataclass(frozen=True, eq=False)
class Alignment:
    """The arrays have a row for each frame of the first performance."""

    first: DescriptorSequence
    second: DescriptorSequence
    times: Array  # the matching moment of the second, in its own seconds
    partners: Array  # the row of the second that is nearest to that moment
    gaps: Array  # frames x sections x (left, right): the squared distance to that row
    constant: float  # the distance that stays throughout, as from build; `gaps` leaves it out

    @property
    def distances(self) -> Array:
        """From 0 for equal postures to 1.4 for ones that share no cell."""
        return np.asarray(np.sqrt(self.gaps.sum((1, 2))))

    def differences(self, least: float = DIFFERENT) -> list[Difference]:
        distances, found = self.distances, []
        for (rows,) in find_objects(label(distances > least)[0]):
            gap, ends = self.gaps[rows].sum(0), [rows.start, rows.stop - 1]
            section = int(gap.sum(1).argmax())
            times = np.r_[self.first.times[ends], self.times[ends]].tolist()
            peak, height = (
                float(distances[rows].max()),
                (section + 0.5) / len(gap) * HEIGHT_PER_STATURE,
            )
            side = ('left', 'right')[int(gap[section].argmax())]
            found.append(Difference._make([*times, peak, height, side]))
        return found

    def as_json(self) -> dict[str, Any]:
        columns = {
            'frame': self.first.frames,
            'time': self.first.times,
            'other_frame': self.second.frames[self.partners],
            'other_time': self.times,
            'distance': self.distances,
        }
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return {
            'distance': float(self.distances.mean()),
            'constant': self.constant,
            'differences': [difference._asdict() for difference in self.differences()],
            'matches': [dict(zip(columns, row, strict=True)) for row in rows],
        }


def align(first: DescriptorSequence, second: DescriptorSequence) -> Alignment:
    """Both are taken to show the same movement from start to end."""
    for performance in (first, second):
        check_length(len(performance.times))
        if len(performance.times) < 2:
            raise InputError('a performance needs the person in two frames or more')
    count = max(len(first.times), len(second.times))
    clocks = [np.linspace(item.times[0], item.times[-1], count) for item in (first, second)]
    # On clocks of equal length, the diagonal is an even stretch of one onto the other.
    ours, theirs = (
        resampled(places, item.times, clock)
        for places, item, clock in zip(
            embedded([first, second]), (first, second), clocks, strict=True
        )
    )
    steps = _evened(_matches(*_without_build(ours, theirs)), speeds(ours, clocks[0]))
    times = np.interp(first.times, clocks[0], np.interp(steps, np.arange(count), clocks[1]))
    partners = np.interp(times, second.times, np.arange(len(second.times))).round().astype(int)

    def change(rows: slice) -> Array:
        return softened(first.occupancy[rows]) - softened(second.occupancy[partners[rows]])

    parts = batches(len(partners))
    constant = np.median(change(slice(None, None, len(parts))), axis=0)
    wedges = np.concatenate(
        [((change(rows) - constant) ** 2).reshape(-1, *first.grid.shape).sum(2) for rows in parts]
    )
    # Sectors run anticlockwise from the line of sight, so the first half is on the camera's left.
    gaps = np.stack([half.sum(2) for half in np.array_split(wedges, 2, axis=2)], 2)
    return Alignment(first, second, times, partners, gaps, float(np.linalg.norm(constant)))


def check_length(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise InputError(f'it has more than {MAX_FRAMES} frames, which is too long to align')


def _without_build(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """Two bodies differ by about the same in every posture, and a first matching shows by what."""
    rough = _matches(ours, theirs).round().astype(int)
    return ours, theirs - np.median(theirs[rough] - ours, axis=0)


def _matches(ours: Array, theirs: Array) -> Array:
    """For each of our rows, the mean of their rows that the cheapest way pairs it with."""
    count = len(ours)
    penalty = OFF_DIAGONAL * np.linalg.norm(ours - theirs.mean(0), axis=1).mean() + 1e-6
    squares = (theirs**2).sum(1)
    moves = np.empty((count, 2, (count + 7) // 8), np.uint8)
    costs = (np.sqrt(np.maximum(squares - 2 * theirs @ row + row @ row, 0)) for row in ours)
    warp(((cost, HOLDING * cost + penalty) for cost in costs), moves)
    pairs = [(count - 1, count - 1)]
    while pairs[-1] != (0, 0):
        index, other = pairs[-1]
        ours_alone, theirs_alone = (moves[index, :, other // 8] >> other % 8 & 1).tolist()
        pairs.append((index, other - 1) if theirs_alone else (index - 1, other - 1 + ours_alone))
    indices, others = np.array(pairs).T
    return np.asarray(np.bincount(indices, others) / np.bincount(indices))


def _evened(matches: Array, pace: Array) -> Array:
    """While the person keeps still any match is as good, so time is shared out evenly there."""
    trust = (pace / (np.quantile(pace, 0.9) + 1e-9)) ** 2
    diagonal = np.arange(len(matches))
    lead = matches - diagonal
    trust[[0, -1]], lead[[0, -1]] = 1e6, 0
    bands = np.array([np.full(len(trust), -STIFFNESS), trust + 2 * STIFFNESS])
    even = diagonal + solveh_banded(bands, trust * lead)
    return np.asarray(np.maximum.accumulate(even))
