"""Reads the nodes' parameter file, so that commands can share it."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from posture_descriptor.errors import InputError
from posture_descriptor.settings import all_settings, checked
from posture_descriptor.storage.yaml_files import read_yaml

NODES = ('descriptor_node', 'classifier_node', 'mqtt_node', 'viewer_node', 'player_node')
EVERY_NODE_HAS = ('use_sim_time', 'qos_overrides', 'start_type_description_service')


def read_config(path: Path) -> dict[str, Any]:
    """Our nodes' parameters. One listed under a node's name overrides one under a wildcard."""
    tree = read_yaml(path)
    try:
        return _parameters(tree)
    except InputError as error:
        raise InputError(f'{path}: {error}') from error


def _parameters(tree: Any) -> dict[str, Any]:
    known = all_settings()
    shared: dict[str, Any] = {}
    named: dict[str, Any] = {}
    sections = [item for item in _sections(tree) if _is_ours(*item, list(known))]
    if not sections:
        raise InputError(f'it has no ros__parameters under /** or {NODES[0]}')
    for node, parameters in sections:
        values = shared if node.endswith('*') else named
        for name, given in parameters.items():
            if name.partition('.')[0] in EVERY_NODE_HAS:
                continue
            if name not in known:
                close = get_close_matches(name.lower(), known, 1)
                hint = f'; did you mean {close[0]}?' if close else ''
                raise InputError(f'the parameter {name} is unknown{hint}')
            value = checked(known[name], given)
            if values.setdefault(name, value) != value:
                raise InputError(f'it gives {name} as both {values[name]!r} and {value!r}')
    return shared | named


def _sections(tree: Any, node: str = '', levels: int = 8) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each node's name, which may be nested in namespaces, and its parameters."""
    for key, branch in tree.items() if isinstance(tree, dict) and levels else ():
        if key == 'ros__parameters':
            if not isinstance(branch, dict | None):
                raise InputError('ros__parameters must hold lines such as "segmented: true"')
            yield node, {str(name): value for name, value in (branch or {}).items()}
        elif isinstance(branch, dict):
            yield from _sections(branch, f'{node}/{key}', levels - 1)
        elif branch is not None:  # as when a line is indented too little
            raise InputError(f'{key} must be indented under a node and its ros__parameters')


def _is_ours(node: str, parameters: dict[str, Any], known: list[str]) -> bool:
    """A robot's file also lists other packages' nodes, and ours may have been renamed."""
    if node.endswith(('*', *NODES)):
        return True
    alike = sum(bool(get_close_matches(name.lower(), known, 1, 0.85)) for name in parameters)
    return alike > len(parameters) / 2
