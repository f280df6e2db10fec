"""Finds the heel strikes in a bout, and where each foot is planted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from posture_descriptor.arrays import Array
from posture_descriptor.sequences.strides import AHEAD, FEET, FRONT, LEFT, REAR, Bout

TICK, BLUR = 0.005, 0.08  # seconds
# The front foot is furthest ahead just before it lands, and the rear one furthest behind after.
REAR_SHARE = 0.3
LEAST_SWING = 0.04  # metres that the reach rises and falls in a step
QUICKEST, SLOWEST = 0.25, 1.6  # seconds a step
MISSED = 1.6  # an interval of this many usual ones hides a step
SHORTEST_STEP, LEAST_WAY = 0.15, 0.5  # metres
PLANTED = 0.85  # steps from its heel strike, for which a foot lies flat
LANDS = 0.45, 0.08  # steps ahead of the trunk, and metres to its own side: where to look first
FOOTPRINT = 0.22, 0.11  # metres around a foot's middle, along the way and across it
FEWEST_POINTS, MOST_WOBBLE = 3, 0.035  # of a planted foot that is well seen; metres


@dataclass(frozen=True, eq=False)
class Steps:
    """Steps in a row. The arrays have a row for each heel strike, and one more at each end, whose
    time is only expected but whose foot may be seen."""

    times: Array
    sides: Array  # 1 for left and -1 for right
    prints: Array  # each planted foot's (ahead, left) in metres; NaN unless it is well seen
    axes: Array  # of its bout
    period: float  # mean seconds a step
    length: float  # mean metres a step


def reach_of(bout: Bout) -> tuple[Array, Array]:
    """Times, and how far the feet reach. It peaks at each heel strike."""
    ticks, feet = np.arange(bout.times[0], bout.times[-1], TICK), bout.legs[:, FEET, :, AHEAD]
    reach = np.interp(ticks, bout.times, feet[:, FRONT] - REAR_SHARE * feet[:, REAR])
    return ticks, gaussian_filter1d(reach, BLUR / TICK, mode='nearest')


def steps_of(bout: Bout) -> Iterator[Steps]:
    ticks, reach = reach_of(bout)
    swing = max(LEAST_SWING, 0.2 * float(np.ptp(np.quantile(reach, [0.1, 0.9]))))
    strikes, passings = (
        ticks[find_peaks(sign * reach, prominence=swing, distance=QUICKEST / TICK)[0]]
        for sign in (1, -1)
    )
    intervals = np.r_[np.diff(strikes), np.diff(passings)]
    if not (len(strikes) and len(intervals)):
        return
    longest = min(MISSED * np.median(intervals), SLOWEST)
    runs = np.split(strikes, np.flatnonzero(np.diff(strikes) > longest) + 1)
    for run in runs:
        # A single cycle may show one strike only, between the two times that the legs pass.
        near = passings[abs(passings - run.mean()) < longest] if len(run) < 3 else []
        beats = np.r_[np.diff(run), np.diff(near)]
        if len(beats) and (period := float(beats.mean())) <= longest:
            steps = _measured(bout, np.r_[run[0] - period, run, run[-1] + period], period)
            if steps:
                yield steps


def _measured(bout: Bout, times: Array, period: float) -> Steps | None:
    numbers = np.arange(len(times))
    rows = np.flatnonzero((times[0] <= bout.times) & (bout.times <= times[-1]))
    count, travelled = np.interp(bout.times[rows], times, numbers), bout.trunk[rows, AHEAD]
    length = float(np.polyfit(count, travelled, 1)[0])
    if length < SHORTEST_STEP or np.ptp(travelled) < LEAST_WAY:
        return None

    # Sides alternate, so all frames vote on the one question of which comes first.
    apart = bout.legs[rows, :, FRONT] - bout.legs[rows, :, REAR]
    vote = (apart[..., LEFT] * apart[..., AHEAD]).sum(1) @ np.cos(np.pi * count)
    sides = (1 if vote > 0 else -1) * (-1) ** numbers

    middle = np.median(np.hstack([bout.ankles[row][LEFT] for row in rows]))
    prints = np.full((len(times), 2), np.nan)
    for number, side in zip(numbers, sides, strict=True):
        planted = (number < count) & (count < number + PLANTED)
        if planted.sum() > 1:
            ahead = np.mean(travelled[planted] + length * (number + LANDS[0] - count[planted]))
            guess = np.array([ahead, middle + side * LANDS[1]])
            prints[number] = _footprint([bout.ankles[row] for row in rows[planted]], guess)
    # The trunk's near side shifts as it passes the camera, so the feet know the length better.
    if (seen := np.isfinite(prints[:, AHEAD])).sum() > 3:
        terms = np.array([numbers, sides, np.ones(len(times))]).T
        length = float(np.linalg.lstsq(terms[seen], prints[seen, AHEAD], rcond=None)[0][0])
    return Steps(times, sides, prints, bout.axes, period, length)


def _footprint(frames: list[Array], place: Array) -> Array:
    """Mean shift over the frames in which the foot is planted. The other foot only passes by."""

    def near(points: Array) -> Array:
        return points[:, np.hypot(*((points.T - place) / FOOTPRINT).T) < 1]

    everything = np.hstack(frames)
    for _ in range(5):
        if (points := near(everything)).size:
            place = points.mean(1)
    places = [points.mean(1) for points in map(near, frames) if points.shape[1] >= FEWEST_POINTS]
    if len(places) < max(2, len(frames) / 2) or np.std(places, 0)[AHEAD] > MOST_WOBBLE:
        return np.full(2, np.nan)
    return np.asarray(np.mean(places, 0))
