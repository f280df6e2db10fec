"""The actions command."""

import argparse
import logging
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from posture_descriptor.cli.options import performance_of, settings_from
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_drawable, check_paths, json_lines, write_results
from posture_descriptor.errors import InputError
from posture_descriptor.outputs.overwriting import ACTION_COLUMNS
from posture_descriptor.pipeline.performance import NobodyError, Performance
from posture_descriptor.results import NOBODY, UNKNOWN
from posture_descriptor.sequences.actions import LONGEST_ACTION, ActionModel
from posture_descriptor.sequences.spotting import spot_all
from posture_descriptor.settings import ClassifySettings

LOG = logging.getLogger(__name__)


def main(options: argparse.Namespace) -> None:
    path = settings_from(options, ClassifySettings).action_model
    if not path:
        raise InputError('give --model: train makes one from a table of recordings and actions')
    check_paths(options, options.recordings)
    check_drawable(options)
    model = ActionModel.load(path)
    rows, drawn = [], []
    work = partial(_named, options, model)
    for row, performance in in_parallel(work, options.recordings, options.jobs):
        rows.append(row)
        drawn.append((Path(row['recording']).name, performance))
        if 'note' in row:
            LOG.warning(row['note'])
        if not options.out:
            print(json_lines([row]), flush=True)
    if options.out:
        cells = [
            {name: (row | cell).get(name) for name in ACTION_COLUMNS}
            for row in rows
            for cell in _spans(row)
        ]
        write_results(options, json_lines(rows), json_lines(rows), cells)
    if options.picture:
        from posture_descriptor.drawing.actions import draw_actions

        draw_actions(model, drawn, options.picture)


def _spans(row: dict[str, Any]) -> list[dict[str, Any]]:
    """For the CSV, where `label` and `confidence` are the whole recording's."""
    return [
        {'action': found['label'], **{name: found[name] for name in ('start', 'end', 'count')}}
        for found in row['actions']
    ] or [{}]


def _named(
    options: argparse.Namespace, model: ActionModel, path: str
) -> tuple[dict[str, Any], Performance | None]:
    """The recording's line, and its performance if that is to be drawn."""
    row: dict[str, Any] = {'recording': path, 'label': NOBODY, 'confidence': 0.0}
    row |= {'probabilities': {}, 'actions': [], 'counts': {}}
    try:
        performance = performance_of(
            options, path, grid=model.grid, with_points=bool(options.picture)
        )
    except NobodyError as error:
        return row | {'note': str(error)}, None
    chances = model.probabilities(performance)
    row['label'], row['confidence'] = model.best(chances)
    row['probabilities'] = dict(zip(model.labels, chances.tolist(), strict=True))
    spotted = spot_all(model, performance)
    row['actions'] = [
        {
            'label': s.label,
            'confidence': s.confidence,
            'start': s.start,
            'end': s.end,
            'count': s.repetition,
        }
        for s in spotted
    ]
    row['counts'] = dict(Counter(action.label for action in spotted))
    if row['label'] == UNKNOWN and len(row['counts']) == 1:  # a set is too long to be one movement
        row['label'], row['confidence'] = spotted[0].label, fmean(s.confidence for s in spotted)
    if row['label'] == UNKNOWN and not spotted:
        row['note'] = (
            f'{path}: no action is found: the person keeps still, does something else, or moves '
            f'for more than {LONGEST_ACTION} s without a pause'
        )
    elif not spotted:
        row['note'] = f'{path}: {row["label"]} is the nearest action, but not near enough to count'
    return row, performance if options.picture else None
