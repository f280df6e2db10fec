"""docs/commands.md, and every command line in the manual, against the real parsers."""

import re
import shlex
from pathlib import Path

import pytest

from posture_descriptor.cli.main import COMMANDS, parser_for
from posture_descriptor.settings import all_settings

ROOT = Path(__file__).parents[2]
OWN, _, SHARED = (ROOT / 'docs' / 'commands.md').read_text().partition('## Shared options')
PAGES = sorted([*ROOT.glob('*.md'), *ROOT.glob('docs/*.md')])


def named_options(text):
    return set(re.findall(r'`(--[\w-]+)`', text))


@pytest.mark.parametrize('command', COMMANDS)
def test_the_page_gives_the_real_arguments_and_options(command):
    parser = parser_for([command])._subparsers._group_actions[0].choices[command]
    arguments, row = re.search(rf'\| `{command} (.*?)` \|(.*)', OWN).groups()
    positional = [action for action in parser._actions if not action.option_strings]
    assert arguments.split() == [x.metavar + '...' * (x.nargs == '+') for x in positional]

    real = {x.option_strings[0]: x.dest for x in parser._actions if x.option_strings}
    assert named_options(row) <= set(real)
    listed = named_options(row + SHARED.partition('## Output')[0]) | {'-h'}
    assert [x for x, name in real.items() if x not in listed and name not in all_settings()] == []


def test_every_command_line_in_the_manual_parses():
    text = '\n'.join(page.read_text() for page in PAGES).replace('\\\n', '')
    lines = re.findall(r'^(?:\$ )?posture-descriptor ([a-z].*)', text, re.MULTILINE)
    assert lines
    for line in lines:
        words = shlex.split(re.split(r' [|>] ', line)[0], comments=True)
        assert parser_for(words).parse_args(words).command == words[0]
