"""Small action models and the counting of repetitions, for bench.movement."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from posture_descriptor import DescribeSettings, Performance, train_actions
from posture_descriptor.learning.label_table import Row
from posture_descriptor.sequences.spotting import spot_all
from training.simulator.gestures import Performer, random_gesture
from training.simulator.snapshots import pinhole
from training.simulator.video import LEVEL, render_video

VIEWPOINT = replace(LEVEL, camera=pinhole(160, 120, 70))
FIRST_SEED = 2000  # the settings were chosen on lower ones


def small_models(
    train: Sequence[Row], test: Sequence[Row], performance: Callable[[Path], Performance]
) -> None:
    """The labels are shared out among the models. Each meets every test recording alone."""
    labels = np.random.default_rng(0).permutation(sorted({row.label for row in train})).tolist()
    for size in (2, 4):
        own, others = [], []
        for first in range(0, len(labels), size):
            rows = [row for row in train if row.label in labels[first : first + size]]
            model = train_actions([performance(r.recording) for r in rows], [r.label for r in rows])
            for row in test:
                found = [action.label for action in spot_all(model, performance(row.recording))]
                if row.label in model.labels:
                    own.append(found == [row.label])
                else:
                    others.append(bool(found))
        print(
            f'models of {size} actions: spot {np.mean(own):.3f} of their own once, and fire on '
            f'{np.mean(others):.3f} of {len(others)} others',
            flush=True,
        )


def rendered(performer: Performer, seed: int) -> Performance:
    frames = render_video([performer], viewpoint=VIEWPOINT, segmented=True, seed=seed)
    return Performance.of(frames, settings=DescribeSettings(segmented=True))


def repetitions(count: int) -> None:
    """Three people teach one random exercise, and a fourth does a set of it."""
    exact, errors = 0, []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        rng = np.random.default_rng(seed)
        exercise = random_gesture(rng)
        takes = [rendered(Performer(rng, [exercise]), seed) for _ in range(3)]
        pupil = Performer(rng, [exercise] * rng.integers(3, 9), rest=rng.uniform(0, 1))
        found = spot_all(train_actions(takes, ['exercise'] * 3), rendered(pupil, seed))
        if len(found) == len(pupil.spans):
            exact += 1
            errors += list(np.subtract([(a.start, a.end) for a in found], pupil.spans))
    start, end = np.abs(errors).mean(0)
    print(f'exact counts in {exact} of {count} sets; starts off by {start:.2f} s, ends {end:.2f} s')
