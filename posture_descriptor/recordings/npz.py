"""Recordings as .npz: `depth` (frames x rows x columns), `k` (3 x 3) and `stamps` (seconds)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.recording import Choices, Fitter
from posture_descriptor.storage.archives import DAMAGE, MAX_BYTES
from posture_descriptor.storage.files import replacing

MAX_FRAMES = 10_000_000


class NpzRecording:
    def __init__(self, path: Path, choices: Choices) -> None:
        self._path, self._unit = path, choices.depth_unit
        camera = choices.camera()
        with self._depth() as file, np.load(path) as arrays:
            shape, self._by_columns, self._dtype = _read_header(file)
            if len(shape) != 3 or self._dtype.kind not in 'uif':
                raise InputError(
                    f'depth must be frames x rows x columns, not {shape} of {self._dtype}'
                )
            if self._dtype.itemsize == 1:
                raise InputError('8-bit values cannot hold depth')
            if not 0 < shape[0] <= MAX_FRAMES:
                raise InputError(f'it has {shape[0]} frames, not between 1 and {MAX_FRAMES}')
            if self._by_columns and prod(shape) * self._dtype.itemsize > MAX_BYTES:
                raise InputError('depth is too large for Fortran order: save it in C order')
            if choices.fps:
                stamps = np.arange(shape[0]) / choices.fps
            else:
                stamps = _small(arrays, 'stamps', shape[0], '--fps').ravel()
            if stamps.shape != shape[:1] or not (np.abs(stamps) < 2**31).all():
                raise InputError(f'stamps must be {shape[0]} times in seconds, one for each frame')
            size = shape[2], shape[1]
            if camera:
                self._camera = Fitter(path).fitted(camera, *size)
            else:
                self._camera = Camera.from_matrix(_small(arrays, 'k', 9, '--camera-info'), *size)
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
                yield Frame(image, self._camera, int(stamp_ns), unit=self._unit)

    @contextmanager
    def _depth(self) -> Iterator[IO[bytes]]:
        try:
            with ZipFile(self._path) as archive:
                if 'depth.npy' not in archive.namelist():
                    raise InputError('it has no array named depth')
                with archive.open('depth.npy') as file:
                    yield file
        except (*DAMAGE, SyntaxError, TokenError) as error:
            raise InputError(f'cannot read {self._path} as an .npz recording: {error}') from error


def _small(arrays: Any, name: str, count: int, option: str) -> Array:
    """An array of about `count` numbers, whose size is checked before it is unpacked."""
    if name not in arrays.files:
        raise InputError(f'it has no array named {name}: add one, or give {option}')
    with arrays.zip.open(f'{name}.npy') as file:
        shape, _, dtype = _read_header(file)
    if prod(shape) > count + 16 or dtype.kind not in 'uif':
        raise InputError(f'{name} must be {count} numbers, not {shape} of {dtype}')
    return np.asarray(arrays[name], float)


def _read_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, 'np.dtype[np.generic]']:
    is_first_version = npy.read_magic(file) == (1, 0)
    return (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)


def save_npz(path: Path, frames: Sequence[Frame]) -> None:
    depth = np.stack([frame.depth for frame in frames])
    stamps = [frame.stamp_ns / 1e9 for frame in frames]
    with replacing(path) as scratch, scratch.open('wb') as file:
        np.savez_compressed(file, depth=depth, k=frames[0].camera.matrix, stamps=stamps)
