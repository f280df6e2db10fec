"""The arguments of every command. Nothing here loads NumPy, which keeps --help quick."""

import argparse
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from posture_descriptor.settings import (
    ClassifySettings,
    DescribeSettings,
    GridSettings,
    ModelSettings,
    Settings,
)

RECORDING_HELP = 'A bag, a folder of PNGs or an .npz.'
LABELS_HELP = 'A CSV label table, or a folder with one sub-folder of recordings for each label.'
PICTURES = '.png', '.svg', '.pdf', '.jpg'
COUNTS = (2, 4, 6, 8, 10, 12, 16, 20, 24)


def run(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add(
        '--out',
        type=_path,
        metavar='FILE',
        help='A .jsonl, .csv, .mcap or .db3 file. Default: standard output.',
    )
    add('--format', choices=('jsonl', 'csv', 'bag'), help="Default: by --out's ending, else jsonl.")
    add(
        '--video',
        type=_path,
        metavar='FILE',
        help='Also draw the results as a video, as .mp4 or .gif.',
    )
    add('--quiet', action='store_true', help='Print no timeline.')
    _recording_options(parser)
    _settings(parser, ModelSettings, DescribeSettings, ClassifySettings)


def record(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('label', metavar='LABEL', help='The posture that the nearest person will hold.')
    add(
        '--out',
        type=_path,
        default=Path('examples.npz'),
        metavar='FILE',
        help='Examples file to add to, for train. Default: examples.npz.',
    )
    add('--seconds', type=float, default=15, metavar='N', help='Of recording. Default: 15.')
    add('--countdown', type=int, default=5, metavar='N', help='Seconds before it. Default: 5.')
    add('--topic', default='descriptors', help='Of descriptor_node. Default: descriptors.')


def train(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        'labels',
        nargs='+',
        type=_path,
        metavar='LABELS',
        help=f'{LABELS_HELP} Or an .npz file of examples from record.',
    )
    add('--out', type=_path, required=True, metavar='MODEL', help='The model file to write.')
    add('--with-shipped', action='store_true', help='Keep the shipped postures beside yours.')
    _kind(parser)
    _plain(parser)
    _recording_options(parser)
    _settings(parser, DescribeSettings, GridSettings)


def evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('labels', type=_path, metavar='LABELS', help=LABELS_HELP)
    _outputs(parser, 'the confusion matrix')
    _kind(parser)
    _recording_options(parser)
    _settings(parser, ModelSettings, DescribeSettings, ClassifySettings)


def tune(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('labels', type=_path, metavar='LABELS', help=LABELS_HELP)
    add(
        '--counts',
        type=_counts,
        default=COUNTS,
        metavar='N,N,...',
        help='The numbers of sections, of circles and of sectors to try, while the other two stay '
        f'as set below. Default: {",".join(map(str, COUNTS))}.',
    )
    _outputs(parser, 'the curves')
    _plain(parser)
    _recording_options(parser)
    _settings(parser, DescribeSettings, GridSettings)


def keyposes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add('--count', '-k', type=int, metavar='K', help='How many postures. Default: by the elbow.')
    add('--out', type=_path, metavar='FILE', help='The CSV label table. Default: standard output.')
    add('--replace', action='store_true', help='Replace --out even if its labels were renamed.')
    _picture(parser, 'the postures, their order and distances')
    _reading(parser, GridSettings)


def align(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('first', metavar='RECORDING', help=RECORDING_HELP)
    parser.add_argument('second', metavar='OTHER', help='The same movement, from start to end.')
    _outputs(parser, 'the two performances side by side')
    _reading(parser, GridSettings)


def actions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add(
        '--model',
        '--action-model',
        dest='action_model',
        metavar='FILE',
        help="An action model from train. Default: --config's action_model.",
    )
    add('--out', type=_path, metavar='FILE', help='JSON lines, or CSV. Default: standard output.')
    _picture(parser, 'each movement and its likeliest actions')
    _reading(parser)


def gait(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    _outputs(parser, 'the steps and the two half-cycles')
    _reading(parser)


def _kind(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--kind',
        choices=('postures', 'actions'),
        help='What labels of whole recordings name. Default: actions in a table, else postures.',
    )


def _plain(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--plain', action='store_true', help="The paper's method: raw occupancy, linear SVM."
    )


def _outputs(parser: argparse.ArgumentParser, picture: str) -> None:
    add = parser.add_argument
    add('--json', action='store_true', help='JSON, not a table. Implied by an --out named .json.')
    add('--out', type=_path, metavar='FILE', help='CSV if named .csv. Default: standard output.')
    _picture(parser, picture)


def _picture(parser: argparse.ArgumentParser, picture: str) -> None:
    text = f'Draw {picture}: {", ".join(PICTURES)}.'
    parser.add_argument('--picture', type=_path, metavar='FILE', help=text)


def _reading(parser: argparse.ArgumentParser, *more_settings: type[Settings]) -> None:
    parser.add_argument(
        '--person', type=int, metavar='ID', help='As run numbers them. Default: the longest seen.'
    )
    _recording_options(parser)
    _settings(parser, DescribeSettings, *more_settings)


def _settings(parser: argparse.ArgumentParser, *groups: type[Settings]) -> None:
    section = parser.add_argument_group('settings')
    section.add_argument(
        '--config',
        type=_path,
        metavar='FILE',
        help="The nodes' parameter file. Options override it.",
    )
    for item in (item for group in groups for item in fields(group)):
        kind: type = type(item.default)
        text = item.metadata['description']
        how: dict[str, Any] = {'type': kind, 'metavar': 'TEXT' if kind is str else 'N'}
        if item.name.endswith('model'):
            how['metavar'] = 'FILE'
        elif kind is bool:
            how = {'action': argparse.BooleanOptionalAction}
        elif kind is tuple:
            how, text = {'action': 'append', 'metavar': 'TEXT'}, f'{text} Repeat for more.'
        elif item.default:
            text += f' Default: {item.default}.'
        section.add_argument(f'--{item.name.replace("_", "-")}', default=None, help=text, **how)


def _recording_options(parser: argparse.ArgumentParser) -> None:
    section = parser.add_argument_group('recordings')
    add = section.add_argument
    add('--depth-topic', '--topic', metavar='TOPIC', help='For a bag with several depth topics.')
    add('--info-topic', metavar='TOPIC', help='Default: the camera_info beside the depth topic.')
    add('--camera-info', type=_path, metavar='FILE', help="Intrinsics in place of the recording's.")
    add(
        '--intrinsics',
        choices=('auto', 'raw', 'rectified'),
        help="camera_info's K and D (raw) or P. Default: P for topics named image_rect*.",
    )
    add('--depth-unit', type=float, metavar='METRES', help='One step of a depth value.')
    add('--fps', type=float, metavar='N', help='For PNGs that are numbered, not named by stamp.')
    add(
        '--jobs',
        '-j',
        type=_jobs,
        default=1,
        metavar='N',
        help='Processes to work in; -1 is one a core. Default: 1.',
    )


def _jobs(text: str) -> int:
    if not (text == '-1' or (text.isdecimal() and int(text) > 0)):
        raise argparse.ArgumentTypeError(f'must be 1 or more, or -1 for all cores, not {text}')
    return int(text)


def _counts(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.replace(',', ' ').split()))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f'must be whole numbers, as in 8,12,16, not {text}'
        ) from None


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111, which never raises
