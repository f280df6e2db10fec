"""The train command."""

import argparse
import logging
from functools import partial

from posture_descriptor.cli import labelled
from posture_descriptor.cli.options import grid_from, performance_of
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_paths
from posture_descriptor.errors import InputError
from posture_descriptor.learning.action_training import train_actions
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.label_table import Row, read_labels
from posture_descriptor.learning.labelled_frames import one_each
from posture_descriptor.learning.training import Trained, extend_shipped, train_postures
from posture_descriptor.postures.model import KIND as POSTURE_MODEL
from posture_descriptor.postures.model import Model
from posture_descriptor.sequences.actions import KIND as ACTION_MODEL

LOG = logging.getLogger(__name__)
WEAK = 0.8  # cross-validated recall


def main(options: argparse.Namespace) -> None:
    paths = list(dict.fromkeys(options.labels))
    recorded = [Examples.load(path) for path in paths if path.suffix.lower() == '.npz']
    tables = {path: read_labels(path) for path in paths if path.suffix.lower() != '.npz'}
    rows = [row for table in tables.values() for row in table]
    actions = [path for path in tables if labelled.names_actions(options, path, tables[path])]
    kind = ACTION_MODEL if actions else POSTURE_MODEL
    check_paths(options, [*paths, *(row.recording for row in rows)], [kind])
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


def _train_postures(options: argparse.Namespace, rows: list[Row], parts: list[Examples]) -> None:
    shipped = Model.load().grid
    grid = grid_from(options, parts[0].grid if parts else shipped)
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


def _report(trained: Trained) -> None:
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


def _train_actions(options: argparse.Namespace, rows: list[Row]) -> None:
    rows = one_each(rows)
    work = partial(performance_of, options)
    performances = list(in_parallel(work, [row.recording for row in rows], options.jobs))
    model = train_actions(performances, [row.label for row in rows])
    model.save(options.out)
    LOG.info(f'Wrote {options.out}: {len(model.labels)} actions from {len(rows)} recordings.')
