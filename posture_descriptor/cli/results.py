"""Checking where a command's results will go, and writing them."""

import argparse
import csv
import json
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from posture_descriptor.cli.arguments import PICTURES
from posture_descriptor.cli.options import settings_from
from posture_descriptor.errors import InputError
from posture_descriptor.outputs.overwriting import check_output
from posture_descriptor.settings import ClassifySettings, InputSettings, ModelSettings
from posture_descriptor.storage.files import writing_text
from posture_descriptor.storage.spreadsheet import as_text

MOST_DRAWN = 12  # recordings in one picture


def check_paths(
    options: argparse.Namespace, inputs: Iterable[str | Path], replaces: Container[str] = ()
) -> None:
    """Before any work, so that a slip in a name costs no time. `replaces` is for --out."""
    sources = [*dict.fromkeys(inputs)]
    for source in sources:
        if not source or not Path(source).expanduser().exists():
            raise InputError(f'there is no recording {source}')
    sources += [
        getattr(options, 'config', ''),
        getattr(options, 'camera_info', ''),
        settings_from(options, InputSettings).camera_info_file,
        settings_from(options, ModelSettings).model,
        settings_from(options, ClassifySettings).action_model,
    ]
    out, picture = options.out, getattr(options, 'picture', None)
    if picture and picture.suffix.lower() not in PICTURES:
        raise InputError(f'the picture {picture} must end in one of {", ".join(PICTURES)}')
    if out:
        check_output(out, sources, replaces)
        if 'picture' in options and out.suffix.lower() in PICTURES:
            raise InputError(f'--out writes text: for a picture, use --picture {out}')
        if out.suffix.lower() == '.csv' and options.command in ('train', 'record'):
            raise InputError(f'cannot write {out}: {options.command} writes an .npz file')
        if out.suffix.lower() == '.csv' and getattr(options, 'json', False):
            raise InputError(f'cannot write {out} as JSON: leave out --json, or name it .json')
    if drawn := picture or getattr(options, 'video', None):
        check_output(drawn, sources)
        if out and out.resolve() == drawn.resolve():
            raise InputError(f'two outputs are both {out}')


def check_drawable(options: argparse.Namespace) -> None:
    if options.picture and (count := len(options.recordings)) > MOST_DRAWN:
        raise InputError(f'a picture holds up to {MOST_DRAWN} recordings, not {count}')


def write_results(
    options: argparse.Namespace, table: str, as_json: str, rows: Sequence[Mapping[str, Any]]
) -> None:
    """The table for people, the JSON or the rows as CSV, by --json and the ending of --out."""
    suffix = options.out.suffix.lower() if options.out else ''
    with writing_text(options.out) as file:
        if suffix == '.csv':
            writer = csv.writer(file)
            writer.writerow(rows[0])
            writer.writerows([as_text(_rounded(cell)) for cell in row.values()] for row in rows)
        else:
            is_json = getattr(options, 'json', False) or suffix in ('.json', '.jsonl')
            print(as_json if is_json else table, file=file)


def json_lines(rows: Iterable[dict[str, Any]]) -> str:
    return '\n'.join(json.dumps(_rounded(row)) for row in rows)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value
