"""The summary part of bench.movement."""

from collections import Counter
from collections.abc import Iterable
from math import cos, inf, radians, sin
from pathlib import Path

import numpy as np

from posture_descriptor import (
    Classifier,
    Describer,
    DescribeSettings,
    Frame,
    Model,
    Summary,
    open_recording,
)
from posture_descriptor.pipeline.playback import play
from posture_descriptor.sequences.chair_tests import chair_tests
from posture_descriptor.sequences.summary import Episode
from training.simulator.chair_tests import Sitter
from training.simulator.video import bare_room, render_video

TESTS = 'five_times_sit_to_stand', 'chair_stand_30_s', 'timed_up_and_go'
FIRST_SEED = 2000  # the settings were chosen on lower ones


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


def episodes_of(frames: Iterable[Frame], segmented: bool = False) -> list[Episode]:
    model, summary = Model.load(), Summary()
    steps = play(
        frames, Describer(model.grid, DescribeSettings(segmented=segmented)), Classifier(model)
    )
    return [episode for step in steps for episode in summary.add(step.report)] + summary.finish()


def simulated(count: int, fps: float = 15) -> None:
    for name in TESTS:
        errors = []
        for seed in range(FIRST_SEED, FIRST_SEED + (count // 2 if '30' in name else count)):
            sitter, truth = random_test(name, seed)
            things = [*bare_room(6.5, 7), *sitter.chair]
            tests = chair_tests(
                episodes_of(render_video([sitter], things=things, fps=fps, seed=seed))
            )
            results = [
                t.rises if '30' in name else t.end - t.start for t in tests if t.name == name
            ]
            errors.append(results[0] - truth if results else inf)
        print(
            f'{name}: {np.sum(np.abs(errors) <= 0.3)} of {len(errors)} within 0.3, '
            f'mean error {np.abs(errors).mean():.2f}: {np.round(errors, 2).tolist()}',
            flush=True,
        )


def real(utd: Path) -> None:
    found = Counter()
    for path in sorted(utd.glob('a2[2457]_*.npz')):
        kinds = [getattr(e, 'kind', '') for e in episodes_of(open_recording(path), segmented=True)]
        found[f'{path.name[:3]} with {kinds.count("sit_to_stand")} rises'] += 1
    print(f'UTD-MHAD takes: {dict(found)}')
