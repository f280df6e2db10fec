"""The summary part of bench.movement."""

from math import cos, radians, sin

import numpy as np

from training.simulator.chair_tests import Sitter

TESTS = 'five_times_sit_to_stand', 'chair_stand_30_s', 'timed_up_and_go'


def random_test(name: str, seed: int) -> tuple[Sitter, float]:
    """From brisk to frail, and the test's true result."""
    rng = np.random.default_rng([seed, TESTS.index(name)])
    pace, heading, at = rng.uniform(0.8, 2.2), rng.uniform(90, 270), (rng.uniform(3, 4), 0)
    if name == 'timed_up_and_go':
        at = 3.8 - 1.5 * cos(radians(heading)), -1.5 * sin(radians(heading))
    sitter = Sitter(at, heading, rng.uniform(1.55, 1.9), seed)
    if name == 'timed_up_and_go':
        sitter.rise(pace).go_and_return(speed=1.1 / pace).sit(pace).stay(1.5)
        return sitter, sitter.sittings[0][1] - sitter.rises[0][0]
    while len(sitter.rises) < 5 or (name == 'chair_stand_30_s' and sitter.duration < 31.5):
        up, down = pace * rng.uniform(0.85, 1.15, 2)
        sitter.rise(up).stay(rng.uniform(0, 0.3)).sit(down).stay(rng.uniform(0, 0.5))
    start = sitter.stay(1).rises[0][0]
    if name == 'chair_stand_30_s':
        return sitter, sum(np.mean(rise) <= start + 30 for rise in sitter.rises)
    return sitter, sitter.rises[4][1] - start
