"""What the options that commands share stand for: settings, grids and recordings."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import TypeVar

from posture_descriptor.cli.progress import progress
from posture_descriptor.depth import Frame
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.pipeline.performance import DEFAULT_GRID, Performance, check_length
from posture_descriptor.recordings import Recording, open_recording
from posture_descriptor.settings import (
    DescribeSettings,
    GridSettings,
    InputSettings,
    Settings,
)
from posture_descriptor.storage.config import read_config

S = TypeVar('S', bound=Settings)


def settings_from(options: argparse.Namespace, group: type[S]) -> S:
    values = read_config(options.config) if getattr(options, 'config', None) else {}
    values |= {name: value for name, value in vars(options).items() if value is not None}
    return group(**{item.name: values[item.name] for item in fields(group) if item.name in values})


def recording_from(
    options: argparse.Namespace, path: str | Path, further_topic: str = ''
) -> Recording:
    """The options that name topics and intrinsics are for the first camera alone."""
    configured = settings_from(options, InputSettings)
    unit = configured.depth_unit or None
    if further_topic:
        return open_recording(
            path, depth_topic=further_topic, intrinsics=configured.intrinsics, depth_unit=unit
        )
    return open_recording(
        path,
        depth_topic=options.depth_topic,
        info_topic=options.info_topic,
        camera_info=options.camera_info or configured.camera_info_file,
        intrinsics=configured.intrinsics,
        depth_unit=unit,
        fps=options.fps,
    )


def grid_from(options: argparse.Namespace, default: Grid) -> Grid:
    return default.overridden(settings_from(options, GridSettings))


def frames_of(options: argparse.Namespace, path: str | Path) -> Iterable[Frame]:
    return with_progress(options, recording_from(options, path), path)


def performance_of(
    options: argparse.Namespace,
    path: str | Path,
    *,
    grid: Grid | None = None,
    with_points: bool = False,
    dtype: str = 'float32',
    check_length: Callable[[int], None] = check_length,
) -> Performance:
    recording, settings = recording_from(options, path), settings_from(options, DescribeSettings)
    grid, person = grid or grid_from(options, DEFAULT_GRID), getattr(options, 'person', None)
    try:
        check_length(recording.frame_count or 0)
        frames = with_progress(options, recording, path)
        return Performance.of(
            frames, grid, settings, person=person, with_points=with_points, dtype=dtype
        )
    except InputError as error:
        raise type(error)(f'{path}: {error}') from error


def with_progress(
    options: argparse.Namespace, recording: Recording, path: str | Path
) -> Iterable[Frame]:
    if options.jobs != 1:
        return recording
    return progress(recording, recording.frame_count, label=Path(path).name)
