"""The train command."""

import argparse
import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from posture_descriptor.cli import labelled
from posture_descriptor.cli.options import add_recording_options, add_settings
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.errors import InputError
from posture_descriptor.settings import DescribeSettings, GridSettings

if TYPE_CHECKING:
    from posture_descriptor.learning.examples import Examples
    from posture_descriptor.learning.label_table import Row
    from posture_descriptor.learning.training import Trained

LOG = logging.getLogger(__name__)
WEAK = 0.8  # cross-validated recall


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        'labels',
        nargs='+',
        type=Path,
        metavar='LABELS',
        help=f'{labelled.LABELS_HELP} Or an .npz file of examples from record.',
    )
    add('--out', type=Path, required=True, metavar='MODEL', help='The model file to write.')
    add('--with-shipped', action='store_true', help='Keep the shipped postures beside yours.')
    labelled.add_kind(parser)
    labelled.add_plain(parser)
    add_recording_options(parser)
    add_settings(parser, DescribeSettings, GridSettings)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.learning.examples import Examples
    from posture_descriptor.learning.label_table import read_labels

    options.out = options.out.expanduser()
    paths = list(dict.fromkeys(options.labels))
    recorded = [Examples.load(path) for path in paths if path.suffix.lower() == '.npz']
    tables = {path: read_labels(path) for path in paths if path.suffix.lower() != '.npz'}
    rows = [row for table in tables.values() for row in table]
    labelled.check_outputs(options, [options.out], [*paths, *(row.recording for row in rows)])
    actions = [path for path in tables if labelled.names_actions(options, path, tables[path])]
    if not actions and options.kind != 'actions':
        _train_postures(options, rows, recorded)
    elif len(actions) < len(paths):
        raise InputError('one model cannot hold both actions and postures: train them apart')
    elif options.with_shipped or options.plain:
        raise InputError(
            f'{actions[0]} labels whole recordings with actions, but --with-shipped and --plain '
            'are for postures: add --kind postures if each recording holds one'
        )
    else:
        _train_actions(options, rows)


def _train_postures(
    options: argparse.Namespace, rows: list['Row'], parts: list['Examples']
) -> None:
    from posture_descriptor.learning.examples import Examples
    from posture_descriptor.learning.extending import extend_shipped
    from posture_descriptor.learning.training import train_postures
    from posture_descriptor.postures.model import Model

    shipped = Model.load().grid
    grid = labelled.grid_from(options, parts[0].grid if parts else shipped)
    if parts and grid != parts[0].grid:
        raise InputError(f'the examples were recorded with grid {parts[0].grid}, not {grid}')
    if options.with_shipped and (grid != shipped or options.plain):
        asked = '--plain' if options.plain else f'grid {grid}'
        raise InputError(f'--with-shipped needs the default method and grid {shipped}, not {asked}')
    examples = Examples.joined(
        [*parts, labelled.examples_of(options, rows, grid)] if rows else parts
    )
    if options.with_shipped:
        trained = extend_shipped(examples)
    else:
        trained = train_postures(examples, labelled.method_from(options))
    trained.model.save(options.out)
    _report(trained)
    LOG.info(
        f'Wrote {options.out}: {len(trained.model.labels)} postures from {len(examples)} '
        f'examples, grid {grid}, {trained.setting}.'
    )


def _report(trained: 'Trained') -> None:
    scores = trained.scores
    if scores is None:
        LOG.warning('There are too few examples to cross-validate, so confidences are a guess.')
        return
    LOG.info(f'Cross-validated:\n{scores.as_table()}')
    shipped = trained.model.base.labels if trained.model.base else ()
    for index, label in enumerate(scores.labels):
        if scores.recall[index] < WEAK and label not in shipped:
            wrong = scores.confusion[index].copy()
            wrong[index] = 0
            LOG.warning(f'{label} is often taken for {scores.answers[wrong.argmax()]}.')


def _train_actions(options: argparse.Namespace, rows: list['Row']) -> None:
    from posture_descriptor.learning.action_training import train_actions
    from posture_descriptor.learning.labelled_frames import one_each
    from posture_descriptor.pipeline.performance import DEFAULT_GRID

    rows = one_each(rows)
    work = partial(labelled.performance_of, options, labelled.grid_from(options, DEFAULT_GRID))
    performances = list(in_parallel(work, rows, options.jobs))
    model = train_actions(performances, [row.label for row in rows])
    model.save(options.out)
    LOG.info(f'Wrote {options.out}: {len(model.labels)} actions from {len(rows)} recordings.')
