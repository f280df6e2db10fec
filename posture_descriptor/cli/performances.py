"""What keyposes, align, actions and gait share: one person's performance from each recording."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from posture_descriptor.cli import labelled
from posture_descriptor.cli.options import (
    add_recording_options,
    add_settings,
    recording_from,
    settings_from,
)
from posture_descriptor.cli.progress import progress
from posture_descriptor.errors import InputError
from posture_descriptor.settings import DescribeSettings, Settings

if TYPE_CHECKING:
    from posture_descriptor.descriptor import Grid
    from posture_descriptor.pipeline.performance import Performance

MOST_DRAWN = 12  # recordings in one picture


def add_reading(parser: argparse.ArgumentParser, *more_settings: type[Settings]) -> None:
    parser.add_argument(
        '--person', type=int, metavar='ID', help='As run numbers them. Default: the longest seen.'
    )
    add_recording_options(parser)
    add_settings(parser, DescribeSettings, *more_settings)


def check_paths(options: argparse.Namespace, recordings: Sequence[str], *others: str) -> None:
    for path in recordings:
        if not path or not Path(path).expanduser().exists():
            raise InputError(f'there is no recording {path}')
    labelled.check_results(options, [*recordings, *others])


def check_drawable(options: argparse.Namespace) -> None:
    if options.picture and len(options.recordings) > MOST_DRAWN:
        raise InputError(
            f'a picture holds up to {MOST_DRAWN} recordings, not {len(options.recordings)}'
        )


def read(
    options: argparse.Namespace,
    path: str,
    *,
    grid: 'Grid | None' = None,
    with_points: bool = False,
    check_length: Callable[[int], None] | None = None,
) -> 'Performance':
    from posture_descriptor.pipeline import performance

    recording, settings = recording_from(options, path), settings_from(options, DescribeSettings)
    grid = grid or labelled.grid_from(options, performance.DEFAULT_GRID)
    count = recording.frame_count
    frames = progress(recording, count, label=path) if options.jobs == 1 else recording
    try:
        (check_length or performance.check_length)(count or 0)
        return performance.Performance.of(
            frames, grid, settings, person=options.person, with_points=with_points
        )
    except InputError as error:
        raise type(error)(f'{path}: {error}') from error


def json_line(row: dict[str, Any]) -> str:
    return json.dumps(_rounded(row))


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value
