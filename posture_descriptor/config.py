"""Reads the nodes' parameter file, so that commands can share it."""

from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from posture_descriptor.errors import InputError
from posture_descriptor.settings import Settings


def read_config(path: Path) -> dict[str, Any]:
    """Every parameter in the file, whichever node it is listed under."""
    try:
        values = _parameters(yaml.safe_load(path.read_bytes()))
    except yaml.YAMLError as error:
        raise InputError(f'{path} is not valid YAML: {" ".join(str(error).split())}') from error
    if values is None:
        raise InputError(f'{path} is no ROS parameter file: it has no ros__parameters')
    known = [item.name for group in Settings.__subclasses__() for item in fields(group)]
    for name in map(str, values):
        if name not in (*known, 'use_sim_time', 'qos_overrides'):
            close = get_close_matches(name.lower(), known, 1)
            hint = f'; did you mean {close[0]}?' if close else ''
            raise InputError(f'{path} has the unknown parameter {name}{hint}')
    return values


def _parameters(tree: Any) -> dict[str, Any] | None:
    if not isinstance(tree, dict):
        return None
    if 'ros__parameters' in tree:
        return dict(tree['ros__parameters']) if isinstance(tree['ros__parameters'], dict) else {}
    found = [values for values in map(_parameters, tree.values()) if values is not None]
    return {name: value for values in found for name, value in values.items()} if found else None
