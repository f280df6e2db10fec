"""The keyposes command."""

import argparse
import logging
import sys
from functools import partial
from pathlib import Path

from posture_descriptor.cli import labelled, performances
from posture_descriptor.cli.options import RECORDING_HELP
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.errors import InputError
from posture_descriptor.settings import GridSettings

LOG = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add('--count', '-k', type=int, metavar='K', help='How many postures. Default: by the elbow.')
    add('--out', type=Path, metavar='FILE', help='The CSV label table. Default: standard output.')
    add('--replace', action='store_true', help='Replace --out even if its labels were renamed.')
    labelled.add_picture(parser, 'the postures, their order and distances')
    performances.add_reading(parser, GridSettings)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.learning.label_table import Row, print_labels, write_labels
    from posture_descriptor.sequences.key_postures import check_count, key_postures

    paths = list(dict.fromkeys(options.recordings))
    check_count(options.count)
    performances.check_paths(options, paths)
    if options.out and options.out.is_file() and not options.replace:
        _check_not_renamed(options.out)
    work = partial(performances.read, options, with_points=bool(options.picture))
    found = key_postures(list(in_parallel(work, paths, options.jobs)), options.count)
    rows = [
        Row(Path(path), found.name(segment.posture), span=(segment.start, segment.end))
        for index, path in enumerate(paths)
        for segment in found.segments(index)
    ]
    if options.picture:
        from posture_descriptor.drawing.key_postures import draw_key_postures

        draw_key_postures(found, options.picture, [Path(path).name for path in paths])
    if options.out:
        write_labels(options.out, rows)
    else:
        print_labels(rows, sys.stdout)
    LOG.info(f'Key postures: {found.count}. Segments: {len(rows)}.')


def _check_not_renamed(table: Path) -> None:
    """Running the command again, say for the picture, must not undo the user's naming."""
    from posture_descriptor.learning.label_table import COLUMNS
    from posture_descriptor.sequences.key_postures import NAME
    from posture_descriptor.storage.spreadsheet import read_cells

    try:
        labels = [cells.get('label', '') for _, cells in read_cells(table, COLUMNS, ('label',))]
    except InputError:
        return  # no label table
    if own := [label for label in labels if label and not label.startswith(NAME)]:
        raise InputError(
            f'{table} holds labels of your own, such as {own[0]!r}: '
            'choose another --out, or add --replace'
        )
