"""Writing results without ever leaving half a file."""

import os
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
    if not path.parent.is_dir():
        raise InputError(f'cannot write {path}: there is no folder {path.parent}')
    target = path.resolve()
    with TemporaryDirectory(prefix='.partial-', dir=target.parent) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        with scratch.open('rb') as file:
            os.fsync(file.fileno())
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
