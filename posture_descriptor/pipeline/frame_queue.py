"""The frames that wait their turn, and which of them to give up."""

from collections import deque
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from posture_descriptor.depth import Frame

PATIENCE = 1.0  # seconds that a frame waits for what belongs with it
MOST_HELD = 90  # frames that may do so


@dataclass
class QueuedFrame:
    message: Any
    frame: Frame | None = None  # once decoded
    arrived: float = field(default_factory=monotonic)


class FrameQueue:
    """A short delay is caught up with. Past `size` frames the node is too slow, and skips ahead."""

    def __init__(self, size: int) -> None:
        self.items: deque[QueuedFrame] = deque()
        self._size = size
        self._held = 0  # frames that are here through no slowness of ours
        self._held_since: float | None = None

    @property
    def stuck(self) -> bool:
        return self._held_since is not None and monotonic() - self._held_since >= PATIENCE

    def add(self, message: Any) -> None:
        self.items.append(QueuedFrame(message))

    def shed(self) -> int:
        """Gives the number of frames dropped."""
        count = len(self.items)
        if count <= self._size + self._held:
            return 0
        self.items, self._held = deque([self.items[-1]]), 0
        return count - 1

    def hold(self) -> int:
        """The first frame is not ready. Gives the number of frames that have waited in vain."""
        count, now = len(self.items), monotonic()
        self._held_since = self._held_since or now
        while self.items and (
            len(self.items) > MOST_HELD or now - self.items[0].arrived > PATIENCE
        ):
            self.items.popleft()
        self._held = len(self.items)
        if not self.items:
            self._held_since = None
        return count - len(self.items)

    def finish(self) -> None:
        """The first frame is dealt with."""
        self.items.popleft()
        self._held, self._held_since = min(self._held, len(self.items)), None
