"""Our stored files: plain arrays in an .npz archive, with a kind and a format version."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import ArrayLike

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.files import replacing

MAX_BYTES = 1 << 30
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    ValueError,
    KeyError,
    TypeError,
    IndexError,
    NotImplementedError,
    RuntimeError,
    OSError,
    MemoryError,
)


def save_archive(path: Path, kind: str, version: int, arrays: Mapping[str, ArrayLike]) -> None:
    content = {'kind': kind, 'version': version, **arrays}
    with replacing(path) as scratch, scratch.open('wb') as file:
        np.savez_compressed(file, **content)  # type: ignore[arg-type]


@contextmanager
def open_archive(path: Path, kind: str, version: int) -> Iterator[dict[str, Array]]:
    """The arrays. Whatever the block trips over in them is reported as damage to the file."""
    if not path.is_file():
        raise InputError(f'there is no {kind} file {path}')
    try:
        with ZipFile(path) as archive:
            if 'kind.npy' not in archive.namelist():
                raise InputError(f'{path} is no {kind} file')
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f'{path} unpacks to more than {MAX_BYTES >> 20} MiB')
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        if str(arrays['kind']) != kind:
            raise InputError(f'{path} is no {kind} file: it holds {str(arrays["kind"])!r}')
        if int(arrays['version']) > version:
            raise InputError(
                f'{path} has format version {int(arrays["version"])}, and this release reads up '
                f'to {version}: upgrade posture_descriptor'
            )
        yield arrays
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f'{path} is damaged, or is no {kind} file: {error}') from error
