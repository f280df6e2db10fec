"""Writing results without ever leaving half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from posture_descriptor.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path of the same name, which replaces `path` only if the block succeeds."""
    if path.is_dir():
        raise InputError(f'cannot write {path}: it is a folder')
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    if not path.parent.is_dir():
        raise InputError(f'cannot write {path}: there is no folder {path.parent}')
    target = path.resolve()
    with TemporaryDirectory(prefix='.partial-', dir=target.parent) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        with scratch.open('rb') as file:
            os.fsync(file.fileno())
        scratch.replace(target)
