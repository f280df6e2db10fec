"""What every kind of recording offers."""

from collections.abc import Iterator
from typing import Protocol

from posture_descriptor.depth import Frame


class Recording(Protocol):
    @property
    def frame_count(self) -> int | None:
        """None if only reading it all would tell."""

    def __iter__(self) -> Iterator[Frame]:
        """From the start, in recorded order, holding one frame in memory."""
