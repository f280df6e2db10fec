"""The gait part of bench.movement."""

from collections.abc import Sequence
from contextlib import suppress
from math import cos, radians, sin
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from posture_descriptor import (
    DescribeSettings,
    InputError,
    Performance,
    measure_gait,
    open_recording,
)
from training.simulator.video import LEVEL, ON_A_WALL, render_video
from training.simulator.walks import Walk

WAYS = {'towards': (180,), 'across': (90, 270)}  # headings
LENGTH, MIDDLE = 3.0, 3.6  # metres: of a walk, and from the camera to its middle
ASYMMETRY, PASSES = 0.1, 3
FIRST_SEED = 2000  # the settings were chosen on lower ones


def random_walk(way: str, seed: int, number: int = 0) -> Walk:
    """One of a walker's passes. Odd seeds have one step longer than the other."""
    rng = np.random.default_rng([seed, len(way)])
    own = np.random.default_rng([seed, len(way), number + 1])
    heading = own.choice(WAYS[way]) + own.uniform(-10, 10)
    stature, step = rng.uniform(1.55, 1.9), rng.uniform(0.32, 0.43)
    return Walk(
        (MIDDLE - LENGTH / 2 * cos(radians(heading)), -LENGTH / 2 * sin(radians(heading))),
        heading,
        steps=LENGTH / step / stature,
        cadence=rng.uniform(90, 125),
        step=step,
        asymmetry=seed % 2 * rng.choice([-ASYMMETRY, ASYMMETRY]),
        unevenness=0.02,
        first_strike=own.uniform(0, 1),
        stature=stature,
        seed=seed * PASSES + number,
    )


def rendered(walk: Walk, seed: int, fps: float, segmented: bool) -> Performance:
    viewpoint = LEVEL if segmented else ON_A_WALL
    frames = render_video([walk], viewpoint=viewpoint, fps=fps, segmented=segmented, seed=seed)
    return Performance.of(frames, settings=DescribeSettings(segmented=segmented), with_points=True)


def joined(passes: Sequence[Performance]) -> Performance:
    """As one recording, with time out of view between them."""
    times = np.concatenate([part.times + 10 * index for index, part in enumerate(passes)])
    return Performance(
        np.arange(len(times)),
        times,
        np.concatenate([part.occupancy for part in passes]),
        tuple(person for part in passes for person in part.detections),
        tuple(points for part in passes for points in part.points),
    )


def simulated(way: str, count: int, fps: float = 15) -> None:
    """In a room. Each walker's passes make one recording of about a dozen steps."""
    errors, indices, held, slips = [], [], [], []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        walks = [random_walk(way, seed, number) for number in range(PASSES)]
        gait = measure_gait(joined([rendered(walk, seed, fps, False) for walk in walks]))
        strikes = [time + 10 * n for n, walk in enumerate(walks) for time, _ in walk.strikes]
        errors += [1000 * abs(step.time - np.array(strikes)).min() for step in gait.steps]
        truths = {'symmetry_index': seed % 2 * ASYMMETRY}
        truths |= {'cadence': 60 * walks[0].steps / walks[0].duration, 'speed': walks[0].speed}
        slips.append([getattr(gait, name) / truths[name] - 1 for name in ('cadence', 'speed')])
        if gait.symmetry_index is not None:
            indices.append((seed % 2, gait.symmetry_index))
            held.append([np.ptp(gait.interval(n)) >= np.ptp([*gait.interval(n), truth])
                         for n, truth in truths.items()])  # fmt: skip
    cadence_error, speed_error = np.abs(slips).mean(0)
    print(
        f'{way}: an index for {len(indices)} of {count}, '
        f'AUC {roc_auc_score(*np.transpose(indices)):.3f}, '
        f'intervals of index, cadence and speed hold the truth in {np.sum(held, 0)}; '
        f'{len(errors)} strikes, mean error {np.mean(errors):.0f} ms; '
        f'cadence off by {cadence_error:.1%}, speed by {speed_error:.1%}',
        flush=True,
    )


def real(name: str, paths: Sequence[Path], segmented: bool) -> None:
    gaits, settings = [], DescribeSettings(segmented=segmented)
    for path in paths:
        with suppress(InputError):
            frames = open_recording(path)
            gaits.append(measure_gait(Performance.of(frames, settings=settings, with_points=True)))
    indices = [round(g.symmetry_index, 2) for g in gaits if g.symmetry_index is not None]
    cadence, speed = np.median([(gait.cadence, gait.speed) for gait in gaits], 0)
    print(
        f'{name}: a pace for {len(gaits)} of {len(paths)}, at the median {cadence:.0f} steps a '
        f'minute and {speed:.2f} m/s; symmetry indices {indices}'
    )
