"""The gait command."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from posture_descriptor.cli.options import performance_of
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_drawable, check_paths, json_lines, write_results
from posture_descriptor.descriptor import Grid
from posture_descriptor.pipeline.performance import NobodyError
from posture_descriptor.sequences.gait import Gait, Step, TooLittleWalkingError, measure_gait

FIGURES = 'cadence', 'speed', 'symmetry_index'
COLUMNS: tuple[str, ...] = 'recording', 'walking', *FIGURES, *Step._fields, 'note'
COLUMNS += tuple(f'{name}_{end}' for name in FIGURES for end in ('low', 'high'))


def main(options: argparse.Namespace) -> None:
    paths = options.recordings
    check_paths(options, paths)
    check_drawable(options)
    found = in_parallel(partial(_measured, options), paths, options.jobs)
    results = list(zip(paths, found, strict=True))
    text = '\n\n'.join(_text(*result) for result in results)
    lines = [_row(*result) for result in results]
    cells = [
        {name: (line | step | _ends(line)).get(name) for name in COLUMNS}
        for line in lines
        for step in line.get('steps') or [{}]
    ]
    if options.picture:
        from posture_descriptor.drawing.gait import draw_gait

        draw_gait([(Path(path).name, gait) for path, gait in results], options.picture)
    write_results(options, text, json_lines(lines), cells)


def _measured(options: argparse.Namespace, path: str) -> Gait | str:
    """The gait, or why there is none."""
    try:
        return measure_gait(performance_of(options, path, grid=Grid(1, 1, 1), with_points=True))
    except TooLittleWalkingError as error:
        return str(error)
    except NobodyError as error:
        return f'too little walking: {error.__cause__}'


def _row(path: str, gait: Gait | str) -> dict[str, Any]:
    if isinstance(gait, str):
        return {'recording': path, 'walking': False, 'note': gait}
    return {'recording': path, 'walking': True, **gait.as_json()}


def _ends(line: dict[str, Any]) -> dict[str, float]:
    return {
        f'{name}_{end}': value
        for name in FIGURES
        for end, value in zip(
            ('low', 'high'), line.get('intervals', {}).get(name) or (), strict=False
        )
    }


def _text(path: str, gait: Gait | str) -> str:
    if isinstance(gait, str):
        return f'{path}: {gait}'
    lines = [
        f'{path}: {gait.summary}',
        f'{"heel strike":>13}  side   duration  length',
        *(f'{s.time:11.2f} s  {_cells(s.side, s.duration, s.length)}' for s in gait.steps),
    ]
    for side in ('left', 'right'):
        means = [
            f'{gait.written(f"{side}_{measure}")} {unit}'
            for measure, unit in (('duration', 's'), ('length', 'm'))
            if gait.mean(measure, side) is not None
        ]
        lines += [f'{"mean":>13}  {side:5}  {", ".join(means)}'] if means else []
    lines += [f'Note: {gait.note}.'] if gait.note else []
    return '\n'.join([*lines, 'Brackets hold 95% intervals. Not validated for clinical use.'])


def _cells(side: str, duration: float | None, length: float | None) -> str:
    seconds = '-' if duration is None else f'{duration:.2f} s'
    metres = '-' if length is None else f'{length:.2f} m'
    return f'{side:5}  {seconds:>8}  {metres:>6}'
