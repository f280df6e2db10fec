"""Steps, cycles, cadence, speed and symmetry of a walk. Nothing here is a clinical measure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.sequences.sequence import DescriptorSequence
from posture_descriptor.sequences.steps import PASSING, Steps, mean_of_seen, steps_of, within
from posture_descriptor.sequences.strides import AHEAD, LEFT, Bout, bouts_of

SIDES = {1: 'left', -1: 'right'}
BAND_WEIGHTS = 0.8, 0.15, 0.05  # feet, shins and knees
SIDEWAYS_WEIGHT = 0.25
FEWEST_PHASES = 3  # at which a half-cycle and the next are both seen
LOWEST_RATE = 8  # frames a second


class TooLittleWalkingError(InputError):
    """The recording is sound, and does not show a whole gait cycle."""


class Step(NamedTuple):
    """A heel strike. Its duration and length are since the other foot's, if that was seen."""

    time: float  # seconds from the recording's first frame
    side: str
    duration: float | None
    length: float | None  # metres


class Cycle(NamedTuple):
    """From a heel strike to the same foot's next."""

    start: float
    end: float
    side: str


@dataclass(frozen=True, eq=False)
class Gait:
    steps: tuple[Step, ...]
    cycles: tuple[Cycle, ...]
    cadence: float  # steps a minute
    speed: float  # metres a second
    symmetry_index: float  # 0 is symmetric, and steps that differ by a tenth give about 0.1
    bouts: tuple[Bout, ...]
    runs: tuple[Steps, ...]

    def mean(self, measure: str, side: str) -> float | None:
        """The mean `length` or `duration` of one side's steps; None if none was seen whole."""
        values = [getattr(step, measure) for step in self.steps if step.side == side]
        values = [value for value in values if value is not None]
        return float(np.mean(values)) if values else None

    @property
    def summary(self) -> str:
        return (
            f'{self.cadence:.0f} steps a minute, {self.speed:.2f} m/s, '
            f'symmetry index {self.symmetry_index:.2f}'
        )

    def as_json(self) -> dict[str, Any]:
        return {
            'cadence': self.cadence,
            'speed': self.speed,
            'symmetry_index': self.symmetry_index,
            'step_length': {side: self.mean('length', side) for side in SIDES.values()},
            'step_duration': {side: self.mean('duration', side) for side in SIDES.values()},
            'steps': [step._asdict() for step in self.steps],
            'cycles': [cycle._asdict() for cycle in self.cycles],
        }


def measure_gait(performance: DescriptorSequence) -> Gait:
    """The performance must be made `with_points`, since a descriptor's cells are too coarse."""
    if not performance.points:
        raise InputError('gait needs a performance that was made with_points')
    bouts = tuple(bouts_of(performance))
    bouts = tuple(bout for bout in bouts if np.median(np.diff(bout.times)) <= 1 / LOWEST_RATE)
    runs = tuple(run for bout in bouts for run in steps_of(bout))
    compared = [(run, _mirror_differences(run)) for run in runs]
    if not any(_seen_phases(differences) >= FEWEST_PHASES for _, differences in compared):
        raise TooLittleWalkingError(f'too little walking: {_shortfall(performance, bouts)}')
    counts = [len(run.times) - 2 for run in runs]
    period = float(np.average([run.period for run in runs], weights=counts))
    length = float(np.average([run.length for run in runs], weights=counts))
    steps = tuple(step for run in runs for step in _steps(run))
    cycles = tuple(cycle for run in runs for cycle in _cycles(run))
    return Gait(steps, cycles, 60 / period, length / period, _index(compared), bouts, runs)


def _shortfall(performance: DescriptorSequence, bouts: Sequence[Bout]) -> str:
    gaps = np.diff(performance.times)
    if len(gaps) and np.median(gaps) > 1 / LOWEST_RATE:
        return f'steps need {LOWEST_RATE} frames a second, and it has {1 / np.median(gaps):.1f}'
    if np.mean([person.cut for person in performance.detections]) > 0.5:
        return (
            "the image's edge mostly cuts the person, who must be seen from head to foot; "
            'if the depth holds nothing else, say that it is segmented'
        )
    seconds = sum(np.ptp(bout.times) for bout in bouts)
    return f'the person moves along in full view for {seconds:.1f} s, with no two steps in a row'


def _steps(run: Steps) -> list[Step]:
    lengths, durations = np.diff(run.places), np.diff(run.times)
    return [
        Step(
            float(run.times[index]),
            SIDES[run.sides[index]],
            float(durations[index - 1]) if index > 1 else None,
            float(lengths[index - 1]) if np.isfinite(lengths[index - 1]) else None,
        )
        for index in range(1, len(run.times) - 1)
    ]


def _cycles(run: Steps) -> list[Cycle]:
    steps = _steps(run)
    return [Cycle(a.time, b.time, a.side) for a, b in zip(steps, steps[2:], strict=False)]


def _mirror_differences(run: Steps) -> Array:
    """Each half-cycle less the next one's mirror image, as left less right, in step lengths."""
    mirrored = run.half_cycles.copy()
    mirrored[..., LEFT] *= run.sides[:, None, None]
    differences = (mirrored[:-1] - mirrored[1:]) * run.sides[:-1, None, None, None]
    # A camera sees the body's near side, which shifts everything sideways by about the same.
    differences[..., LEFT] -= mean_of_seen(differences[..., LEFT].swapaxes(0, 1))[:, None]
    differences[..., LEFT] *= SIDEWAYS_WEIGHT * run.facing**2
    # Passing the camera turns the near side too. Two differences in a row cancel that drift.
    steadied = (differences[:-1] + differences[1:]) / 2
    if 2 * _seen_phases(steadied) > len(run.phases):
        differences = steadied
    # A foot that lands further ahead lengthens its own step and shortens the next.
    return np.asarray(2 * differences / run.length)


def _seen_phases(differences: Array) -> int:
    return int(np.isfinite(differences[:, :, 0, AHEAD]).any(0).sum())


def _index(compared: Sequence[tuple[Steps, Array]]) -> float:
    """Differences are averaged with their signs first, so that chance unevenness cancels."""
    squares, counts = [], []
    for phases in {tuple(run.phases) for run, _ in compared}:
        pairs = np.concatenate([d for run, d in compared if tuple(run.phases) == phases])
        passing = within(np.array(phases), PASSING)
        squares.append(np.nansum(mean_of_seen(pairs) ** 2, 2) @ BAND_WEIGHTS)
        counts.append(np.isfinite(pairs[:, :, 0, AHEAD]).sum(0) * np.where(passing, 0.1, 1))
    return float(np.sqrt(np.average(np.concatenate(squares), weights=np.concatenate(counts))))
