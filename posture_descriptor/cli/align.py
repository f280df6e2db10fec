"""The align command."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from posture_descriptor.cli.options import performance_of
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.cli.results import check_paths, json_lines, write_results
from posture_descriptor.sequences.alignment import Alignment, align, check_length

SHOWN_TIMES = 11


def main(options: argparse.Namespace) -> None:
    paths = [options.first, options.second]
    check_paths(options, paths)
    work = partial(
        performance_of,
        options,
        with_points=bool(options.picture),
        dtype='float16',
        check_length=check_length,
    )
    alignment = align(*in_parallel(work, paths, options.jobs))
    row: dict[str, Any] = {'recording': paths[0], 'other': paths[1], **alignment.as_json()}
    if options.picture:
        from posture_descriptor.drawing.alignment import draw_alignment

        draw_alignment(alignment, options.picture, [Path(path).name for path in paths])
    write_results(options, _table(alignment), json_lines([row]), row['matches'])


def _table(alignment: Alignment) -> str:
    times, distances = alignment.first.times, alignment.distances
    rows = sorted({index * (len(times) - 1) // (SHOWN_TIMES - 1) for index in range(SHOWN_TIMES)})
    lines = ['  first   second  distance']
    lines += [f'{times[i]:5.2f} s  {alignment.times[i]:5.2f} s  {distances[i]:8.2f}' for i in rows]
    lines.append(f'mean distance {distances.mean():.2f}, constant {alignment.constant:.2f}')
    differences = [
        f'they differ at {d.start:.2f}-{d.end:.2f} s (second: {d.other_start:.2f}-'
        f'{d.other_end:.2f} s) by {d.distance:.2f}, most at {d.height:.2f} of the stature, '
        f"on the image's {d.side}"
        for d in alignment.differences()
    ]
    return '\n'.join(lines + (differences or ['no stretch differs more than the rest']))
