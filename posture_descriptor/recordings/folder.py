"""Recordings as 16-bit PNGs named by their stamp in seconds, beside a camera_info.yaml."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from posture_descriptor.depth import Camera, Frame
from posture_descriptor.depth.camera_info import camera_from_yaml
from posture_descriptor.depth.png import decode_png
from posture_descriptor.errors import InputError


class FolderRecording:
    def __init__(self, path: Path, camera: Camera | None = None) -> None:
        files = {file.name.lower(): file for file in path.iterdir() if file.name[0] != '.'}
        self._images = sorted(
            (_stamp_ns(file), file) for name, file in files.items() if name.endswith('.png')
        )
        if not self._images:
            raise InputError(f'{path} is no recording: it holds no PNG images')
        info = files.get('camera_info.yaml') or files.get('camera_info.yml')
        if camera is None:
            if info is None:
                raise InputError(f'{path} has no camera_info.yaml')
            camera = camera_from_yaml(info)
        self._camera = camera
        self.frame_count = len(self._images)

    def __iter__(self) -> Iterator[Frame]:
        for stamp_ns, file in self._images:
            try:
                depth = decode_png(file.read_bytes())
                frame = Frame(depth, self._camera.resized(*depth.shape[::-1]), stamp_ns)
            except InputError as error:
                raise InputError(f'{file}: {error}') from error
            yield frame


def _stamp_ns(file: Path) -> int:
    if not file.stem.replace('.', '', 1).isdecimal() or Decimal(file.stem) >= 2**31:
        raise InputError(f'{file} is not named by its stamp in seconds, as in 12.033.png')
    return int(Decimal(file.stem) * 10**9)
