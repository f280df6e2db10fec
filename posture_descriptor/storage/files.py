"""Writing results without ever leaving half a file."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from errno import EDQUOT, EFBIG, ENOSPC
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from posture_descriptor.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path of the same name, which replaces `path` only if the block succeeds."""
    if path.is_dir():
        raise InputError(f'cannot write {path}: it is a folder')
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    with _moved_into_place(path) as scratch:
        yield scratch
        with scratch.open('rb') as file:
            os.fsync(file.fileno())
        if path.exists():  # a private file stays private
            shutil.copymode(path, scratch)


@contextmanager
def writing_text(path: Path | None, encoding: str = 'utf-8') -> Iterator[TextIO]:
    """Like `replacing`. Without a path, standard output."""
    if path is None:
        yield sys.stdout
        return
    with (
        replacing(path) as scratch,
        scratch.open('w', encoding=encoding, errors='backslashreplace', newline='') as file,
    ):
        yield file


@contextmanager
def creating_folder(path: Path) -> Iterator[Path]:
    """A scratch path for a new folder, which becomes `path` only if the block succeeds."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f'cannot write the folder {path}: it exists already')
    with _moved_into_place(path) as scratch:
        yield scratch


@contextmanager
def _moved_into_place(path: Path) -> Iterator[Path]:
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f'cannot write {path}: there is no folder {path.parent}')
    if not os.access(target.parent, os.W_OK):
        raise InputError(f'cannot write {path}: the folder {target.parent} is read-only')
    with TemporaryDirectory(prefix='.partial-', dir=target.parent) as folder:
        scratch = Path(folder, path.name or target.name)
        try:
            yield scratch
        except OSError as error:
            if error.errno in (ENOSPC, EDQUOT, EFBIG) and not error.filename:
                error.filename = str(path)  # a failed write() names no file
            raise
        scratch.replace(target)


def from_system(name: str) -> str:
    """A file name or an argument, whose accents an ASCII locale leaves undecoded."""
    return name.encode(errors='surrogateescape').decode(errors='surrogateescape')
