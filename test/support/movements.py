"""Simulated gestures and walks, segmented and small, each rendered once."""

from dataclasses import replace
from functools import cache
from math import cos, pi, sin

import numpy as np

from posture_descriptor import DescribeSettings, Performance, train_actions
from training.simulator.body import Body
from training.simulator.figures import put_down
from training.simulator.skeleton import Pose
from training.simulator.snapshots import pinhole
from training.simulator.video import LEVEL, render_video
from training.simulator.walks import Walk

SMALL = replace(LEVEL, camera=pinhole(160, 120, 70))
SEGMENTED = DescribeSettings(segmented=True)
# The arm (0 is the left), and its raise and direction in degrees as the gesture goes from 0 to 1.
GESTURES = {
    'clockwise': (1, lambda s: (90 - 40 * cos(2 * pi * s), 20 + 45 * sin(2 * pi * s))),
    'anticlockwise': (1, lambda s: (90 - 40 * cos(2 * pi * s), 20 - 45 * sin(2 * pi * s))),
    'right_up': (1, lambda s: (50 + 110 * sin(pi * s), 85)),
    'left_up': (0, lambda s: (50 + 110 * sin(pi * s), 85)),
}


class Gesturer:
    """Does each gesture in turn, with a rest before and after. Is rendered like an Actor."""

    def __init__(self, *names, seconds=1.6, rest=0.3, seed=0):
        rng = np.random.default_rng(seed)
        self._body, self._heading = Body(rng, rng.uniform(1.6, 1.85)), rng.uniform(170, 190)
        self._names, self._seconds, self._rest = names, seconds, rest
        self.duration = len(names) * (seconds + rest) + rest

    def figure(self, time):
        index, since = divmod(time, self._seconds + self._rest)
        share, pose = (since - self._rest) / self._seconds, Pose()
        if share > 0 and index < len(self._names):
            arm, angles = GESTURES[self._names[int(index)]]
            raised = Pose()
            raised.arms[arm] = *angles(np.clip((share - 0.15) / 0.7, 0, 1)), 0, 10
            pose = pose.towards(raised, min(1, min(share, 1 - share) / 0.15))
        return put_down(self._body, pose, 'standing', (2.6, 0, 0), self._heading)


@cache
def gesturing(*names, fps=15, seed=0, **timing):
    actor = Gesturer(*names, seed=seed, **timing)
    return tuple(render_video([actor], viewpoint=SMALL, segmented=True, fps=fps, seed=seed))


@cache
def walking(at=(5, 0), heading=180, *, fps=15, steps=4.6, **options):
    """The walk, which knows the truth, and its frames."""
    walk = Walk(at, heading, steps=steps, **options)
    return walk, tuple(render_video([walk], viewpoint=LEVEL, segmented=True, fps=fps))


def performed(frames, **options):
    return Performance.of(frames, settings=SEGMENTED, with_points=True, **options)


@cache
def gesture_model():
    """Of three people."""
    takes = [(name, seed) for name in GESTURES for seed in range(3)]
    performances = [performed(gesturing(name, seed=seed)) for name, seed in takes]
    return train_actions(performances, [name for name, _ in takes])
