"""The keyposes command."""

import argparse
import logging
import sys
from functools import partial
from pathlib import Path

from posture_descriptor.cli.options import performance_of
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_paths
from posture_descriptor.learning.label_table import Row, print_labels, write_labels
from posture_descriptor.outputs.overwriting import KEY_POSTURES, LABELS
from posture_descriptor.sequences.key_postures import check_count, key_postures

LOG = logging.getLogger(__name__)


def main(options: argparse.Namespace) -> None:
    paths = list(dict.fromkeys(options.recordings))
    check_count(options.count)
    # Running the command again, say for the picture, must not undo the user's naming.
    check_paths(options, paths, (KEY_POSTURES, LABELS) if options.replace else (KEY_POSTURES,))
    work = partial(performance_of, options, with_points=bool(options.picture))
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
