"""The evaluate command."""

import argparse
import json
import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from posture_descriptor.cli import labelled
from posture_descriptor.cli.options import add_recording_options, add_settings, settings_from
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.errors import InputError
from posture_descriptor.settings import ClassifySettings, DescribeSettings, ModelSettings

if TYPE_CHECKING:
    from posture_descriptor.learning.label_table import Row
    from posture_descriptor.postures.model import Model
    from posture_descriptor.sequences.actions import ActionModel

LOG = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('labels', type=Path, metavar='LABELS', help=labelled.LABELS_HELP)
    labelled.add_outputs(parser, 'the confusion matrix')
    labelled.add_kind(parser)
    add_recording_options(parser)
    add_settings(parser, ModelSettings, DescribeSettings, ClassifySettings)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.learning.label_table import read_labels
    from posture_descriptor.learning.labelled_frames import by_recording, one_each
    from posture_descriptor.learning.scoring import Scores
    from posture_descriptor.postures.labels import respelled
    from posture_descriptor.postures.model import Model
    from posture_descriptor.results import NOBODY, UNKNOWN
    from posture_descriptor.sequences.actions import ActionModel

    rows, path = read_labels(options.labels), settings_from(options, ModelSettings).model
    action_path = settings_from(options, ClassifySettings).action_model
    inputs = options.labels, path, action_path, *(row.recording for row in rows)
    labelled.check_results(options, inputs)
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
    labelled.write_results(options, scores.as_table(), json.dumps(scores.as_json()))
    if options.picture:
        from posture_descriptor.drawing.scores import draw_confusion

        draw_confusion(scores, options.picture)


def _postures(
    options: argparse.Namespace, model: 'Model', rows: list['Row']
) -> list[tuple[str, str]]:
    """The true label and the answer, for each labelled frame of one recording."""
    from posture_descriptor.learning.scoring import answer, labelled_reports
    from posture_descriptor.pipeline.classifier import Classifier
    from posture_descriptor.pipeline.describer import Describer

    settings = settings_from(options, DescribeSettings)
    reports = labelled_reports(
        labelled.frames_of(options, rows[0].recording),
        rows,
        Describer(model.grid, settings),
        Classifier(model, settings_from(options, ClassifySettings)),
    )
    return [(row.label, answer(report, segmented=settings.segmented)) for row, report in reports]


def _actions(
    options: argparse.Namespace, model: 'ActionModel', rows: list['Row']
) -> list[tuple[str, str]]:
    from posture_descriptor.pipeline.performance import NobodyError
    from posture_descriptor.results import NOBODY

    (row,) = rows
    try:
        return [(row.label, model.predict(labelled.performance_of(options, model.grid, row))[0])]
    except NobodyError:
        return [(row.label, NOBODY)]
