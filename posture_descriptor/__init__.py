"""Postures of people from depth images."""

from importlib import import_module
from pkgutil import extend_path
from typing import Any

__version__ = '0.2.0'

# Finds the generated `msg` package when a checkout or a pip install shadows colcon's copy.
__path__ = extend_path(__path__, __name__)

# Imported on first use, so that entry points can limit threads before NumPy loads.
_HOMES = {
    'Camera': 'depth',
    'Frame': 'depth',
    'Cylinder': 'descriptor',
    'Grid': 'descriptor',
    'distance': 'descriptor',
    'occupancy': 'descriptor',
    'Describer': 'pipeline.describer',
    'Classifier': 'pipeline.classifier',
    'Kinematics': 'pipeline.kinematics',
    'Model': 'postures.model',
    'Performance': 'pipeline.performance',
    'key_postures': 'sequences.key_postures',
    'align': 'sequences.alignment',
    'ActionModel': 'sequences.actions',
    'train_actions': 'learning.action_training',
    'Spotter': 'sequences.spotting',
    'measure_gait': 'sequences.gait',
    'Summary': 'sequences.summary',
    'open_recording': 'recordings',
    'DescribeSettings': 'settings',
    'ClassifySettings': 'settings',
    'InputError': 'errors',
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(import_module(f'{__name__}.{_HOMES[name]}'), name)
