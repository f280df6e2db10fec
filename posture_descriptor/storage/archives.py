"""Our stored files: plain arrays in an .npz archive, with a kind and a format version."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import ArrayLike

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.storage.files import replacing

MAX_BYTES = 1 << 30
DAMAGE = (
    BadZipFile,
    zlib.error,
    TokenError,  # from an array's header
    EOFError,
    ArithmeticError,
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
    with _damage_named(path, kind), ZipFile(path) as zipped:
        unpacked = {member.filename: member.file_size for member in zipped.infolist()}
    if 'kind.npy' not in unpacked:
        raise InputError(f'{path} is no {kind} file')
    if sum(unpacked.values()) > MAX_BYTES:
        raise InputError(f'{path} unpacks to more than {MAX_BYTES >> 20} MiB')
    with _damage_named(path, kind), np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
        its_kind, its_version = str(arrays['kind']), int(arrays['version'])
    if its_kind != kind:
        raise InputError(f'{path} is no {kind} file: it holds {its_kind!r}')
    if its_version > version:
        raise InputError(
            f'{path} has format version {its_version}, and this release reads up to {version}: '
            'upgrade posture_descriptor'
        )
    with _damage_named(path, kind):
        yield arrays


@contextmanager
def _damage_named(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise InputError(f'cannot read {path}: {error.strerror}') from error
    except (InputError, *DAMAGE) as error:
        cause = ' '.join(str(error).split())
        raise InputError(f'{path} is damaged, or is no {kind} file: {cause}') from error
