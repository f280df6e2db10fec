"""Command-line options made from the settings."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from posture_descriptor.config import read_config
from posture_descriptor.settings import Settings

S = TypeVar('S', bound=Settings)


def add_settings(parser: argparse.ArgumentParser, *groups: type[Settings]) -> None:
    section = parser.add_argument_group('settings')
    section.add_argument(
        '--config',
        type=Path,
        metavar='FILE',
        help="The nodes' parameter file. Options override it.",
    )
    for item in (item for group in groups for item in fields(group)):
        kind, text = type(item.default), item.metadata['description']
        how: dict[str, Any] = {'type': kind, 'metavar': 'TEXT' if kind is str else 'N'}
        if kind is bool:
            how = {'action': 'store_true'}
        elif kind is tuple:
            how, text = {'action': 'append', 'metavar': 'TEXT'}, f'{text} Repeat for more.'
        elif item.default:
            text += f' Default: {item.default}.'
        section.add_argument(f'--{item.name.replace("_", "-")}', default=None, help=text, **how)


def settings_from(options: argparse.Namespace, group: type[S]) -> S:
    values = read_config(options.config) if options.config else {}
    values |= {name: value for name, value in vars(options).items() if value is not None}
    return group(**{item.name: values[item.name] for item in fields(group) if item.name in values})
