"""Chooses the command. Only the chosen one is imported, which keeps --help quick."""

import argparse
import logging
import os
import signal
import sys
from importlib import import_module
from io import TextIOWrapper

from posture_descriptor import __version__
from posture_descriptor.cli import arguments as declared
from posture_descriptor.cli.progress import over_bar
from posture_descriptor.errors import InputError
from posture_descriptor.threads import use_one_thread

# Each is a module here, with main(options), and a function of `arguments`.
COMMANDS = {
    'run': 'label the people in recordings',
    'watch': 'watch a room for falls, with a set-up page and Home Assistant',
    'record': 'capture examples of a posture from the running nodes',
    'train': 'make a posture or action model from labelled recordings',
    'evaluate': 'score a model on labelled recordings',
    'tune': 'find the grid that suits labelled recordings',
    'keyposes': 'find the key postures of a recording',
    'align': 'line up two performances in time',
    'actions': "name each recording's action",
    'summary': 'add up the time in postures and zones, walks and rises from a seat',
    'gait': 'measure the walking in recordings',
}


def main(arguments: list[str] | None = None) -> int:
    use_one_thread()
    if arguments is None:
        arguments = sys.argv[1:]
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files go
    if isinstance(sys.stdout, TextIOWrapper):  # results are UTF-8 in any locale, as in files
        sys.stdout.reconfigure(encoding='utf-8', errors='backslashreplace')
    parser = parser_for(arguments)
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        parser.error(f'unrecognized arguments: {" ".join(unknown)}; see {options.command} --help')
    logging.basicConfig(format=over_bar('%(message)s'))
    logging.getLogger('posture_descriptor').setLevel(logging.INFO)
    try:
        import_module(f'{__package__}.{options.command}').main(options)
        sys.stdout.flush()
    except (InputError, OSError) as error:
        _drop_unwritable_output()
        has_files = any(getattr(options, name, None) for name in ('out', 'video', 'picture'))
        if isinstance(error, BrokenPipeError) and not has_files:  # as with `| head`
            return 0
        print(over_bar(f'posture-descriptor: {error}'), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def parser_for(arguments: list[str]) -> argparse.ArgumentParser:
    """It knows the options of only the command that the arguments name."""
    parser = argparse.ArgumentParser(
        prog='posture-descriptor', description='Postures of people from depth images.'
    )
    parser.add_argument('--version', action='version', version=f'%(prog)s {__version__}')
    commands = parser.add_subparsers(dest='command', metavar='COMMAND', required=True)
    for name, summary in COMMANDS.items():
        description = f'{summary[0].upper()}{summary[1:]}.'
        # Or a slip such as --ot for --out would be taken for --other-depth-topics.
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        if arguments[:1] == [name]:
            getattr(declared, name)(command)
    return parser


def _drop_unwritable_output() -> None:
    """Or Python would try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
