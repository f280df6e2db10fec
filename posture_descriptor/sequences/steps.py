"""Finds the heel strikes in a bout, and what the legs do in each half-cycle."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from posture_descriptor.arrays import Array
from posture_descriptor.sequences.sequence import resampled
from posture_descriptor.sequences.strides import AHEAD, FEET, FRONT, LEFT, REAR, Bout, trend

TICK, BLUR = 0.005, 0.08  # seconds
# The front foot is furthest ahead just before it lands, and the rear one furthest behind after.
REAR_SHARE = 0.3
LEAST_SWING = 0.04  # metres that the reach rises and falls in a step
QUICKEST, SLOWEST = 0.25, 1.6  # seconds a step
MISSED = 1.6  # an interval of this many usual ones hides a step
SHORTEST_STEP, LEAST_WAY = 0.15, 0.5  # metres
# Steps from a heel strike, while that leg is the front one, and later while it is the rear one.
LANDING, LEAVING = np.linspace(-0.2, 0.45, 14), np.linspace(0.6, 1.1, 11)
PLANTED = -0.01, 0.91
PASSING = 0.22, 0.55  # the other leg swings by, and is hard to tell apart


@dataclass(frozen=True, eq=False)
class Steps:
    """Steps in a row. The arrays have a row for each heel strike, and one more at each end, whose
    time is only expected but whose half-cycle may be partly seen."""

    times: Array
    sides: Array  # 1 for left and -1 for right
    phases: Array  # of the half-cycles' columns, in steps from the strike
    half_cycles: Array  # phases x bands x (ahead, left), from an even walk; NaN where unseen
    places: Array  # metres along the way, of each planted foot; NaN if unseen
    period: float  # mean seconds a step
    length: float  # mean metres a step
    facing: float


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
    rows = (times[0] <= bout.times) & (bout.times <= times[-1])
    count = np.interp(bout.times[rows], times, numbers)
    travelled, legs = bout.travelled[rows], bout.legs[rows]
    length = float(np.polyfit(count, travelled, 1)[0])
    if length < SHORTEST_STEP or np.ptp(travelled) < LEAST_WAY:
        return None

    # The leg nearer the camera is followed, since it may hide the other.
    leg, phases = (REAR, LEAVING) if bout.facing < -0.5 else (FRONT, LANDING)
    even = trend(travelled, count, 1.0)[0]
    followed = legs[:, :, leg].copy()
    followed[..., AHEAD] += (travelled - even)[:, None]
    at = numbers[:, None] + phases
    half_cycles = resampled(followed.reshape(len(count), -1), count, at.ravel())
    half_cycles = half_cycles.reshape(*at.shape, *followed.shape[1:])
    half_cycles[(at < count[0]) | (at > count[-1])] = np.nan
    feet = half_cycles[:, :, FEET, AHEAD] + np.interp(at, count, even)
    places = mean_of_seen(feet[:, within(phases, PLANTED) & ~within(phases, PASSING)].T)
    if (seen := np.isfinite(places)).sum() > 2:  # the trunk's near side shifts as it passes by
        length = float(np.polyfit(numbers[seen], places[seen], 1)[0])

    # Sides alternate, so all frames vote on the one question of which comes first.
    apart = legs[:, :, FRONT] - legs[:, :, REAR]
    vote = (apart[..., LEFT] * apart[..., AHEAD]).sum(1) @ np.cos(np.pi * count)
    sides = (1 if vote > 0 else -1) * (-1) ** numbers
    return Steps(times, sides, phases, half_cycles, places, period, length, bout.facing)


def within(phases: Array, span: tuple[float, float]) -> Array:
    return (span[0] < phases) & (phases < span[1])


def mean_of_seen(values: Array) -> Array:
    """Over the first axis; NaN, with no warning, where all are NaN."""
    counts = np.isfinite(values).sum(0)
    return np.where(counts, np.nansum(values, 0) / np.maximum(counts, 1), np.nan)
