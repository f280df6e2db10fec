"""Writes overlays as a video."""

import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.drawing.overlay import overlay
from posture_descriptor.errors import InputError
from posture_descriptor.results import Description, Report
from posture_descriptor.storage.files import replacing

RATES = {'.mp4': 15, '.gif': 10}
LONGEST_PAUSE = 1.0  # seconds; a longer gap in the stamps is cut
LONGEST_GIF = 60  # seconds, since Pillow holds all of its frames in memory


@contextmanager
def open_video(path: Path) -> Iterator['Video']:
    """The file is replaced only if the block succeeds."""
    if path.suffix.lower() not in RATES:
        raise InputError(f'cannot write {path}: a video ends in {" or ".join(RATES)}')
    with replacing(path) as scratch:
        with closing(Video(scratch)) as video:
            yield video
        if not video.length:
            raise InputError(f'cannot write {path}: there are no frames')
        if path.suffix.lower() == '.mp4' and scratch.is_file() and not _is_whole(scratch):
            raise InputError(f'cannot write {path}: it was cut short, as on a full disk')


def _is_whole(mp4: Path) -> bool:
    """OpenCV reports no failed write. A whole file's boxes fill it, and the last is the index."""
    place, kind = 0, b''
    with mp4.open('rb') as file:
        while len(box := file.read(16)) == 16:
            size, kind, long_size = struct.unpack('>I4sQ', box)
            place = file.seek(place + max(long_size if size == 1 else size, 8))
            if not size:  # never filled in
                return False
    return kind == b'moov' and place == mp4.stat().st_size


class Video:
    """Plays in the recording's own time, at a fixed rate."""

    def __init__(self, path: Path) -> None:
        self.length = 0
        self._path, self._rate = path, RATES[path.suffix.lower()]
        self._time, self._last = 0.0, float('inf')
        self._size: tuple[int, int] | None = None
        self._points: object = None
        self._image: Array = np.empty(0)
        self._gif: list[Image.Image] = []
        self._mp4: cv2.VideoWriter | None = None

    def add(self, frame: Frame, report: Report, description: Description) -> None:
        elapsed, self._last = report.time - self._last, report.time
        self._time += elapsed if 0 < elapsed <= LONGEST_PAUSE else 1 / self._rate
        if (due := round(self._time * self._rate) - self.length) > 0:
            if description.points is not self._points:  # else hardly anything has moved
                self._points, self._image = (
                    description.points,
                    self._drawn(frame, report, description),
                )
            (self._to_gif if self._path.suffix.lower() == '.gif' else self._to_mp4)(
                self._image, due
            )
            self.length += due

    def close(self) -> None:
        if self._mp4:
            self._mp4.release()
        if self._gif:
            first, *rest = self._gif
            first.save(
                self._path, save_all=True, append_images=rest, duration=1000 // self._rate, loop=0
            )

    def _drawn(self, frame: Frame, report: Report, description: Description) -> Array:
        to_camera = (report.scene.floor_pose @ description.camera_pose).inverse
        image = overlay(frame, report, description.points, to_camera)
        self._size = self._size or (image.shape[1], image.shape[0] + image.shape[0] % 2)
        return image if image.shape[1::-1] == self._size else cv2.resize(image, self._size)

    def _to_gif(self, image: Array, times: int) -> None:
        if self.length >= LONGEST_GIF * self._rate:
            raise InputError(f'a .gif holds {LONGEST_GIF} seconds at most: write an .mp4 instead')
        self._gif += [Image.fromarray(image).quantize(64, 2)] * times  # 2 is the fast octree

    def _to_mp4(self, image: Array, times: int) -> None:
        if self._mp4 is None:
            codec = int.from_bytes(b'mp4v', 'little')
            self._mp4 = cv2.VideoWriter(str(self._path), codec, self._rate, image.shape[1::-1])
        if not self._mp4.isOpened():
            raise InputError(f'cannot write {self._path.name}: a full disk, or OpenCV lacks MP4')
        for _ in range(times):
            self._mp4.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
