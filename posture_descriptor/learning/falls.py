"""Tables of falls, and how well the alarms match them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from posture_descriptor.errors import InputError
from posture_descriptor.learning import label_table
from posture_descriptor.learning.label_table import cell, existing
from posture_descriptor.pipeline.playback import Step
from posture_descriptor.storage.spreadsheet import read_cells, whole_number

FRAMES = 'leaves_upright', 'first_lying'
COLUMNS = {name.replace('_', ' '): name for name in ('recording', 'fall', 'start', 'end', *FRAMES)}
REQUIRED = 'recording', 'fall'
ANSWERS = {'1': True, 'yes': True, 'true': True, '0': False, 'no': False, 'false': False}
EARLY, LATE = 2.0, 10.0  # seconds before a fall's first frame and after its last that catch it


class FallRow(NamedTuple):
    recording: Path
    fall: bool
    leaves_upright: int | None
    first_lying: int | None
    source: str  # for messages


class Outcome(NamedTuple):
    """Of one recording."""

    seconds: float
    caught: int
    missed: int
    false_alarms: int
    delays: list[float]


def is_table_of_falls(path: Path) -> bool:
    """It has a `fall` column, and none for a label."""

    def has(columns: dict[str, str], required: Sequence[str]) -> bool:
        with suppress(InputError):
            return path.is_file() and bool(next(read_cells(path, columns, required), True))
        return False

    return has(COLUMNS, REQUIRED) and not has(label_table.COLUMNS, label_table.REQUIRED)


def read_falls(path: Path) -> list[list[FallRow]]:
    """The rows of each recording."""
    groups: dict[Path, list[FallRow]] = {}
    for line, cells in read_cells(path, COLUMNS, REQUIRED, FRAMES):
        source = f'{path} line {line}'
        try:
            recording = existing(path.parent, cell(cells, 'recording', str))
            leaves, lies = (cell(cells, n, whole_number) if n in cells else None for n in FRAMES)
            if leaves is None and lies is None and {'start', 'end'} & set(cells):
                raise InputError("give a fall's time as the frames leaves_upright and first_lying")
            row = FallRow(recording, cell(cells, 'fall', _answer), leaves, lies, source)
        except InputError as error:
            raise InputError(f'{source}: {error}') from error
        same = groups.setdefault(recording, [])
        same += [] if any(other[:-1] == row[:-1] for other in same) else [row]
    if not groups:
        raise InputError(f'{path} has no rows under its header')
    return list(groups.values())


def _answer(text: str) -> bool:
    plain = text.casefold().replace(',', '.').removesuffix('.00').removesuffix('.0')
    if plain not in ANSWERS:
        raise InputError(f'{text!r} is neither 1 nor 0')
    return ANSWERS[plain]


def outcome_of(steps: Iterable[Step], rows: Sequence[FallRow]) -> Outcome:
    """Each fall takes the first alarm in its time, and the alarms that are left are false."""
    falls = [row for row in rows if row.fall]
    wanted = {frame for row in falls for frame in (row.leaves_upright, row.first_lying)}
    times, alarms, now = {}, [], 0.0
    for step in steps:
        if step.report:
            now = step.report.time
            alarms += [now for event in step.report.events if event.type == 'fall']
        if step.index in wanted:
            times[step.index] = now
    caught, delays = 0, []
    for row in sorted(falls, key=lambda row: row.first_lying or row.leaves_upright or inf):
        frames = [frame for frame in (row.leaves_upright, row.first_lying) if frame is not None]
        if not set(frames) <= set(times):
            raise InputError(f'{row.source}: {row.recording.name} has no frame {max(frames)}')
        own = [times[frame] for frame in frames] or [0.0, now]
        if hits := [time for time in alarms if min(own) - EARLY <= time <= max(own) + LATE]:
            alarms.remove(hits[0])
            caught += 1
            delays += [] if row.first_lying is None else [hits[0] - times[row.first_lying]]
    return Outcome(now, caught, len(falls) - caught, len(alarms), delays)


def fall_scores(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    seconds, caught, missed, false = map(sum, list(zip(*outcomes, strict=True))[:4])
    delays = [delay for outcome in outcomes for delay in outcome.delays]
    return {
        'falls': caught + missed,
        'caught': caught,
        'missed': missed,
        'false_alarms': false,
        'seconds': seconds,
        'false_alarms_per_hour': 3600 * false / seconds if seconds else None,
        'median_delay': median(delays) if delays else None,
        'longest_delay': max(delays, default=None),
    }
