"""A bag as one run of messages, whatever its files."""

import logging
import re
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from errno import EDQUOT, ENOSPC
from pathlib import Path

from posture_descriptor.depth.compressed import ZSTD_MAGIC
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags import mcap_file, ros1_file, sqlite_file
from posture_descriptor.recordings.bags.storage import DAMAGE, BagFile, Message, Topic
from posture_descriptor.recordings.recording import bag_files_in
from posture_descriptor.storage.yaml_files import read_yaml

LOG = logging.getLogger(__name__)
KINDS: dict[bytes, type[BagFile]] = {
    mcap_file.MAGIC: mcap_file.McapFile,
    ros1_file.MAGIC: ros1_file.Ros1File,
    sqlite_file.MAGIC: sqlite_file.SqliteFile,
}


class Bag:
    """The files say all that is needed, so a lost or broken metadata.yaml does no harm."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._files = [_identified(file) for file in (_splits(path) if path.is_dir() else [path])]
        if not path.is_dir() and type(self._files[0]) is BagFile:
            raise InputError(f'{path} is no recording: it is no bag, .npz file or folder of PNGs')
        self._current = self._files[0]
        self.counts: Counter[Topic] = Counter()
        for file in self._each_file():
            self.counts += file.counts()
        if not self.counts:
            next(self.messages(()), None)  # raises the cause, if it is damage
            raise InputError(f'{path} holds no messages')

    def messages(self, wanted: Container[str], warn: bool = False) -> Iterator[Message]:
        """`wanted` may change meanwhile. `warn` says where a file stops short."""
        first = last = None
        for file in self._each_file():
            try:
                for message in file.messages(wanted):
                    first, last = first or message, message
                    if message.topic.name in wanted:
                        yield message
            except DAMAGE as error:
                if isinstance(error, InputError) or getattr(error, 'errno', 0) in (ENOSPC, EDQUOT):
                    raise InputError(f'cannot read {file.path}: {error}') from error
                if not self.counts:
                    raise InputError(
                        f'{file.path} is cut short or damaged, and no message survives'
                    ) from error
                if warn:
                    seconds = (last.time_ns - first.time_ns) / 1e9 if first and last else 0
                    LOG.warning(
                        f'{file.path} is cut short or damaged: reading it stopped '
                        f'{seconds:.2f} s into the recording'
                    )

    def _each_file(self) -> Iterator[BagFile]:
        """Only one at a time keeps a scratch copy."""
        for file in self._files:
            if file is not self._current:
                self._current.release()
            self._current = file
            yield file


def _identified(path: Path) -> BagFile:
    with path.open('rb') as file:
        is_zstd = file.read(4) == ZSTD_MAGIC
    with suppress(*DAMAGE), BagFile(path, is_zstd).open() as stream:
        start = stream.read(16)
        for magic, kind in KINDS.items():
            if start.startswith(magic):
                return kind(path, is_zstd)
    return BagFile(path)


def _splits(folder: Path) -> list[Path]:
    listed = _listed(folder / 'metadata.yaml')
    # Of a file and its compressed form one may be unfinished: after a clean stop the copy that
    # `ros2 bag play` unpacked, and else the one that the recorder was compressing.
    chosen: dict[str, Path] = {}
    for file in bag_files_in(folder):
        name = file.name.removesuffix('.zstd')
        if name not in chosen or name in listed:
            chosen[name] = file
    files, present = list(chosen.values()), set(chosen)
    if not present <= listed and len({re.sub(r'[\d_-]|\..*', '', name) for name in present}) > 1:
        raise InputError(
            f'{folder} holds several recordings: name them, as in {files[0]} {files[1]}'
        )
    if present & listed and (missing := sorted(listed - present)):
        LOG.warning(f'{folder} lacks {", ".join(missing)}, which its metadata.yaml lists')
    return files


def _listed(metadata: Path) -> set[str]:
    try:
        paths = read_yaml(metadata)['rosbag2_bagfile_information']['relative_file_paths']
        return {Path(path).name.removesuffix('.zstd') for path in paths}
    except (InputError, KeyError, TypeError):
        return set()
