"""Tells a fall from going down on purpose, by how fast the last part of the way was.

Heights are shares of stature, so that short and tall people fare alike.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

LOOK_BACK = 3.5  # seconds that are remembered
LONGEST_GAP = 3.0  # seconds between upright and down that are still a fall
GAP = 0.55  # seconds; of a longer time unseen, only this much counts
FASTEST = 3.0  # statures a second
# To lying. Someone who lies down pauses on their knees or hands, however quickly they got that far.
WITHIN, DROP, DROP_FROM_A_BED, CENTROID_DROP, LANDED = 1.05, 0.24, 0.17, 0.11, 0.245
# To sitting, kneeling or crawling: faster than anyone lowers themselves.
PLUNGE = 0.6  # statures a second
STOPS_FOR, STOPPED = 0.3, 0.035
STAYS_FOR, BOUNCE = 0.25, 0.06  # a mask that loses the head for a frame is no descent


class Height(NamedTuple):
    time: float
    centroid: float
    top: float
    on_furniture: bool


class Descent:
    def __init__(self) -> None:
        self._heights: deque[Height] = deque(maxlen=500)
        self._skipped, self._jumped = 0.0, False

    def note_a_jump(self) -> None:
        """Of the clock, across which a leap may be two moments that are far apart."""
        self._jumped = True

    def add(self, height: Height) -> None:
        height = height._replace(time=height.time - self._skipped)
        if self._heights:
            last = self._heights[-1]
            elapsed = height.time - last.time
            leaps = self._jumped and abs(height.top - last.top) > FASTEST * elapsed + 0.05
            if leaps or elapsed > LONGEST_GAP:
                self._heights.clear()
            elif elapsed > GAP:
                self._skipped += elapsed - GAP
                height = height._replace(time=last.time + GAP)
        self._heights.append(height)
        self._jumped = False
        while height.time - self._heights[0].time > LOOK_BACK:
            self._heights.popleft()

    def is_a_fall(self) -> bool:
        if not self._heights:
            return False
        times, centroids, tops, on_furniture = np.array([*zip(*self._heights, strict=True)])
        levels = (centroids + tops) / 2  # which shows a fall from a chair better than either
        if np.ptp(levels) < DROP_FROM_A_BED:  # saves comparing each moment with each
            return False
        taken = times[:, None] - times  # from each column's moment to each row's
        afterwards = np.where((taken <= 0) & (taken >= -STAYS_FOR), levels, 0).max(1)
        afterwards[times > times[-1] - STAYS_FOR + 0.06] = np.inf  # too soon to say
        to_lying = (
            ((levels < LANDED) & (afterwards < LANDED + BOUNCE))[:, None]
            & (levels - levels[:, None] >= np.where(on_furniture, DROP_FROM_A_BED, DROP))
            & (centroids - centroids[:, None] >= CENTROID_DROP)
            & (taken <= WITHIN)
        )
        # On stairs the way down is as fast, but goes on.
        has_stopped = levels[times >= times[-1] - STOPS_FOR][0] - levels[-1] < STOPPED
        plunges = levels - afterwards[:, None] >= np.maximum(DROP, PLUNGE * taken)
        return bool(((to_lying & has_stopped | plunges) & (taken > 0)).any())

    def highest_top(self, seconds: float) -> float:
        """In that time before they were last seen; 0 if they were not seen for that long."""
        if not self._heights or self._heights[-1].time - self._heights[0].time < seconds:
            return 0.0
        return max(h.top for h in self._heights if self._heights[-1].time - h.time <= seconds)
