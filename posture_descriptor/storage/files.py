"""Writing results without ever leaving half a file."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from posture_descriptor.errors import InputError

RECORDING_PARTS = ('.png', '.yaml', '.yml', '.mcap', '.db3', '.db3-wal', '.bag', '.active', '.zstd')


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
        yield scratch
        scratch.replace(target)


def check_not_an_input(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Refuses an output that is an input, or that would be taken for part of an input folder."""
    if output is None:
        return
    target = output.resolve()
    for given in filter(None, inputs):
        source = Path(given).expanduser().resolve()
        if target == source or (target.exists() and source.exists() and target.samefile(source)):
            raise InputError(f'cannot write {output}: it is also an input')
        if target.parent == source and target.suffix.lower() in RECORDING_PARTS:
            raise InputError(f'cannot write {output}: it would be part of the recording {given}')
