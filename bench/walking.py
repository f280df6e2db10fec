"""The gait part of bench.movement."""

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
from training.simulator.film import LEVEL, ON_A_WALL, film
from training.simulator.walks import Walk

WAYS = {'towards': (180,), 'across': (90, 270)}  # headings
LENGTH, MIDDLE = 3.0, 3.6  # metres: of a walk, and from the camera to its middle
ASYMMETRY = 0.1
EDGE = 0.25  # seconds at each end of a recording, in which a strike cannot show as a peak


def random_walk(way: str, seed: int) -> Walk:
    """Odd seeds have one step longer than the other."""
    rng = np.random.default_rng([seed, len(way)])
    heading = rng.choice(WAYS[way]) + rng.uniform(-10, 10)
    stature, step = rng.uniform(1.55, 1.9), rng.uniform(0.32, 0.43)
    return Walk(
        (MIDDLE - LENGTH / 2 * cos(radians(heading)), -LENGTH / 2 * sin(radians(heading))),
        heading,
        steps=LENGTH / step / stature,
        cadence=rng.uniform(90, 125),
        step=step,
        asymmetry=seed % 2 * rng.choice([-ASYMMETRY, ASYMMETRY]),
        unevenness=0.02,
        first_strike=rng.uniform(0, 1),
        stature=stature,
        seed=seed,
    )


def filmed(walk: Walk, seed: int, fps: float, segmented: bool) -> Performance:
    viewpoint = LEVEL if segmented else ON_A_WALL
    frames = film([walk], viewpoint=viewpoint, fps=fps, segmented=segmented, seed=seed)
    return Performance.of(frames, settings=DescribeSettings(segmented=segmented), with_points=True)


def simulated(count: int) -> None:
    for segmented, fps in ((True, 30), (True, 15), (False, 30)):
        for way in WAYS:
            errors, indices, truths, misses, slips = [], [], [], 0, []
            for seed in range(count):
                walk = random_walk(way, seed)
                strikes = np.array([time for time, _ in walk.strikes])
                due = strikes[(strikes > EDGE) & (strikes < walk.duration - EDGE)]
                truths.append(seed % 2)
                try:
                    gait = measure_gait(filmed(walk, seed, fps, segmented))
                except InputError:
                    misses += len(due)
                    indices.append(ASYMMETRY * (1 - seed % 2))  # a refusal counts as wrong
                    continue
                found = np.array([step.time for step in gait.steps])[:, None]
                errors += list(1000 * abs(found - strikes).min(1))
                misses += int((abs(found - due).min(0) > 0.2).sum())
                indices.append(gait.symmetry_index)
                cadence = 60 / np.diff(strikes).mean()
                slips.append((gait.cadence / cadence - 1, gait.speed / walk.speed - 1))
            cadence_error, speed_error = np.abs(slips).mean(0)
            print(
                f'{"segmented" if segmented else "room"}, {fps} fps, {way}: {len(errors)} strikes, '
                f'mean error {np.mean(errors):.0f} ms, worst {max(errors):.0f} ms, '
                f'{np.mean(np.less_equal(errors, 50)):.3f} within 50 ms, {misses} missed; '
                f'AUC {roc_auc_score(truths, indices):.3f}; cadence off by {cadence_error:.1%}, '
                f'speed by {speed_error:.1%}; {count - len(slips)} of {count} walks refused',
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
