"""The evaluate command."""

import argparse
import json
import logging
from functools import partial

from posture_descriptor.cli import labelled
from posture_descriptor.cli.evaluate_falls import evaluate_falls
from posture_descriptor.cli.options import performance_of, settings_from
from posture_descriptor.cli.playing import played
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_paths, write_results
from posture_descriptor.errors import InputError
from posture_descriptor.learning.falls import is_table_of_falls
from posture_descriptor.learning.label_table import Row, read_labels
from posture_descriptor.learning.labelled_frames import by_recording, one_each, with_rows
from posture_descriptor.learning.scoring import Scores, answer
from posture_descriptor.pipeline.performance import NobodyError
from posture_descriptor.postures.labels import respelled
from posture_descriptor.postures.model import Model
from posture_descriptor.results import NOBODY, UNKNOWN
from posture_descriptor.sequences.actions import ActionModel
from posture_descriptor.settings import ClassifySettings, DescribeSettings, ModelSettings

LOG = logging.getLogger(__name__)


def main(options: argparse.Namespace) -> None:
    if is_table_of_falls(options.labels):
        evaluate_falls(options)
        return
    rows, path = read_labels(options.labels), settings_from(options, ModelSettings).model
    action_path = settings_from(options, ClassifySettings).action_model
    check_paths(options, [options.labels, *(row.recording for row in rows)])
    if labelled.names_actions(options, options.labels, rows):
        if not (options.model or action_path):
            raise InputError(
                f'{options.labels} labels whole recordings with actions: give an action model as '
                '--model, or --kind postures if each recording holds one posture'
            )
        actions = ActionModel.load(options.model or action_path)
        known, work = actions.labels, partial(_actions, options, actions)
        rows = one_each(rows)
    else:
        postures = Model.load(path)
        known, work = postures.labels, partial(_postures, options, postures)
    pairs = [pair for part in in_parallel(work, by_recording(rows), options.jobs) for pair in part]
    scores = Scores.of(respelled((t for t, _ in pairs), known), (given for _, given in pairs))
    if strange := sorted(set(scores.labels) - {*known, NOBODY, UNKNOWN}):
        LOG.warning(f'The model does not know {", ".join(strange)}; it knows {", ".join(known)}.')
    result = scores.as_json()
    cells = [{'label': label, **values} for label, values in result['classes'].items()]
    write_results(options, scores.as_table(), json.dumps(result), cells)
    if options.picture:
        from posture_descriptor.drawing.scores import draw_confusion

        draw_confusion(scores, options.picture)


def _postures(options: argparse.Namespace, model: Model, rows: list[Row]) -> list[tuple[str, str]]:
    """The true label and the answer, for each labelled frame of one recording."""
    segmented = settings_from(options, DescribeSettings).segmented
    steps = with_rows(played(options, model, rows[0].recording), rows)
    return [(row.label, answer(x.report, segmented=segmented)) for x, row in steps if x.report]


def _actions(
    options: argparse.Namespace, model: ActionModel, rows: list[Row]
) -> list[tuple[str, str]]:
    (row,) = rows
    try:
        performance = performance_of(options, row.recording, grid=model.grid)
        return [(row.label, model.predict(performance)[0])]
    except NobodyError:
        return [(row.label, NOBODY)]
