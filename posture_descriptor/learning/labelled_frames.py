"""Finds the frames that the rows of a label table name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from posture_descriptor.errors import InputError
from posture_descriptor.learning.label_table import Row
from posture_descriptor.pipeline.playback import Step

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
