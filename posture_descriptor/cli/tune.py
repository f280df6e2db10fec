"""The tune command."""

import argparse
import json
from dataclasses import asdict

from posture_descriptor.cli import labelled
from posture_descriptor.cli.options import grid_from
from posture_descriptor.cli.progress import progress
from posture_descriptor.cli.results import check_paths, write_results
from posture_descriptor.errors import InputError
from posture_descriptor.learning.label_table import read_labels
from posture_descriptor.learning.tuning import Sweep, grids_around, trial
from posture_descriptor.postures.model import Model


def main(options: argparse.Namespace) -> None:
    rows = read_labels(options.labels)
    if rows[0].is_whole and not options.labels.expanduser().is_dir():
        raise InputError(f'tune is for postures, and {options.labels} names no frames or spans')
    check_paths(options, [options.labels, *(row.recording for row in rows)])
    start = grid_from(options, Model.load().grid)
    grids, method = grids_around(start, options.counts), labelled.method_from(options)
    examples = labelled.examples_of(options, rows, start)
    scores = {grid: trial(examples, grid, method) for grid in progress(grids, len(grids), 'grid')}
    sweep = Sweep(start, scores)
    cells = [asdict(grid) | score.macro for grid, score in scores.items()]
    write_results(options, sweep.as_table(), json.dumps(sweep.as_json()), cells)
    if options.picture:
        from posture_descriptor.drawing.scores import draw_sweep

        draw_sweep(sweep, options.picture)
