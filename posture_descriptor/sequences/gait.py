"""Steps, cycles, cadence, speed and symmetry of a walk. Nothing here is a clinical measure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any, NamedTuple

import numpy as np

from posture_descriptor.errors import InputError
from posture_descriptor.sequences.estimates import Estimate, alternation
from posture_descriptor.sequences.sequence import DescriptorSequence
from posture_descriptor.sequences.steps import Steps, steps_of
from posture_descriptor.sequences.strides import AHEAD, Bout, bouts_of

SIDES = {1: 'left', -1: 'right'}
LOWEST_RATE = 8  # frames a second
PLACING, TIMING = 0.02, 0.04  # the usual scatter of a strike's place and time, in steps
PLACE_BIAS, TIME_BIAS = 0.01, 0.012  # metres, which count for more in short steps; and steps
WIDEST = 0.12  # margin of an asymmetry; with more, a limp and an even walk look alike
WIDEST_SHARE = 0.25  # margin of the speed
ADVICE = (
    'record a dozen steps at an even pace along a straight line, with the feet in view and within '
    '5 m; several passes may share a recording'
)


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
    """`figures` has `cadence` and `speed`, and those of `symmetry_index`, `left_length`,
    `right_length`, `left_duration` and `right_duration` that the steps support."""

    steps: tuple[Step, ...]
    cycles: tuple[Cycle, ...]
    figures: dict[str, Estimate]
    bouts: tuple[Bout, ...]
    runs: tuple[Steps, ...]

    @property
    def cadence(self) -> float:
        """Steps a minute."""
        return self.figures['cadence'].value

    @property
    def speed(self) -> float:
        """Metres a second."""
        return self.figures['speed'].value

    @property
    def symmetry_index(self) -> float | None:
        """The difference between the left and right step's length, over their mean."""
        return self._value('symmetry_index')

    def mean(self, measure: str, side: str) -> float | None:
        """The mean `length` or `duration` of one side's steps."""
        return self._value(f'{side}_{measure}')

    def interval(self, name: str) -> tuple[float, float] | None:
        return self.figures[name].interval if name in self.figures else None

    def written(self, name: str, decimals: int = 2) -> str:
        if name not in self.figures:
            return '-'
        value, (low, high) = self.figures[name].value, self.figures[name].interval
        return f'{value:.{decimals}f} ({low:.{decimals}f} to {high:.{decimals}f})'

    @property
    def summary(self) -> str:
        index = f'symmetry index {self.written("symmetry_index")}'
        return (
            f'{self.written("cadence", 0)} steps a minute, {self.written("speed")} m/s, '
            f'{"no symmetry index" if self.symmetry_index is None else index}'
        )

    @property
    def note(self) -> str:
        """Why a figure is missing, and what to record."""
        if {'symmetry_index', 'left_duration'} <= set(self.figures):
            return ''
        measure = 'length' if self.symmetry_index is None else 'duration'
        count = sum(getattr(step, measure) is not None for step in self.steps)
        return (
            f'the steady steps whose {measure} is well seen, {count} in all, are too few or too '
            f'uneven to compare left with right: {ADVICE}'
        )

    def as_json(self) -> dict[str, Any]:
        def fields(part: Callable[[str], Any]) -> dict[str, Any]:
            return {name: part(name) for name in ('cadence', 'speed', 'symmetry_index')} | {
                f'step_{measure}': {side: part(f'{side}_{measure}') for side in SIDES.values()}
                for measure in ('length', 'duration')
            }

        return {
            **fields(self._value),
            'intervals': fields(self.interval),
            'steps': [step._asdict() for step in self.steps],
            'cycles': [cycle._asdict() for cycle in self.cycles],
        } | ({'note': self.note} if self.note else {})

    def _value(self, name: str) -> float | None:
        return self.figures[name].value if name in self.figures else None


def measure_gait(performance: DescriptorSequence) -> Gait:
    """The performance must be made `with_points`, since a descriptor's cells are too coarse."""
    if not performance.points:
        raise InputError('gait needs a performance that was made with_points')
    bouts = tuple(bouts_of(performance))
    bouts = tuple(bout for bout in bouts if np.median(np.diff(bout.times)) <= 1 / LOWEST_RATE)
    runs = tuple(run for bout in bouts for run in steps_of(bout))
    figures = _figures(runs) if runs else {}
    if not figures or figures['speed'].margin > WIDEST_SHARE * figures['speed'].value:
        raise TooLittleWalkingError(f'too little walking: {_shortfall(performance, bouts)}')
    steps = tuple(step for run in runs for step in _steps(run))
    cycles = tuple(cycle for run in runs for cycle in _cycles(run))
    return Gait(steps, cycles, figures, bouts, runs)


def _figures(runs: Sequence[Steps]) -> dict[str, Estimate]:
    counts = [max(len(run.times) - 3, 1) for run in runs]
    places = alternation(
        [(run.prints[:, AHEAD] / run.length, run.sides) for run in runs],
        PLACING,
        PLACE_BIAS / float(np.average([run.length for run in runs], weights=counts)),
    )
    beats = [(run.times[1:-1] / run.period, run.sides[1:-1]) for run in runs]
    times = alternation(beats, TIMING, TIME_BIAS)
    length = places.mean([run.length for run in runs], counts)
    period = times.mean([run.period for run in runs], counts)
    cadence, speed = 60 / period.value, length.value / period.value
    doubt = period.margin / period.value
    figures = {
        'cadence': Estimate(cadence, cadence * doubt),
        'speed': Estimate(speed, speed * hypot(doubt, length.margin / length.value)),
    }
    for measure, mean, (share, margin) in (
        ('length', length, places.asymmetry),
        ('duration', period, times.asymmetry),
    ):
        for sign, side in SIDES.items() if margin <= WIDEST else ():
            figures[f'{side}_{measure}'] = Estimate(
                mean.value * (1 + sign * share / 2), hypot(mean.margin, mean.value * margin / 2)
            )
    if places.asymmetry.margin <= WIDEST:
        figures['symmetry_index'] = Estimate(abs(places.asymmetry.value), places.asymmetry.margin)
    return figures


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
    return (
        f'the person moves steadily in full view for {seconds:.1f} s, with no two steps in a row '
        f'that can be measured: {ADVICE}'
    )


def _steps(run: Steps) -> list[Step]:
    lengths, durations = np.diff(run.prints[:, AHEAD]), np.diff(run.times)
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
