"""The tune command."""

import argparse
import json
from pathlib import Path

from posture_descriptor.cli import labelled
from posture_descriptor.cli.options import add_recording_options, add_settings
from posture_descriptor.cli.progress import progress
from posture_descriptor.errors import InputError
from posture_descriptor.settings import DescribeSettings, GridSettings

COUNTS = (2, 4, 6, 8, 10, 12, 16, 20, 24)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('labels', type=Path, metavar='LABELS', help=labelled.LABELS_HELP)
    add(
        '--counts',
        type=_counts,
        default=COUNTS,
        metavar='N,N,...',
        help='The numbers of sections, of circles and of sectors to try, while the other two stay '
        f'as set below. Default: {",".join(map(str, COUNTS))}.',
    )
    labelled.add_outputs(parser, 'the curves')
    labelled.add_plain(parser)
    add_recording_options(parser)
    add_settings(parser, DescribeSettings, GridSettings)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.learning.label_table import read_labels
    from posture_descriptor.learning.tuning import Sweep, grids_around, trial
    from posture_descriptor.postures.model import Model

    rows = read_labels(options.labels)
    if rows[0].is_whole and not options.labels.expanduser().is_dir():
        raise InputError(f'tune is for postures, and {options.labels} names no frames or spans')
    labelled.check_results(options, [options.labels, *(row.recording for row in rows)])
    start = labelled.grid_from(options, Model.load().grid)
    grids, method = grids_around(start, options.counts), labelled.method_from(options)
    examples = labelled.examples_of(options, rows, start)
    scores = {grid: trial(examples, grid, method) for grid in progress(grids, len(grids), 'grid')}
    sweep = Sweep(start, scores)
    labelled.write_results(options, sweep.as_table(), json.dumps(sweep.as_json()))
    if options.picture:
        from posture_descriptor.drawing.scores import draw_sweep

        draw_sweep(sweep, options.picture)


def _counts(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.replace(',', ' ').split()))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f'must be whole numbers, as in 8,12,16, not {text}'
        ) from None
