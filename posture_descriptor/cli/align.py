"""The align command."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from posture_descriptor.cli import labelled, performances
from posture_descriptor.cli.options import RECORDING_HELP
from posture_descriptor.cli.progress import in_parallel
from posture_descriptor.settings import GridSettings

if TYPE_CHECKING:
    from posture_descriptor.sequences.alignment import Alignment

SHOWN_TIMES = 11


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('first', metavar='RECORDING', help=RECORDING_HELP)
    parser.add_argument('second', metavar='OTHER', help='The same movement, from start to end.')
    labelled.add_outputs(parser, 'the two performances side by side')
    performances.add_reading(parser, GridSettings)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.sequences.alignment import align, check_length

    paths = [options.first, options.second]
    performances.check_paths(options, paths)
    work = partial(
        performances.read, options, with_points=bool(options.picture), check_length=check_length
    )
    alignment = align(*in_parallel(work, paths, options.jobs))
    row = {'recording': paths[0], 'other': paths[1], **alignment.as_json()}
    if options.picture:
        from posture_descriptor.drawing.alignment import draw_alignment

        draw_alignment(alignment, options.picture, [Path(path).name for path in paths])
    labelled.write_results(options, _table(alignment), performances.json_line(row))


def _table(alignment: 'Alignment') -> str:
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
