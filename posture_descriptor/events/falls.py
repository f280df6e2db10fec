"""What happens to one person over time: changes of posture, falls, and lying on the floor."""

from posture_descriptor.events.descent import LOOK_BACK, Descent, Height
from posture_descriptor.results import UNKNOWN, EventType, Posture

SETTLED_AFTER = 0.35  # seconds on the floor
UP_AFTER = 1.0  # seconds off it
FLOOR_LEVEL, LOW_CENTROID, FLAT = 0.2, 0.38, 0.5  # metres: the support, the centroid and the top


class FallDetector:
    def __init__(self) -> None:
        self.last_label = UNKNOWN  # the last one that was known
        self.descent = Descent()
        self._down_since: float | None = None
        self._last_down = 0.0
        self._raised: set[EventType] = set()

    def time_on_floor(self, stamp: float) -> float:
        return 0.0 if self._down_since is None else max(stamp - self._down_since, 0.0)

    def label_changed(self, label: str) -> bool:
        changed = label not in (UNKNOWN, self.last_label)
        self.last_label = label if changed else self.last_label
        return changed

    def update(
        self, posture: Posture, height: float, stamp: float, resting: bool, on_floor_after: float
    ) -> list[EventType]:
        """`height` is the centroid's; `resting` says that lying is normal where they are."""
        top, support = posture.person.top_height, posture.person.support_height
        self.descent.add(Height(stamp, height, (height + top) / 2, support >= FLOOR_LEVEL))
        low = support < FLOOR_LEVEL and height < LOW_CENTROID
        # The height alone must do if the label is unknown, or the model has none for lying.
        lying = posture.label == 'lying' or top < FLAT
        if not resting and low and (lying or self._down_since is not None):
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
        just_landed = 'fall' not in self._raised and SETTLED_AFTER <= down_for < LOOK_BACK
        if just_landed and self.descent.is_a_fall():
            events.append('fall')
        if 'on_floor' not in self._raised and down_for >= on_floor_after:
            events.append('on_floor')
        self._raised.update(events)
        return events
