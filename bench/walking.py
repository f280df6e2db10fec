"""The gait part of bench.movement."""

from collections.abc import Sequence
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
EDGE = 0.25  # seconds at each end of a recording, in which a strike cannot show as a peak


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


def simulated(way: str, count: int, fps: float, segmented: bool) -> None:
    """A walk that is refused stops the benchmark."""
    errors, slips, misses, singles, wholes = [], [], 0, [], []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        walks = [random_walk(way, seed, number) for number in range(PASSES)]
        passes = [rendered(walk, seed, fps, segmented) for walk in walks]
        wholes.append((seed % 2, measure_gait(joined(passes)).symmetry_index))
        for walk, gait in zip(walks, map(measure_gait, passes), strict=True):
            strikes = np.array([time for time, _ in walk.strikes])
            due = strikes[(strikes > EDGE) & (strikes < walk.duration - EDGE)]
            found = np.array([step.time for step in gait.steps])[:, None]
            errors += list(1000 * abs(found - strikes).min(1))
            misses += int((abs(found - due).min(0) > 0.2).sum())
            singles.append((seed % 2, gait.symmetry_index))
            cadence = 60 / np.diff(strikes).mean()
            slips.append((gait.cadence / cadence - 1, gait.speed / walk.speed - 1))
    cadence_error, speed_error = np.abs(slips).mean(0)
    single, whole = (roc_auc_score(*np.transpose(pairs)) for pairs in (singles, wholes))
    print(
        f'{"segmented" if segmented else "room"}, {fps} fps, {way}: {len(errors)} strikes, '
        f'mean error {np.mean(errors):.0f} ms, worst {max(errors):.0f} ms, '
        f'{np.mean(np.less_equal(errors, 50)):.3f} within 50 ms, {misses} missed; '
        f'cadence off by {cadence_error:.1%}, speed by {speed_error:.1%}; '
        f'AUC {single:.3f} from one pass and {whole:.3f} from {PASSES}',
        flush=True,
    )


def real(folder: Path) -> None:
    usual, altered = [], {}
    for path in sorted(folder.glob('*.npz')):
        frames, settings = open_recording(path), DescribeSettings(segmented=True)
        try:
            gait = measure_gait(Performance.of(frames, settings=settings, with_points=True))
        except InputError as error:
            print(f'{path.stem}: {error}')
            continue
        if path.stem.startswith('altered'):
            altered[path.stem] = gait
        else:
            usual.append((gait.cadence, gait.speed, gait.symmetry_index))
    for name, values in zip(('cadence', 'speed', 'symmetry'), np.transpose(usual), strict=True):
        low, median, high = np.quantile(values, [0, 0.5, 1])
        print(f'{len(usual)} usual cycles, {name}: median {median:.2f}, {low:.2f} to {high:.2f}')
    for name, gait in altered.items():
        lower = sum(index < gait.symmetry_index for *_, index in usual)
        print(f'{name}: {gait.summary}, which is above {lower} of the usual cycles')
