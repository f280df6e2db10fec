"""Times our work as a share of MediaPipe Pose's."""

import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median

Timer = Callable[[], float]  # does the work once, and gives its CPU milliseconds a frame
ROUNDS = 7


@contextmanager
def mediapipe(python: Path) -> Iterator[Timer]:
    command = [python, '-I', Path(__file__).with_name('mediapipe_pose.py')]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def timer() -> float:
            process.stdin.write(b'\n')
            process.stdin.flush()
            return float(process.stdout.readline())

        yield timer


def shares(timers: Iterable[tuple[str, Timer]], reference: Timer) -> Iterator[str]:
    """The two take turns, since a shared machine's speed changes by the second."""
    for name, timer in timers:
        ours, theirs = [], [reference()]
        for _ in range(ROUNDS):
            ours.append(timer())
            theirs.append(reference())
        ratios = [2 * ms / sum(around) for ms, around in zip(ours, pairwise(theirs), strict=True)]
        yield (
            f'{name:40}{median(ours):5.2f} ms a frame, {median(ratios):.3f} '
            f"({min(ratios):.3f} to {max(ratios):.3f}) of MediaPipe's {median(theirs):.1f}"
        )
