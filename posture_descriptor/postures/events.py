"""What happens to one person over time: changes of posture, falls, and lying on the floor."""

from collections import deque

from posture_descriptor.results import UNKNOWN, EventType, Posture

LOOK_BACK = 2.5  # seconds before landing in which the descent is sought
LONGEST_GAP = 0.55  # seconds without a sighting that a descent may span
DROP, SPEED = 0.3, 0.9  # metres that the centroid sinks, and its least mean speed over them
SETTLED_AFTER = 0.35  # seconds on the floor
UP_AFTER = 1.0  # seconds off it
FLOOR_LEVEL, LOW_CENTROID = 0.2, 0.36  # metres


class Watcher:
    def __init__(self) -> None:
        self.last_label = UNKNOWN  # the last one that was known
        self._heights: deque[tuple[float, float]] = deque(maxlen=1000)
        self._down_since: float | None = None
        self._last_down = 0.0
        self._raised: set[EventType] = set()

    def time_on_floor(self, stamp: float) -> float:
        return 0.0 if self._down_since is None else max(stamp - self._down_since, 0.0)

    def label_changed(self, label: str) -> bool:
        changed = label not in (UNKNOWN, self.last_label)
        self.last_label = label if changed else self.last_label
        return changed

    def forget_descent(self) -> None:
        self._heights.clear()

    def update(
        self, posture: Posture, height: float, stamp: float, resting: bool, on_floor_after: float
    ) -> list[EventType]:
        """`height` is the centroid's; `resting` says that lying is normal where they are."""
        if self._heights and stamp - self._heights[-1][0] > LONGEST_GAP:
            self._heights.clear()
        self._heights.append((stamp, height))
        while stamp - self._heights[0][0] > LOOK_BACK:
            self._heights.popleft()

        low = posture.person.support_height < FLOOR_LEVEL and height < LOW_CENTROID
        if not resting and low and (posture.label == 'lying' or self._down_since is not None):
            return self._while_down(stamp, on_floor_after)
        if self._down_since is None or (self._raised and stamp - self._last_down < UP_AFTER):
            return []
        events: list[EventType] = ['recovered'] if self._raised else []
        self._down_since, self._raised = None, set()
        return events

    def _while_down(self, stamp: float, on_floor_after: float) -> list[EventType]:
        self._last_down = stamp
        if self._down_since is None:
            self._down_since = stamp
        down_for = self.time_on_floor(stamp)
        events: list[EventType] = []
        if 'fall' not in self._raised and SETTLED_AFTER <= down_for < LOOK_BACK and self._fell():
            events.append('fall')
        if 'on_floor' not in self._raised and down_for >= on_floor_after:
            events.append('on_floor')
        self._raised.update(events)
        return events

    def _fell(self) -> bool:
        return any(
            before - after >= max(DROP, SPEED * (end - start))
            for start, before in self._heights
            for end, after in self._heights
            if end > start
        )
