"""Counts what came in, what was lost and how long it took."""

from collections import deque
from statistics import median_low
from time import monotonic

SILENT_AFTER = 2.0  # seconds
WINDOW = 3.0  # seconds that rate and delay are taken over
OUTAGE_NS = 2 * 10**9  # a longer gap is a camera that stopped, and no loss


class TopicStatistics:
    def __init__(self) -> None:
        self.received = self.dropped = self.refused = self.lost = 0
        self.heard = monotonic()
        self._counted = 0, 0
        self._stamp_ns: int | None = None
        self._gaps: deque[int] = deque(maxlen=15)
        self._answers: deque[tuple[float, float]] = deque(maxlen=1000)

    @property
    def silence(self) -> float:
        return monotonic() - self.heard

    def resume(self) -> None:
        """After a pause of our own, which is neither silence nor loss."""
        self.heard, self._stamp_ns = monotonic(), None

    def is_falling_behind(self) -> bool:
        """Whether over a tenth of the frames since the last call went unanswered."""
        received, missed = self._counted
        self._counted = self.received, self.dropped + self.lost
        return self._counted[1] - missed > max(1, (self.received - received) / 10)

    def arrive(self, stamp_ns: int) -> None:
        """What never arrives can only be told from gaps in the stamps."""
        self.received += 1
        self.heard = monotonic()
        if self._stamp_ns is not None and 0 <= (gap := stamp_ns - self._stamp_ns) < OUTAGE_NS:
            self._gaps.append(gap)
            if period := median_low(self._gaps):
                self.lost += max(0, int(gap / period + 0.25) - 1)
        self._stamp_ns = stamp_ns

    def answer(self, arrived: float) -> None:
        now = monotonic()
        self._answers.append((now, now - arrived))

    def values(self) -> dict[str, object]:
        now = monotonic()
        recent = [(time, delay) for time, delay in self._answers if now - time < WINDOW]
        rate = (len(recent) - 1) / (recent[-1][0] - recent[0][0]) if len(recent) > 1 else 0.0
        return {
            'rate_hz': round(rate, 1),
            'delay_ms': round(1000 * max((delay for _, delay in recent), default=0.0), 1),
            'received': self.received,
            'dropped': self.dropped,
            'lost': self.lost,
            'refused': self.refused,
        }
