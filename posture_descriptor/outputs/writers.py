"""Where `run` puts its results. A file is replaced only if all went well."""

import csv
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from posture_descriptor.errors import InputError
from posture_descriptor.outputs.rows import CSV_COLUMNS, csv_rows, json_row
from posture_descriptor.pipeline.playback import Step
from posture_descriptor.recordings.bags import needing_packages
from posture_descriptor.storage.files import writing_text

Write = Callable[[str, Step], None]  # takes the recording's name
FORMATS = {'.csv': 'csv', '.mcap': 'bag', '.db3': 'bag', '.bag': 'bag'}
NOT_WRITTEN = ('.npz', '.png', '.mp4', '.gif', '.xlsx')  # a slip, which could cost a recording


def format_of(path: Path | None) -> str:
    suffix = path.suffix.lower() if path else ''
    if suffix in NOT_WRITTEN or suffix == '.json':  # JSON Lines is not JSON
        raise InputError(f'cannot write {path}: --out takes a .jsonl, .csv, .mcap or .db3 file')
    return FORMATS.get(suffix, 'jsonl')


@contextmanager
def open_output(path: Path | None, kind: str) -> Iterator[Write]:
    """Without a path, standard output."""
    if kind == 'bag':
        if path is None:
            raise InputError('a bag cannot go to standard output: give --out')
        with needing_packages(f'writing {path}'):
            from posture_descriptor.outputs.bags import open_bag_writer
        with open_bag_writer(path) as writer:
            yield lambda recording, result: writer.write(result)
    else:
        with writing_text(path) as file:
            yield _text_writer(file, kind)


def _text_writer(file: IO[str], kind: str) -> Write:
    if kind == 'jsonl':
        return lambda recording, result: print(json.dumps(json_row(recording, result)), file=file)
    table = csv.writer(file)
    table.writerow(CSV_COLUMNS)
    return lambda recording, result: table.writerows(csv_rows(recording, result))
