"""The one place that decides what a stamp means."""

from collections import deque
from collections.abc import Callable
from statistics import median_low
from typing import Literal, NamedTuple

LATE = 0.45  # seconds back that a frame can arrive out of order
LONGEST_GAP = 10.0  # seconds; a longer step may as well be the clock's, so it is not counted
MOST_LATE = 30  # frames in a row, after which the clock has stepped back
STALLED_AFTER = 15  # frames with one stamp
USUAL_PERIOD, LEAST_STEP = 1 / 30, 1e-3  # seconds


class Tick(NamedTuple):
    """A `jump` is a step of the clock, either way, and a `restart` a recording that starts again.
    How long either took is unknown, so it counts as one frame."""

    time: float  # steady seconds from the first frame; they rise with each frame that is not late
    kind: Literal['next', 'late', 'repeated', 'jump', 'restart']


class Clock:
    """It goes by stamps alone, so the same frames get the same times live and offline."""

    def __init__(self, stamp_ns: int | None = None) -> None:
        """`stamp_ns` is the moment to count from, if that is before the first frame."""
        self.time = 0.0
        self.period = USUAL_PERIOD  # the usual seconds between frames
        self.stamp_ns = self._before_ns = stamp_ns
        self._periods: deque[float] = deque(maxlen=9)
        self._late = self._repeats = 0

    @property
    def recent_period(self) -> float:
        """The period over the last three frames, so that one gap does not count, but two do."""
        return sorted([0.0, 0.0, *list(self._periods)[-3:]])[-2]

    @property
    def stalled(self) -> bool:
        return self._repeats >= STALLED_AFTER

    def tick(self, stamp_ns: int, is_new_scene: Callable[[], bool] = bool) -> Tick:
        """`is_new_scene` is asked when time steps back: the stamps of a looping bag and of a
        corrected clock look alike, but only in the first does the scene break off."""
        if self.stamp_ns is None:
            self.stamp_ns = self._before_ns = stamp_ns
            return Tick(self.time, 'next')
        delta, period = (stamp_ns - self.stamp_ns) / 1e9, self.period
        if -LATE < delta < 0 and self._late < MOST_LATE:
            self._late += 1
            return Tick(self.time, 'late')
        self._late = 0
        if delta == 0:
            self._repeats += 1
            self.time += period
            return Tick(self.time, 'repeated')
        # One stray stamp is a step away and a step back, and neither is time.
        before_ns = self.stamp_ns if self._before_ns is None else self._before_ns
        returned, skipped_back = stamp_ns > before_ns, stamp_ns > before_ns > self.stamp_ns
        repeats, self._repeats = self._repeats, 0
        self._before_ns, self.stamp_ns = self.stamp_ns, stamp_ns
        if delta > 0 and not skipped_back:
            self._periods.append(min(delta, LONGEST_GAP) / (repeats + 1))
            self.period = median_low(self._periods)
        if 0 < delta <= LONGEST_GAP and not skipped_back:
            self.time += max(delta - repeats * period, min(delta, LEAST_STEP))
            return Tick(self.time, 'next')
        self.time += period
        restarted = delta < 0 and not returned and is_new_scene()
        return Tick(self.time, 'restart' if restarted else 'jump')
