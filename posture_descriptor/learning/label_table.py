"""Label tables: which frames, spans or whole recordings show which posture or action."""

import csv
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TextIO, TypeVar

from posture_descriptor.errors import InputError
from posture_descriptor.postures.labels import checked_label, respelled
from posture_descriptor.results import NOBODY, UNKNOWN
from posture_descriptor.storage.files import from_system, writing_text
from posture_descriptor.storage.spreadsheet import as_text, read_cells, seconds, whole_number

T = TypeVar('T')
HEADINGS = {
    'recording': ('recording', 'recordings'),
    'frame': ('frame', 'frames', 'frame number', 'frame index', 'frame no'),
    'start': ('start', 'start s', 'start sec', 'start seconds', 'start time', 'from'),
    'end': ('end', 'end s', 'end sec', 'end seconds', 'end time', 'stop', 'to'),
    'label': ('label', 'labels'),
    'subject': ('subject', 'subjects', 'subject id'),
}
COLUMNS = {heading: name for name, headings in HEADINGS.items() for heading in headings}
REQUIRED = 'recording', 'label'
RECORDING_SUFFIXES = ('.npz', '.bag', '.mcap', '.db3', '.zstd')


@dataclass(frozen=True)
class Row:
    """One frame, one span, or with neither the whole recording."""

    recording: Path
    label: str
    subject: str = ''
    frame: int | None = None  # from 0
    span: tuple[float, float] | None = None  # seconds from the first frame, both ends included
    source: str = field(default='', compare=False)  # for messages: 'labels.csv line 4'

    @property
    def is_whole(self) -> bool:
        return self.frame is None and self.span is None

    @property
    def group(self) -> str:
        """What cross-validation keeps on one side."""
        return f'subject {self.subject}' if self.subject else str(self.recording)


def read_labels(path: str | Path) -> list[Row]:
    """From a CSV table, or from a folder with one sub-folder of recordings for each label.

    There is at least one row, each recording exists, and all rows or none are whole recordings.
    """
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f'there is no label table or folder {path}')
    rows = _from_folder(path) if path.is_dir() else _from_table(path)
    labels = respelled((row.label for row in rows), (NOBODY, UNKNOWN))
    return [replace(row, label=label) for row, label in zip(rows, labels, strict=True)]


def write_labels(path: Path, rows: Sequence[Row]) -> None:
    with writing_text(path, 'utf-8-sig') as file:
        print_labels(rows, file, path.parent)


def print_labels(rows: Sequence[Row], file: TextIO, folder: Path = Path()) -> None:
    """As CSV, with recordings relative to the folder that the table will be in."""
    records = [_record(row, folder.resolve()) for row in rows]
    names = [name for name in HEADINGS if name in REQUIRED or any(name in r for r in records)]
    writer = csv.DictWriter(file, names, lineterminator='\n')
    writer.writeheader()
    writer.writerows(records)


def _record(row: Row, folder: Path) -> dict[str, str]:
    recording = os.path.relpath(row.recording.expanduser().resolve(), folder)
    record = {'recording': as_text(from_system(recording)), 'label': as_text(row.label)}
    if row.subject:
        record['subject'] = as_text(row.subject)
    if row.frame is not None:
        record['frame'] = str(row.frame)
    if row.span is not None:
        record['start'], record['end'] = (f'{time:.4f}' for time in row.span)
    return record


def _from_table(path: Path) -> list[Row]:
    rows: list[Row] = []
    recordings: dict[str, Path] = {}
    for line, cells in read_cells(path, COLUMNS, REQUIRED):
        source = f'{path} line {line}'
        try:
            name = cell(cells, 'recording', str)
            if name not in recordings:
                recordings[name] = existing(path.parent, name)
            rows.append(_row(recordings[name], cells, source))
        except InputError as error:
            raise InputError(f'{source}: {error}') from error
    if not rows:
        raise InputError(f'{path} has no rows under its header')
    whole = [row for row in rows if row.is_whole]
    if 0 < len(whole) < len(rows):
        raise InputError(
            f'{whole[0].source}: it needs a frame, or a start and an end, as others have'
        )
    return rows


def _row(recording: Path, cells: dict[str, str], source: str) -> Row:
    frame = span = None
    if 'frame' in cells:
        frame = cell(cells, 'frame', whole_number)
    if 'start' in cells or 'end' in cells:
        span = cell(cells, 'start', seconds), cell(cells, 'end', seconds)
        if frame is not None:
            raise InputError('give either a frame, or a start and an end')
        if span[1] < span[0]:
            raise InputError(f'the end, {cells["end"]}, is before the start, {cells["start"]}')
    label = cell(cells, 'label', checked_label)
    return Row(recording, label, cells.get('subject', '').casefold(), frame, span, source)


def cell(cells: dict[str, str], name: str, parse: Callable[[str], T]) -> T:
    if name not in cells:
        raise InputError(f'the {name} is missing')
    try:
        return parse(cells[name])
    except InputError as error:
        raise InputError(f'the {name} {error}') from error


def existing(folder: Path, name: str) -> Path:
    name = os.fsdecode(name.encode())  # an ASCII locale cannot encode accents itself
    path = folder / os.path.expanduser(name.replace('\\', '/'))  # noqa: PTH111, which never raises
    if not os.path.exists(path):  # noqa: PTH110, likewise
        raise InputError(f'there is no recording {str(path)!r}')
    return path.resolve()


def _from_folder(path: Path) -> list[Row]:
    rows = []
    for folder in filter(Path.is_dir, _visible(path)):
        entries = _visible(folder)
        recordings = [e for e in entries if e.is_dir() or e.suffix.lower() in RECORDING_SUFFIXES]
        if any(e.name.lower() in ('camera_info.yaml', 'metadata.yaml') for e in entries):
            recordings = [folder]  # itself a folder of images, or a bag
        if not recordings:
            raise InputError(f'{folder} holds no recordings')
        label = checked_label(from_system(folder.name))
        rows += [Row(item.resolve(), label, source=str(folder)) for item in recordings]
    if not rows:
        raise InputError(f'{path} needs one sub-folder of recordings for each label, and has none')
    return rows


def _visible(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith(('.', '__')))
