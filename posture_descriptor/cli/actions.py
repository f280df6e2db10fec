"""The actions command."""

import argparse
import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from posture_descriptor.cli import labelled, performances
from posture_descriptor.cli.options import RECORDING_HELP, settings_from
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.errors import InputError
from posture_descriptor.settings import ClassifySettings
from posture_descriptor.storage.files import replacing

if TYPE_CHECKING:
    from posture_descriptor.pipeline.performance import Performance
    from posture_descriptor.sequences.actions import ActionModel

LOG = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add(
        '--model',
        '--action-model',
        dest='action_model',
        metavar='FILE',
        help="An action model from train. Default: --config's action_model.",
    )
    add('--out', type=Path, metavar='FILE', help='JSON lines. Default: standard output.')
    labelled.add_picture(parser, 'each movement and its likeliest actions')
    performances.add_reading(parser)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.sequences.actions import ActionModel

    path = settings_from(options, ClassifySettings).action_model
    if not path:
        raise InputError('give --model: train makes one from a table of recordings and actions')
    performances.check_paths(options, options.recordings, path)
    performances.check_drawable(options)
    model = ActionModel.load(path)
    lines, drawn = [], []
    work = partial(_named, options, model)
    for row, performance in in_parallel(work, options.recordings, options.jobs):
        lines.append(performances.json_line(row))
        drawn.append((Path(row['recording']).name, performance))
        if 'note' in row:
            LOG.warning(row['note'])
        if not options.out:
            print(lines[-1], flush=True)
    if options.out:
        with replacing(options.out) as scratch:
            scratch.write_text('\n'.join([*lines, '']), 'utf-8')
    if options.picture:
        from posture_descriptor.drawing.actions import draw_actions

        draw_actions(model, drawn, options.picture)


def _named(
    options: argparse.Namespace, model: 'ActionModel', path: str
) -> tuple[dict[str, Any], 'Performance | None']:
    """The recording's line, and its performance if that is to be drawn."""
    from posture_descriptor.pipeline.performance import NobodyError
    from posture_descriptor.results import NOBODY, UNKNOWN
    from posture_descriptor.sequences.actions import LONGEST_ACTION

    row = {'recording': path, 'label': NOBODY, 'confidence': 0.0, 'probabilities': {}}
    try:
        performance = performances.read(
            options, path, grid=model.grid, with_points=bool(options.picture)
        )
    except NobodyError as error:
        return row | {'note': str(error)}, None
    chances = model.probabilities(performance)
    row['label'], row['confidence'] = model.best(chances)
    row['probabilities'] = dict(zip(model.labels, chances.tolist(), strict=True))
    if row['label'] == UNKNOWN:
        row['note'] = (
            f'{path}: the person keeps still, or moves for more than {LONGEST_ACTION} s '
            '(run --action-model finds the actions in a long recording)'
        )
    return row, performance if options.picture else None
