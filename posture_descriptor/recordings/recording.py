"""What every kind of recording offers."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from posture_descriptor.depth import Camera, Frame
from posture_descriptor.depth.camera_info import camera_from_yaml, is_rectified
from posture_descriptor.depth.frame import BadFrame
from posture_descriptor.errors import InputError

LOG = logging.getLogger(__name__)
HOPELESS_AFTER = 300  # unreadable frames before the first good one


class Recording(Protocol):
    @property
    def frame_count(self) -> int | None:
        """None if only reading it all would tell."""

    def __iter__(self) -> Iterator[Frame]:
        """From the start, in recorded order, holding one frame in memory."""


@dataclass(frozen=True)
class Unreadable:
    stamp_ns: int | None
    error: str


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the user knows and the recording may not say; see `open_recording`."""

    depth_topic: str | None = None
    info_topic: str | None = None
    camera_info: Path | None = None
    intrinsics: str = 'auto'
    depth_unit: float | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        if self.intrinsics not in ('auto', 'raw', 'rectified'):
            raise InputError(f'intrinsics must be auto, raw or rectified, not {self.intrinsics!r}')
        for name, least, most in (('depth_unit', 1e-6, 1), ('fps', 0.01, 1000)):
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(f'{name} must be between {least:g} and {most}, not {value}')

    def camera(self, topic: str = '') -> Camera | None:
        rectified = is_rectified(topic, self.intrinsics)
        return camera_from_yaml(self.camera_info, rectified) if self.camera_info else None


class Fitter:
    """Fits a camera to images of another size, and says so once."""

    def __init__(self, path: Path) -> None:
        self._path, self._has_warned = path, False

    def fitted(self, camera: Camera, width: int, height: int) -> Camera:
        fitted = camera.resized(width, height)
        if fitted is not camera and not self._has_warned:
            self._has_warned = True
            LOG.warning(
                f'{self._path}: the intrinsics for {camera.width}x{camera.height} are rescaled '
                f'to images of {fitted.width}x{fitted.height}'
            )
        return fitted


def with_bad_frames(path: Path, items: Iterable[Frame | Unreadable]) -> Iterator[Frame]:
    """One Frame for each item. A recording of which nothing can be read is refused."""
    waiting: list[Unreadable] = []
    last: Frame | None = None
    count, first = 0, ''
    for index, item in enumerate(items):
        if isinstance(item, Unreadable):
            count, first = count + 1, first or f'frame {index}: {item.error}'
            waiting.append(item)
        else:
            last = item
        if last is not None:
            yield from (_in_place_of(bad, last) for bad in waiting)
            waiting.clear()
        if isinstance(item, Frame):
            yield item
        elif len(waiting) == HOPELESS_AFTER:
            break
    if waiting:
        raise InputError(f'cannot read {path}: {waiting[0].error}')
    if count:
        LOG.warning(f'{path}: skipped {count} of {index + 1} frames, first {first}')


def _in_place_of(bad: Unreadable, good: Frame) -> BadFrame:
    nothing = np.broadcast_to(np.uint16(0), good.depth.shape)
    frame = BadFrame(nothing, good.camera, good.stamp_ns, good.frame_id, error=bad.error)
    return frame if bad.stamp_ns is None else replace(frame, stamp_ns=bad.stamp_ns)


BAG_NAME = re.compile(r'.*\.(mcap|db3|bag)(\.zstd|\.active)?', re.IGNORECASE)


def files_in(folder: Path) -> list[Path]:
    """In natural order, so _2 before _10. Hidden files are other programs' own."""
    files = (file for file in folder.iterdir() if file.name[0] != '.' and file.is_file())
    return sorted(files, key=lambda file: re.sub(r'\d+', lambda n: n[0].zfill(24), file.name))


def bag_files_in(folder: Path) -> list[Path]:
    return [file for file in files_in(folder) if BAG_NAME.fullmatch(file.name)]
