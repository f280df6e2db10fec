"""Recordings as 16-bit PNGs named by their stamp in seconds, beside a camera_info.yaml."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from posture_descriptor.depth import Camera, Frame
from posture_descriptor.depth.camera_info import camera_from_yaml, is_rectified
from posture_descriptor.depth.png import decode_png
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.recording import (
    Choices,
    Fitter,
    Unreadable,
    files_in,
    with_bad_frames,
)

MAX_BYTES = 40 << 20  # the largest image allowed takes 32 MiB unpacked
SECONDS = re.compile(r'[0-9]{1,10}(\.[0-9]+)?')
NANOSECONDS = re.compile(r'1[0-9]{18}')  # since 1970
MOST_STILLS = 9  # more images named by small whole numbers are a video's numbered frames


class FolderRecording:
    def __init__(self, path: Path, choices: Choices) -> None:
        self._path, self._unit = path, choices.depth_unit
        files = files_in(path)
        images = [file for file in files if file.suffix.lower() == '.png']
        if not images:
            hint = '; name each .npz in it' if any(f.suffix == '.npz' for f in files) else ''
            raise InputError(
                f'{path} is no recording: it holds no PNG images and no bag files{hint}'
            )
        if choices.fps:
            self._images = [(round(i * 1e9 / choices.fps), file) for i, file in enumerate(images)]
        else:
            self._images = _by_stamp(images)
        rectified = is_rectified('', choices.intrinsics)
        self._camera = choices.camera() or _own_camera(path, files, rectified)
        self.frame_count = len(images)

    def __iter__(self) -> Iterator[Frame]:
        return with_bad_frames(self._path, self._frames())

    def _frames(self) -> Iterator[Frame | Unreadable]:
        fitter = Fitter(self._path)
        for stamp_ns, file in self._images:
            try:
                if file.stat().st_size > MAX_BYTES:
                    raise InputError(f'the file is larger than {MAX_BYTES >> 20} MiB')
                depth = decode_png(file.read_bytes())
                yield Frame(
                    depth,
                    fitter.fitted(self._camera, *depth.shape[::-1]),
                    stamp_ns,
                    unit=self._unit,
                )
            except (InputError, OSError) as error:
                yield Unreadable(stamp_ns, f'{file.name}: {error}')


def _own_camera(path: Path, files: list[Path], rectified: bool) -> Camera:
    for file in files:
        if file.name.lower() in ('camera_info.yaml', 'camera_info.yml'):
            return camera_from_yaml(file, rectified)
    raise InputError(f'{path} has no camera_info.yaml: add one, or give --camera-info FILE')


def _by_stamp(images: list[Path]) -> list[tuple[int, Path]]:
    # Frame numbers taken for seconds would hide every fall.
    if len(images) > MOST_STILLS and all(re.fullmatch('[0-9]{1,9}', x.stem) for x in images):
        raise _not_a_stamp(images[-1])
    return sorted((_stamp_ns(file), file) for file in images)


def _stamp_ns(file: Path) -> int:
    if NANOSECONDS.fullmatch(file.stem):
        return int(file.stem)
    is_numbered = re.fullmatch(r'0[0-9]+', file.stem)  # as in 000017
    if is_numbered or not SECONDS.fullmatch(file.stem) or Decimal(file.stem) >= 2**31:
        raise _not_a_stamp(file)
    return int(Decimal(file.stem) * 10**9)


def _not_a_stamp(file: Path) -> InputError:
    return InputError(
        f'{file} is not named by its stamp in seconds, as in 12.033.png: give --fps to take '
        'the images in order of name'
    )
