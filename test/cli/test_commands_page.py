"""docs/commands.md, and every command line in the manual, against the real parsers."""

import re
import shlex
from pathlib import Path

import pytest

from posture_descriptor.cli.main import COMMANDS, parser_for

ROOT = Path(__file__).parents[2]
OWN, _, SHARED = (ROOT / 'docs' / 'commands.md').read_text().partition('## Shared options')
PAGES = sorted([*ROOT.glob('*.md'), *ROOT.glob('docs/*.md')])


def rows(text):
    return [line.strip('| ').split(' | ') for line in text.splitlines() if line.startswith('| `')]


def has(commands, command):
    return (command in re.findall(r'\w+', commands)) != commands.startswith('all but')


@pytest.mark.parametrize('command', COMMANDS)
def test_the_page_gives_the_real_arguments_options_and_defaults(command):
    parser = parser_for([command])._subparsers._group_actions[0].choices[command]
    heading, section = re.search(rf'## `{command} (.*?)`(.*?)(?=\n## |\Z)', OWN, re.DOTALL).groups()
    positional = [action for action in parser._actions if not action.option_strings]
    assert heading.split() == [x.metavar + '...' * (x.nargs == '+') for x in positional]

    real = {name: action for action in parser._actions for name in action.option_strings}
    listed = {'-h', '--help'}
    for row in rows(section) + [row for row in rows(SHARED) if has(row[1], command)]:
        names = re.findall(r'`(-[\w-]+)', row[0])
        listed |= set(names)
        if default := re.search(r'Default: \S+$', row[-1]):
            assert default[0] in real[names[0]].help
    assert listed == set(real)


def test_every_command_line_in_the_manual_parses():
    text = '\n'.join(page.read_text() for page in PAGES).replace('\\\n', '')
    lines = re.findall(r'^(?:\$ )?posture-descriptor ([a-z].*)', text, re.MULTILINE)
    assert lines
    for line in lines:
        words = shlex.split(re.split(r' [|>] ', line)[0], comments=True)
        assert parser_for(words).parse_args(words).command == words[0]
