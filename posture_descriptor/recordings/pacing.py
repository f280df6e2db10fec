"""The pace at which live frames, and those of a played recording, are handed on."""

import time
from collections.abc import Iterable, Iterator

from posture_descriptor.clock import LONGEST_GAP, USUAL_PERIOD
from posture_descriptor.depth import Frame

# Seconds. The first frame after a sleep costs half as much again as the next, since the processor's
# caches have gone cold. So frames are taken a few at a time, and none is dropped.
WAKE_EVERY = 0.1


def doze() -> None:
    time.sleep(-time.monotonic() % WAKE_EVERY)


def paced(frames: Iterable[Frame]) -> Iterator[Frame]:
    due, last_ns = time.monotonic(), None
    for frame in frames:
        gap = 0.0 if last_ns is None else (frame.stamp_ns - last_ns) / 1e9
        # Late by a little, it catches up; held up for long, it does not then send a burst.
        due = max(due + (gap if 0 < gap <= LONGEST_GAP else USUAL_PERIOD), time.monotonic() - 0.5)
        while time.monotonic() < due:
            doze()
        last_ns = frame.stamp_ns
        yield frame
