"""ROS parameters made from the settings."""

from collections.abc import Iterable, Mapping
from dataclasses import Field, fields
from difflib import get_close_matches
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor

from posture_descriptor.settings import Settings, all_settings


def settings_of(group: type[Settings], values: Mapping[str, Any]) -> Settings:
    """Checks the values. An empty list in a file arrives as None."""
    given = {item.name: values.get(item.name) for item in fields(group)}
    return group(**{name: value for name, value in given.items() if value is not None})


def declare(node: Any, settings: Settings) -> None:
    for item in fields(settings):
        value = getattr(settings, item.name)
        if isinstance(value, tuple):
            value = list(value) or ['']  # an empty list has no type in ROS
        node.declare_parameter(item.name, value, _descriptor(item), ignore_override=True)


def misspelt(given: Iterable[str], declared: list[str]) -> list[str]:
    """Warnings. Names that are unlike any of ours may be another node's, from a shared file."""
    known = all_settings()
    return [
        f'there is no parameter {name}; did you mean {close}?'
        for name in given
        if name not in known and name not in declared
        for close in get_close_matches(name.lower(), declared, 1, 0.85)
    ]


def _descriptor(item: 'Field[Any]') -> Any:
    # Dynamic, so that 2 will do for 2.0; the settings check the types.
    descriptor = ParameterDescriptor(description=item.metadata['description'], dynamic_typing=True)
    if choices := item.metadata['choices']:
        descriptor.additional_constraints = f'one of {", ".join(choices)}'
    if limits := item.metadata['limits']:
        low, high = limits
        if isinstance(item.default, float):
            span = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [span]
        else:
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    return descriptor
