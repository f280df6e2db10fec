"""What train, evaluate and tune share: reading the recordings that labels name."""

import argparse
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from posture_descriptor.cli.options import frames_of, settings_from
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import SEGMENTED_HINT, InputError
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.label_table import Row
from posture_descriptor.learning.labelled_frames import Gathered, by_recording, gather
from posture_descriptor.learning.training import BEST, MOST_EXAMPLES, PLAIN, Method, check_size
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.results import NOBODY, UNKNOWN
from posture_descriptor.settings import DescribeSettings

LOG = logging.getLogger(__name__)


def method_from(options: argparse.Namespace) -> Method:
    return PLAIN if options.plain else BEST


def names_actions(options: argparse.Namespace, path: Path, rows: Sequence[Row]) -> bool:
    if options.kind == 'actions' and not rows[0].is_whole:
        raise InputError(f'{path} names frames or spans, but an action is a whole recording')
    kind = options.kind or ('postures' if path.expanduser().is_dir() else 'actions')
    return rows[0].is_whole and kind == 'actions'


def examples_of(options: argparse.Namespace, rows: Sequence[Row], grid: Grid) -> Examples:
    """Of the nearest person in each labelled frame; `nobody` and `unknown` teach nothing."""
    rows = [row for row in rows if row.label not in (NOBODY, UNKNOWN)]
    recordings_of = Counter(label for label, _ in {(row.label, row.recording) for row in rows})
    if not rows:
        raise InputError(f'the labels name no posture but {NOBODY} and {UNKNOWN}')
    check_size(grid, len(recordings_of))
    # Memory then depends on what training can use, and not on the length of the recordings.
    share = min(MOST_EXAMPLES // len(recordings_of), 500)
    most = {label: max(share // count, 8) for label, count in recordings_of.items()}
    work = partial(_gather, options, grid, most)
    parts = list(in_parallel(work, by_recording(rows), options.jobs))
    examples = Examples.joined([part.examples for part in parts])
    if missing := sorted(set(recordings_of) - set(examples.labels.tolist())):
        segmented = settings_from(options, DescribeSettings).segmented
        hint = '' if segmented else f' {SEGMENTED_HINT}'
        raise InputError(f'nobody is seen in any frame that is labelled {missing[0]!r}{hint}')
    total = sum(part.frames for part in parts)
    if empty := sum(part.empty for part in parts):
        LOG.warning(f'Left out {empty} of {total} labelled frames, in which nobody is seen.')
    if crowded := sum(part.crowded for part in parts):
        LOG.warning(f'{crowded} of {total} labelled frames show several people: took the nearest.')
    return examples


def _gather(
    options: argparse.Namespace, grid: Grid, most: dict[str, int], rows: Sequence[Row]
) -> Gathered:
    describer = Describer(grid, replace(settings_from(options, DescribeSettings), every_frame=True))
    return gather(frames_of(options, rows[0].recording), rows, describer, most)
