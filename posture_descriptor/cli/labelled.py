"""What train, evaluate and tune share: reading the recordings that labels name."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from posture_descriptor.cli.options import recording_from, settings_from
from posture_descriptor.cli.progress import in_parallel, progress
from posture_descriptor.errors import InputError
from posture_descriptor.settings import DescribeSettings, GridSettings
from posture_descriptor.storage.files import check_not_an_input, replacing

if TYPE_CHECKING:
    from posture_descriptor.depth import Frame
    from posture_descriptor.descriptor import Grid
    from posture_descriptor.learning.examples import Examples
    from posture_descriptor.learning.gathering import Gathered
    from posture_descriptor.learning.label_table import Row
    from posture_descriptor.learning.training import Method
    from posture_descriptor.pipeline.performance import Performance

LOG = logging.getLogger(__name__)
PICTURES = '.png', '.svg', '.pdf', '.jpg'
LABELS_HELP = 'A CSV label table, or a folder with one sub-folder of recordings for each label.'


def add_kind(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--kind',
        choices=('postures', 'actions'),
        help='What labels of whole recordings name. Default: actions in a table, else postures.',
    )


def add_plain(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--plain', action='store_true', help="The paper's method: raw occupancy, linear SVM."
    )


def add_outputs(parser: argparse.ArgumentParser, picture: str) -> None:
    """For `check_results` and `write_results`."""
    add = parser.add_argument
    add('--json', action='store_true', help='JSON, not a table. Implied by an --out named .json.')
    add('--out', type=Path, metavar='FILE', help='Default: standard output.')
    add_picture(parser, picture)


def add_picture(parser: argparse.ArgumentParser, picture: str) -> None:
    text = f'Draw {picture}: {", ".join(PICTURES)}.'
    parser.add_argument('--picture', type=Path, metavar='FILE', help=text)


def check_results(options: argparse.Namespace, inputs: Iterable[str | Path]) -> None:
    if options.picture and options.picture.suffix.lower() not in PICTURES:
        raise InputError(f'the picture {options.picture} must end in one of {", ".join(PICTURES)}')
    if options.out and options.out.suffix.lower() in PICTURES:
        raise InputError(f'--out writes text: for a picture, use --picture {options.out}')
    check_outputs(options, [options.out, options.picture], inputs)


def write_results(options: argparse.Namespace, table: str, json: str) -> None:
    if options.out is None:
        print(json if options.json else table)
        return
    is_json = options.json or options.out.suffix.lower() == '.json'
    with replacing(options.out) as scratch:
        scratch.write_text(f'{json if is_json else table}\n', 'utf-8')


def method_from(options: argparse.Namespace) -> 'Method':
    from posture_descriptor.learning.training import BEST, PLAIN

    return PLAIN if options.plain else BEST


def grid_from(options: argparse.Namespace, default: 'Grid') -> 'Grid':
    from posture_descriptor.descriptor import Grid

    asked = settings_from(options, GridSettings)
    counts = asked.sections, asked.circles, asked.sectors
    return Grid(*(count or other for count, other in zip(counts, default.shape, strict=True)))


def names_actions(options: argparse.Namespace, path: Path, rows: Sequence['Row']) -> bool:
    if options.kind == 'actions' and not rows[0].is_whole:
        raise InputError(f'{path} names frames or spans, but an action is a whole recording')
    kind = options.kind or ('postures' if path.expanduser().is_dir() else 'actions')
    return rows[0].is_whole and kind == 'actions'


def check_outputs(
    options: argparse.Namespace, outputs: Iterable[Path | None], inputs: Iterable[str | Path]
) -> None:
    """Before any work, so that a slip in a name costs no time."""
    from posture_descriptor.storage.archives import check_holds_no_data

    sources = {*inputs, options.config, options.camera_info}
    given = [path for path in outputs if path]
    if len({path.resolve() for path in given}) < len(given):
        raise InputError(f'two outputs are both {given[0]}')
    for path in given:
        check_not_an_input(path, sources)
        check_holds_no_data(path)
        if not path.parent.is_dir():
            raise InputError(f'cannot write {path}: there is no folder {path.parent}')


def frames_of(options: argparse.Namespace, path: Path) -> Iterable['Frame']:
    recording = recording_from(options, path)
    if options.jobs != 1:
        return recording
    return progress(recording, recording.frame_count, label=path.name)


def examples_of(options: argparse.Namespace, rows: Sequence['Row'], grid: 'Grid') -> 'Examples':
    """Of the nearest person in each labelled frame; `nobody` and `unknown` teach nothing."""
    from posture_descriptor.learning.examples import Examples
    from posture_descriptor.learning.labelled_frames import by_recording
    from posture_descriptor.learning.training import MOST_EXAMPLES, check_size
    from posture_descriptor.results import NOBODY, UNKNOWN

    rows = [row for row in rows if row.label not in (NOBODY, UNKNOWN)]
    recordings_of = Counter(label for label, _ in {(row.label, row.recording) for row in rows})
    if not rows:
        raise InputError(f'the labels name no posture but {NOBODY} and {UNKNOWN}')
    check_size(grid, len(recordings_of))
    # Memory then depends on what training can use, and not on the length of the recordings.
    share = min(MOST_EXAMPLES // len(recordings_of), 500)
    most = {label: max(share // count, 8) for label, count in recordings_of.items()}
    work = partial(_gather, options, grid, most)
    parts = list(in_parallel(work, by_recording(rows), options.jobs))
    examples = Examples.joined([part.examples for part in parts])
    if missing := sorted(set(recordings_of) - set(examples.labels.tolist())):
        segmented = settings_from(options, DescribeSettings).segmented
        hint = '' if segmented else ' (depth that holds one person alone needs --segmented)'
        raise InputError(f'nobody is seen in any frame that is labelled {missing[0]!r}{hint}')
    total = sum(part.frames for part in parts)
    if empty := sum(part.empty for part in parts):
        LOG.warning(f'Left out {empty} of {total} labelled frames, in which nobody is seen.')
    if crowded := sum(part.crowded for part in parts):
        LOG.warning(f'{crowded} of {total} labelled frames show several people: took the nearest.')
    return examples


def _gather(
    options: argparse.Namespace, grid: 'Grid', most: dict[str, int], rows: Sequence['Row']
) -> 'Gathered':
    from posture_descriptor.learning.gathering import gather
    from posture_descriptor.pipeline.describer import Describer

    describer = Describer(grid, settings_from(options, DescribeSettings))
    return gather(frames_of(options, rows[0].recording), rows, describer, most)


def performance_of(options: argparse.Namespace, grid: 'Grid', row: 'Row') -> 'Performance':
    from posture_descriptor.pipeline.performance import Performance

    settings = settings_from(options, DescribeSettings)
    try:
        return Performance.of(frames_of(options, row.recording), grid, settings)
    except InputError as error:
        raise type(error)(f'{row.source}, {row.recording.name}: {error}') from error
