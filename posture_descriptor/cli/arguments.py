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
    HomeSettings,
    KeepSettings,
    ModelSettings,
    PageSettings,
    RobotSettings,
    Settings,
)

RECORDING_HELP = 'A bag, a folder of PNGs or an .npz.'
LABELS_HELP = 'A CSV label table, or a folder with one sub-folder of recordings for each label.'
PICTURES = '.png', '.svg', '.pdf', '.jpg'
KIND_HELP = 'What labels of whole recordings name. Default: actions in a table, else postures.'
PLAIN_HELP = "The paper's method: raw occupancy, linear SVM."
COUNTS = '2,4,6,8,10,12,16,20,24'
Parser = argparse.ArgumentParser


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111, which never raises


FILE: dict[str, Any] = {'type': _path, 'metavar': 'FILE'}


def run(parser: Parser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add('--out', help='A .jsonl, .csv, .mcap or .db3 file. Default: standard output.', **FILE)
    add('--format', choices=('jsonl', 'csv', 'bag'), help="Default: by --out's ending, else jsonl.")
    add('--video', help='Also draw the results as a video, as .mp4 or .gif.', **FILE)
    add('--quiet', action='store_true', help='Print no timeline.')
    _reading(parser, ModelSettings, ClassifySettings, RobotSettings)


def watch(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add('recording', nargs='?', metavar='RECORDING', help=f'{RECORDING_HELP} Default: a RealSense.')
    add('--demo', action='store_true', help='A simulated room, for trying it with no camera.')
    add('--serial', default='', metavar='NUMBER', help='Of the RealSense, if there are several.')
    groups = ModelSettings, ClassifySettings, HomeSettings, PageSettings, KeepSettings
    _reading(parser, *groups, jobs=False)


def record(parser: Parser) -> None:
    add = parser.add_argument
    add('label', metavar='LABEL', help='The posture that the nearest person will hold.')
    add('--out', default='examples.npz', help='The file to add to. Default: examples.npz.', **FILE)
    add('--seconds', type=float, default=15, metavar='N', help='Of recording. Default: 15.')
    add('--countdown', type=int, default=5, metavar='N', help='Seconds before it. Default: 5.')
    add('--topic', default='descriptors', help='Of descriptor_node. Default: descriptors.')


def train(parser: Parser) -> None:
    add = parser.add_argument
    add('labels', nargs='+', type=_path, metavar='LABELS', help=f"{LABELS_HELP} Or record's .npz.")
    add('--out', type=_path, required=True, metavar='MODEL', help='The model file to write.')
    add('--with-shipped', action='store_true', help='Keep the shipped postures beside yours.')
    add('--kind', choices=('postures', 'actions'), help=KIND_HELP)
    add('--plain', action='store_true', help=PLAIN_HELP)
    _reading(parser, GridSettings)


def evaluate(parser: Parser) -> None:
    text = f'{LABELS_HELP} Or a table of falls.'
    parser.add_argument('labels', type=_path, metavar='LABELS', help=text)
    parser.add_argument('--kind', choices=('postures', 'actions'), help=KIND_HELP)
    _outputs(parser, 'the confusion matrix')
    _reading(parser, ModelSettings, ClassifySettings, RobotSettings)


def tune(parser: Parser) -> None:
    add = parser.add_argument
    add('labels', type=_path, metavar='LABELS', help=LABELS_HELP)
    text = f'Numbers of sections, of circles and of sectors to try in turn. Default: {COUNTS}.'
    add('--counts', type=_counts, default=COUNTS, metavar='N,N,...', help=text)
    add('--plain', action='store_true', help=PLAIN_HELP)
    _outputs(parser, 'the curves')
    _reading(parser, GridSettings)


def keyposes(parser: Parser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add('--count', '-k', type=int, metavar='K', help='How many postures. Default: by the elbow.')
    add('--replace', action='store_true', help='Replace --out even if its labels were renamed.')
    _outputs(parser, 'the postures, their order and distances', 'The CSV label table')
    _following(parser, GridSettings)


def align(parser: Parser) -> None:
    parser.add_argument('first', metavar='RECORDING', help=RECORDING_HELP)
    parser.add_argument('second', metavar='OTHER', help='The same movement, from start to end.')
    _outputs(parser, 'the two performances side by side')
    _following(parser, GridSettings)


def actions(parser: Parser) -> None:
    parser.add_argument('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    text = "An action model from train. Default: --config's action_model."
    parser.add_argument('--model', '--action-model', dest='action_model', metavar='FILE', help=text)
    _outputs(parser, 'each movement and its likeliest actions', 'JSON lines, or CSV if named .csv')
    _following(parser)


def gait(parser: Parser) -> None:
    parser.add_argument('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    _outputs(parser, 'the heel strikes, the footprints and the step lengths')
    _following(parser)


def summary(parser: Parser) -> None:
    parser.add_argument('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    text = "As run numbers them. Default: everybody's times, added up."
    parser.add_argument('--person', type=int, metavar='ID', help=text)
    _outputs(parser, 'the postures, walks, rises and tests over time')
    _reading(parser, ModelSettings, ClassifySettings, RobotSettings)


def _outputs(parser: Parser, picture: str, out: str = '') -> None:
    """`out` describes results that are no table for people."""
    add = parser.add_argument
    if not out:
        add('--json', action='store_true', help='JSON, not a table.')
        out = 'A table, or as its ending says: .json or .csv'
    add('--out', help=f'{out}. Default: standard output.', **FILE)
    add('--picture', help=f'Draw {picture}: {", ".join(PICTURES)}.', **FILE)


def _following(parser: Parser, *groups: type[Settings]) -> None:
    text = 'As run numbers them. Default: the longest seen.'
    parser.add_argument('--person', type=int, metavar='ID', help=text)
    _reading(parser, *groups)


def _reading(parser: Parser, *groups: type[Settings], jobs: bool = True) -> None:
    add = parser.add_argument_group('recordings').add_argument
    add('--depth-topic', '--topic', metavar='TOPIC', help='For a bag with several depth topics.')
    add('--info-topic', metavar='TOPIC', help='Default: the camera_info beside the depth topic.')
    add('--camera-info', help="Intrinsics in place of the recording's.", **FILE)
    text = "camera_info's K and D (raw) or P. Default: P for topics named image_rect*."
    add('--intrinsics', choices=('auto', 'raw', 'rectified'), help=text)
    add('--depth-unit', type=float, metavar='METRES', help='One step of a depth value.')
    add('--fps', type=float, metavar='N', help='For PNGs that are numbered, not named by stamp.')
    if jobs:
        text = 'Processes to work in; -1 is one a core. Default: 1.'
        add('--jobs', '-j', type=_jobs, default=1, metavar='N', help=text)

    add = parser.add_argument_group('settings').add_argument
    add('--config', help="The nodes' parameter file. Options override it.", **FILE)
    groups = DescribeSettings, *groups
    for item in (item for group in groups for item in fields(group) if item.name != 'use_mask'):
        kind: type = type(item.default)
        text = item.metadata['description']
        how: dict[str, Any] = {'type': kind, 'metavar': 'TEXT' if kind is str else 'N'}
        if item.name.endswith(('model', 'file')):
            how['metavar'] = 'FILE'
        elif kind is bool:
            how = {'action': argparse.BooleanOptionalAction}
        elif kind is tuple:
            how, text = {'action': 'append', 'metavar': 'TEXT'}, f'{text} Repeat for more.'
        elif item.default:
            text += f' Default: {item.default}.'
        add(f'--{item.name.replace("_", "-")}', default=None, help=text, **how)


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
