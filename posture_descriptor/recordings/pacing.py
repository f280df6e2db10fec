"""Plays a recording at its own pace."""

import time
from collections.abc import Iterable, Iterator

from posture_descriptor.clock import LONGEST_GAP, USUAL_PERIOD
from posture_descriptor.depth import Frame


def paced(frames: Iterable[Frame]) -> Iterator[Frame]:
    due, last_ns = time.monotonic(), None
    for frame in frames:
        gap = 0.0 if last_ns is None else (frame.stamp_ns - last_ns) / 1e9
        # Late by a little, it catches up; held up for long, it does not then send a burst.
        due = max(due + (gap if 0 < gap <= LONGEST_GAP else USUAL_PERIOD), time.monotonic() - 0.5)
        time.sleep(max(due - time.monotonic(), 0))
        last_ns = frame.stamp_ns
        yield frame
