"""Finds one person's rises from a seat, and their sitting down, and times them.

The labels say that it happened, and the path of the centroid says when. Sitting down is measured
as a rise played backwards.
"""

from collections import deque
from typing import Literal, NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.results import Posture

UPRIGHT = 'standing', 'hand_raised'
SLOWEST, SETTLED = 8.0, 2.5  # seconds looked at before the label changes, and after
LEANING = 3.0  # seconds, at the most, from sitting back to half way up
LEAST_CLIMB = 0.1  # metres, of the centroid
SEATED_SHARE = 0.5  # of the low frames; a squat passes for sitting only in a few
CLIMB_WEIGHT = 0.2  # beside the way forward, for someone who rises without leaning
SOFT_START, SOFT_END = 0.1, 0.75  # a movement outlasts its straight part by these shares of a half

Kind = Literal['sit_to_stand', 'stand_to_sit']


class Transfer(NamedTuple):
    """A rise lasts from the first lean forward until upright."""

    kind: Kind
    person_id: int
    start: float
    end: float
    seat: tuple[float, float]


class Transfers:
    def __init__(self, person_id: int) -> None:
        self._id = person_id
        self._rows: deque[tuple[float, ...]] = deque()  # time, x, y, z, and 1 if on a seat
        self._is_up: bool | None = None
        self._since = -np.inf  # of the last change but one
        self._changed = -np.inf
        self._extreme = 0.0  # the lowest while seated, or the highest while up
        self._is_due = False

    def update(self, time: float, place: tuple[float, ...], posture: Posture) -> list[Transfer]:
        is_seat = posture.frame_label == 'sitting' and not posture.time_on_floor
        self._rows.append((time, *place, is_seat))
        while self._rows[0][0] < time - SLOWEST - SETTLED:
            self._rows.popleft()
        is_up = posture.label in UPRIGHT
        # Half way up the label may flicker, so the body must have moved as well.
        height = place[2]
        self._extreme = (max if self._is_up else min)(self._extreme, height)
        has_moved = self._is_up is None or abs(height - self._extreme) >= LEAST_CLIMB
        has_changed = (is_up or posture.label == 'sitting') and is_up != self._is_up and has_moved
        found = self.finish() if has_changed or time > self._changed + SETTLED else []
        if has_changed:
            self._is_due, self._is_up = self._is_up is not None, is_up
            self._since, self._changed, self._extreme = self._changed, time, height
        elif posture.label == 'lying' and not self._is_due:
            self._is_up = None
        return found

    def finish(self) -> list[Transfer]:
        """The one that is still waiting for the person to settle."""
        if not self._is_due:
            return []
        self._is_due = False
        sign = 1 if self._is_up else -1
        rows = np.array([row for row in self._rows if row[0] >= self._since])[::sign]
        timed = _rise(sign * rows[:, 0], rows[:, 1:4], rows[:, 4], sign * self._changed)
        if timed is None:
            return []
        start, end = sorted(sign * time for time in timed[:2])
        kind: Kind = 'sit_to_stand' if self._is_up else 'stand_to_sit'
        return [Transfer(kind, self._id, start, end, timed[2])]


def _rise(
    times: Array, places: Array, on_seat: Array, changed: float
) -> tuple[float, float, tuple[float, float]] | None:
    """Its start, its end and the seat, if the rows show one at about the time `changed`."""
    heights = places[:, 2]
    before, after = times <= changed, (changed <= times) & (times <= changed + SETTLED)
    if not (on_seat[before].any() and after.any()):
        return None
    low, high = np.median(heights[before & (on_seat > 0)]), np.quantile(heights[after], 0.75)
    if high - low < LEAST_CLIMB:
        return None
    climbed = (heights - low) / (high - low)
    lows = np.flatnonzero(climbed[: np.argmax(after & (climbed >= 0.9))] < 0.5)
    if not len(lows):
        return None
    last_low = lows[-1]
    pair = slice(last_low, last_low + 2)
    half = float(np.interp(0.5, climbed[pair], times[pair]))
    down = (times < half) & (climbed < 0.25)
    seated = down & (on_seat > 0)
    if seated.sum() <= SEATED_SHARE * down.sum():
        return None

    seat = np.median(places[seated, :2], 0)
    way = places[last_low + 1, :2] - seat
    ahead = places[:, :2] @ way / (np.hypot(*way) + 0.02) + CLIMB_WEIGHT * heights
    rows = (times[last_low] - LEANING <= times) & (times <= times[last_low + 1])
    start = _setting_off(times[rows], ahead[rows])
    rows = (times[last_low] <= times) & (times <= half + max(1.2 * (half - start), 0.8))
    end = -_setting_off(-times[rows][::-1], -heights[rows][::-1])
    start, end = start - SOFT_START * (half - start), end + SOFT_END * (end - half)
    start, end = np.clip((start, end), (times[0], half), (half, times[-1])).tolist()
    return start, end, tuple(seat.tolist())


def _setting_off(times: Array, values: Array) -> float:
    """The corner of the best fit that is level and then rises evenly."""
    first = int(np.argmax(values <= np.quantile(values, 0.15)))
    times, values = times[first:], values[first:] - values[first:].mean()
    corners = np.linspace(times[0], times[-1], 100, endpoint=False)
    ramps = np.maximum(times - corners[:, None], 0)
    ramps -= ramps.mean(1, keepdims=True)
    return float(corners[np.argmax(ramps @ values / (np.linalg.norm(ramps, axis=1) + 1e-9))])
