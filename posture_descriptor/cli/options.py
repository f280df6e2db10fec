"""Options that commands share. Nothing here loads NumPy before a recording is opened."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from posture_descriptor.settings import InputSettings, Settings
from posture_descriptor.storage.config import read_config

if TYPE_CHECKING:
    from posture_descriptor.recordings import Recording

S = TypeVar('S', bound=Settings)

RECORDING_HELP = 'A bag, a folder of PNGs or an .npz.'


def add_settings(parser: argparse.ArgumentParser, *groups: type[Settings]) -> None:
    section = parser.add_argument_group('settings')
    section.add_argument(
        '--config',
        type=Path,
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


def settings_from(options: argparse.Namespace, group: type[S]) -> S:
    values = read_config(options.config) if getattr(options, 'config', None) else {}
    values |= {name: value for name, value in vars(options).items() if value is not None}
    return group(**{item.name: values[item.name] for item in fields(group) if item.name in values})


def add_recording_options(parser: argparse.ArgumentParser, *, jobs: bool = True) -> None:
    """For `recording_from`, and `options.jobs` for `progress.in_parallel`."""
    section = parser.add_argument_group('recordings')
    add = section.add_argument
    add('--depth-topic', '--topic', metavar='TOPIC', help='For a bag with several depth topics.')
    add('--info-topic', metavar='TOPIC', help='Default: the camera_info beside the depth topic.')
    add('--camera-info', type=Path, metavar='FILE', help="Intrinsics in place of the recording's.")
    add(
        '--intrinsics',
        choices=('auto', 'raw', 'rectified'),
        help="camera_info's K and D (raw) or P. Default: P for topics named image_rect*.",
    )
    add('--depth-unit', type=float, metavar='METRES', help='One step of a depth value.')
    add('--fps', type=float, metavar='N', help='For PNGs that are numbered, not named by stamp.')
    if jobs:
        add(
            '--jobs',
            '-j',
            type=_jobs,
            default=1,
            metavar='N',
            help='Processes to work in; -1 is one a core. Default: 1.',
        )


def recording_from(options: argparse.Namespace, path: str | Path) -> 'Recording':
    """`partial(recording_from, options)` can be sent to another process."""
    from posture_descriptor.recordings import open_recording

    configured = settings_from(options, InputSettings)
    return open_recording(
        path,
        depth_topic=options.depth_topic,
        info_topic=options.info_topic,
        camera_info=options.camera_info or configured.camera_info_file,
        intrinsics=configured.intrinsics,
        depth_unit=options.depth_unit,
        fps=options.fps,
    )


def _jobs(text: str) -> int:
    if not (text == '-1' or (text.isdecimal() and int(text) > 0)):
        raise argparse.ArgumentTypeError(f'must be 1 or more, or -1 for all cores, not {text}')
    return int(text)
