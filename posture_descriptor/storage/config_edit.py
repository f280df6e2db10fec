"""Changes settings in a parameter file, and leaves every other byte of it as it is."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from posture_descriptor.errors import InputError
from posture_descriptor.storage.config import NODES, read_config
from posture_descriptor.storage.files import replacing

SHARED = '/**:\n  ros__parameters:\n'
NEW_FILE = f'# The set-up page saves here. You may add any setting, and then restart.\n{SHARED}'


def update_config(path: Path, changes: Mapping[str, Any]) -> None:
    """All of the changes or none. Lists are given as tuples."""
    before = read_config(path) if path.exists() else {}
    try:
        text = path.read_bytes().decode() if path.exists() else NEW_FILE
        newline, text = '\r\n' if '\r\n' in text else '\n', text.replace('\r\n', '\n')
        for name, value in reversed([*changes.items()]):
            if before.get(name) != value:
                text = _with(text if text.endswith('\n') else f'{text}\n', name, value)
        content = text.replace('\n', newline).encode()
    except (UnicodeError, yaml.YAMLError) as error:
        raise InputError(f'cannot change {path}: it must be one YAML document in UTF-8') from error
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
        try:
            is_right = read_config(scratch) == before | dict(changes)
        except InputError:
            is_right = False
        if not is_right:
            raise InputError(
                f'cannot set {", ".join(changes)} in {path}: give each setting a line of its own '
                'under /**, with no alias'
            )


def _with(text: str, name: str, value: Any) -> str:
    sections = list(_sections(yaml.compose(text, yaml.SafeLoader)))
    pairs = [pair for *_, items in sections for pair in items if pair[0].value == name]
    for key, old in reversed(pairs):
        indent, start, end = ' ' * key.start_mark.column, key.start_mark.index, _end(old)
        comments = ''.join(f'{comment}\n{indent}' for comment in _comments(text, key, old))
        text = f'{text[:start]}{comments}{_entry(name, value, indent)}{text[end:]}'
    if pairs:
        return text
    for node, key, items in sections:
        if node == '/**':
            indent = ' ' * (items[0][0].start_mark.column if items else key.start_mark.column + 2)
            place = text.index('\n', key.end_mark.index) + 1
            return f'{text[:place]}{indent}{_entry(name, value, indent)}\n{text[place:]}'
    return f'{text}{SHARED}    {_entry(name, value, "    ")}\n'


def _sections(tree: Any, node: str = '') -> Iterator[tuple[str, Any, list[Any]]]:
    """Our nodes' names, their `ros__parameters` keys, and the keys and values under those."""
    for key, branch in tree.value if isinstance(tree, yaml.MappingNode) else ():
        if key.value != 'ros__parameters':
            yield from _sections(branch, f'{node}/{key.value.lstrip("/")}')
        elif node.endswith(('*', *NODES)):
            yield node, key, branch.value if isinstance(branch, yaml.MappingNode) else []


def _end(node: Any) -> int:
    """A list of dashes would reach to the next key, over that key's comment."""
    is_dashed = isinstance(node, yaml.SequenceNode) and not node.flow_style
    return int((node.value[-1] if is_dashed else node).end_mark.index)


def _comments(text: str, key: Any, old: Any) -> list[str]:
    """Those between the items of a value."""
    items = [key, *(old.value if isinstance(old, yaml.SequenceNode) else [old])]
    gaps = [text[a.end_mark.index : b.start_mark.index] for a, b in pairwise(items)]
    return re.findall('#.*', '\n'.join([*gaps, text[items[-1].end_mark.index : _end(old)]]))


def _entry(name: str, value: Any, indent: str) -> str:
    if isinstance(value, tuple) and len(value) > 1:
        return f'{name}:' + ''.join(f'\n{indent}  - {_written(item)}' for item in value)
    return f'{name}: {_written(value or ("",) if isinstance(value, tuple) else value)}'


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
