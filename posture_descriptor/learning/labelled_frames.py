"""Finds the frames that the rows of a label table name, and makes examples of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.learning.augmentation import normalised
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.label_table import Row
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.playback import Step, play

SLACK = 0.001  # seconds, for times that were rounded
STAMPS_FROM = 1e6  # seconds; no recording is that long, so a later time is a stamp


def by_recording(rows: Iterable[Row]) -> list[list[Row]]:
    groups: dict[Path, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.recording].append(row)
    return list(groups.values())


def one_each(rows: Iterable[Row]) -> list[Row]:
    """Rows that name whole recordings, without repeats."""
    return [_agreed(same, same[0].recording.name) for same in by_recording(rows)]


def _agreed(rows: Sequence[Row], named: str) -> Row:
    first = rows[0]
    for other in rows:
        if other.label != first.label:
            raise InputError(
                f'{other.source} labels {named} {other.label!r}, '
                f'but {first.source} labels it {first.label!r}'
            )
    return first


def with_rows(steps: Iterable[Step], rows: Sequence[Row]) -> Iterator[tuple[Step, Row]]:
    """The steps of one recording that a row names. It is played up to the last of them."""
    wholes = [row for row in rows if row.is_whole]
    numbered: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        if row.frame is not None:
            numbered[row.frame].append(row)
    spans = _Spans(rows)
    count = 0
    for count, step in enumerate(steps, 1):
        naming = [*numbered.pop(count - 1, ()), *spans.at(step.stamp_ns), *wholes]
        if naming:
            yield step, _agreed(naming, f'frame {count - 1}')
        if not (numbered or wholes or spans.waiting or spans.open):
            return
    if numbered:
        row = next(iter(numbered.values()))[0]
        raise InputError(
            f'{row.source}: there is no frame {row.frame}, since {row.recording.name} has '
            f'{count} frames, which count from 0'
        )
    if spans.waiting:
        row = spans.waiting[-1][2]
        raise InputError(
            f'{row.source}: the span starts after {row.recording.name} ends, '
            f'{spans.time:.2f} s from its first frame'
        )


class _Spans:
    """Sweeps through the spans as time passes."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.waiting = [(*row.span, row) for row in rows if row.span]
        self.open: list[tuple[float, float, Row]] = []
        self.time = 0.0
        self._first_ns: int | None = None

    def at(self, stamp_ns: int) -> list[Row]:
        if self._first_ns is None:
            self._first_ns = stamp_ns
            self._count_from(stamp_ns / 1e9)
        self.time = time = (stamp_ns - self._first_ns) / 1e9
        while self.waiting and self.waiting[-1][0] <= time + SLACK:
            start, end, row = self.waiting.pop()
            if end < -SLACK:
                raise InputError(f'{row.source}: the span ends before {row.recording.name} starts')
            self.open.append((start, end, row))
        self.open = [span for span in self.open if time - SLACK <= span[1]]
        # Where one span ends and the next starts, the frame is the next one's.
        going_on = [row for _, end, row in self.open if time + SLACK < end]
        return going_on or [row for *_, row in self.open[-1:]]

    def _count_from(self, first: float) -> None:
        self.waiting = [
            (start - first, end - first, row) if start >= STAMPS_FROM else (start, end, row)
            for start, end, row in self.waiting
        ]
        self.waiting.sort(key=lambda span: span[:2], reverse=True)


class Gathered(NamedTuple):
    examples: Examples
    frames: int  # that were labelled
    empty: int  # of those, with nobody in view
    crowded: int  # with several people, of whom the nearest was taken


def gather(
    frames: Iterable[Frame], rows: Sequence[Row], describer: Describer, most: Mapping[str, int]
) -> Gathered:
    """A label with many frames keeps from its `most` to twice that, evenly spaced in time."""
    kept: dict[str, list[tuple[Row, Array, Array]]] = defaultdict(list)
    met: Counter[str] = Counter()
    steps: dict[str, int] = defaultdict(lambda: 1)
    empty = crowded = 0
    for step, row in with_rows(play(frames, describer), rows):
        if (description := step.description) is None:
            continue
        seen = [item for item in description.descriptors if item.person.seen]
        empty, crowded = empty + (not seen), crowded + (len(seen) > 1)
        if seen:
            label, person = row.label, seen[0].person
            if met[label] % steps[label] == 0:
                points = normalised(description.points[person.id], person.cylinder)
                kept[label].append((row, seen[0].occupancy, points))
            met[label] += 1
            if len(kept[label]) > 2 * most[label]:
                kept[label], steps[label] = kept[label][::2], 2 * steps[label]
    items = [item for items in kept.values() for item in items]
    examples = Examples(
        np.array([cells for _, cells, _ in items], np.float32).reshape(-1, *describer.grid.shape),
        np.array([row.label for row, _, _ in items], str),
        np.array([row.group for row, _, _ in items], str),
        np.full(len(items), None),
    )
    for index, (*_, points) in enumerate(items):
        examples.points[index] = points  # type: ignore[index]
    return Gathered(examples, met.total() + empty, empty, crowded)
