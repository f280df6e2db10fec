"""The evaluate command, for a table of falls."""

import argparse
from functools import partial
from typing import Any

from posture_descriptor.cli.options import settings_from
from posture_descriptor.cli.playing import played
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_paths, json_lines, write_results
from posture_descriptor.errors import InputError
from posture_descriptor.learning.falls import FallRow, Outcome, fall_scores, outcome_of, read_falls
from posture_descriptor.postures.model import Model
from posture_descriptor.settings import ModelSettings


def evaluate_falls(options: argparse.Namespace) -> None:
    if options.picture or options.kind:
        raise InputError(f'{options.labels} lists falls, and --picture and --kind are for labels')
    groups = read_falls(options.labels)
    paths = [rows[0].recording for rows in groups]
    check_paths(options, [options.labels, *paths])
    model = Model.load(settings_from(options, ModelSettings).model)
    outcomes = list(in_parallel(partial(_outcome, options, model), groups, options.jobs))
    rows = [
        {'recording': str(path), **fall_scores([outcome])}
        for path, outcome in zip(paths, outcomes, strict=True)
    ]
    result = fall_scores(outcomes) | {'recordings': rows}
    write_results(options, _table(result), json_lines([result]), rows)


def _outcome(options: argparse.Namespace, model: Model, rows: list[FallRow]) -> Outcome:
    return outcome_of(played(options, model, rows[0].recording), rows)


def _table(result: dict[str, Any]) -> str:
    lines = [
        'falls         {falls}: {caught} caught, {missed} missed',
        'false alarms  {false_alarms} in {seconds:.0f} s'
        + ', or {false_alarms_per_hour:.1f} an hour' * bool(result['seconds']),
    ]
    if result['median_delay'] is not None:
        lines.append('delay         median {median_delay:.2f} s, longest {longest_delay:.2f} s')
    wrong = [
        f'{row["recording"]}: {row["missed"]} missed, {row["false_alarms"]} false'
        for row in result['recordings']
        if row['missed'] or row['false_alarms']
    ]
    return '\n'.join([*(line.format(**result) for line in lines), *wrong])
