"""Recordings as .npz: `depth` (frames x rows x columns), `k` (3 x 3) and `stamps` (seconds)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from posture_descriptor.archives import DAMAGE
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.errors import InputError
from posture_descriptor.files import replacing


class NpzRecording:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._depth() as file, np.load(path) as arrays:
            shape, self._by_columns, self._dtype = _read_header(file)
            stamps = arrays['stamps'].astype(float)
            if len(shape) != 3 or self._dtype.kind not in 'uif':
                raise InputError(
                    f'depth must be frames x rows x columns of numbers, not {shape} of {self._dtype}'
                )
            if stamps.shape != shape[:1] or not (np.abs(stamps) < 2**31).all():
                raise InputError(f'stamps must be {shape[0]} times in seconds, one for each frame')
            self._camera = Camera.from_matrix(arrays['k'], shape[2], shape[1])
        self._stamps_ns = (stamps * 1e9).round().astype(np.int64)
        self.frame_count = shape[0]

    def __iter__(self) -> Iterator[Frame]:
        shape = self._camera.height, self._camera.width
        with self._depth() as file:
            if self._by_columns:  # frames are interleaved, so cannot be streamed
                images = iter(npy.read_array(file))
            else:
                _read_header(file)
                size = shape[0] * shape[1] * self._dtype.itemsize
                images = (
                    np.frombuffer(file.read(size), self._dtype).reshape(shape)
                    for _ in self._stamps_ns
                )
            for image, stamp_ns in zip(images, self._stamps_ns, strict=True):
                yield Frame(image, self._camera, int(stamp_ns))

    @contextmanager
    def _depth(self) -> Iterator[IO[bytes]]:
        try:
            with ZipFile(self._path) as archive:
                for name in ('depth', 'k', 'stamps'):
                    if f'{name}.npy' not in archive.namelist():
                        raise InputError(f'it has no array named {name}')
                with archive.open('depth.npy') as file:
                    yield file
        except DAMAGE as error:
            raise InputError(f'cannot read {self._path} as an .npz recording: {error}') from error


def _read_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, 'np.dtype[np.generic]']:
    is_first_version = npy.read_magic(file) == (1, 0)
    return (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)


def save_npz(path: Path, frames: Sequence[Frame]) -> None:
    depth = np.stack([frame.depth for frame in frames])
    stamps = [frame.stamp_ns / 1e9 for frame in frames]
    with replacing(path) as scratch, scratch.open('wb') as file:
        np.savez_compressed(file, depth=depth, k=frames[0].camera.matrix, stamps=stamps)
