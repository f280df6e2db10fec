"""Decides, for every output of every command, whether it may replace what is there."""

import io
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from posture_descriptor.depth.compressed import ZSTD_MAGIC
from posture_descriptor.depth.png import START
from posture_descriptor.errors import InputError
from posture_descriptor.learning.falls import is_table_of_falls
from posture_descriptor.learning.label_table import COLUMNS, REQUIRED
from posture_descriptor.outputs.rows import CSV_COLUMNS
from posture_descriptor.recordings.recording import BAG_NAME, files_in
from posture_descriptor.storage.archives import DAMAGE
from posture_descriptor.storage.spreadsheet import find_header, read_cells

RECORDING, LABELS, KEY_POSTURES = 'a recording', 'a label table', 'key postures'
ACTION_COLUMNS = 'recording', 'label', 'confidence', 'note', 'action', 'start', 'end', 'count'
BAG_STARTS = b'\x89MCAP', b'#ROSBAG', b'SQLite format', ZSTD_MAGIC
SNIFFED = 1 << 16  # bytes


def check_output(
    path: Path, inputs: Iterable[str | Path | None] = (), replaces: Container[str] = ()
) -> None:
    """Results can be made again, so may go. Of data, only the kinds in `replaces` may."""
    target = path.resolve()
    sources = {Path(given).expanduser().resolve() for given in inputs if given}
    if not target.parent.is_dir():
        raise InputError(f'cannot write {path}: there is no folder {path.parent}')
    if target.exists() and any(s.exists() and target.samefile(s) for s in sources):
        raise InputError(f'cannot write {path}: it is also an input')
    if _joins_recording(target, target.parent in sources):
        raise InputError(f'cannot write {path}: it would be part of the recording {target.parent}')
    if target.is_file() and (data := _data_in(target)) and data not in replaces:
        hint = ', or add --replace' if KEY_POSTURES in replaces and data == LABELS else ''
        data = re.sub(r'^(\w+) model$', r'a model of \1s', data)
        raise InputError(
            f'cannot write {path}: it holds {data}, which would be lost: choose another name{hint}'
        )


def _joins_recording(path: Path, folder_is_input: bool) -> bool:
    """Every bag file in a bag's folder is read as a split, and every PNG as a frame."""
    if BAG_NAME.fullmatch(path.name):
        return folder_is_input or path.with_name('metadata.yaml').exists()
    if path.suffix.lower() != '.png':
        return False
    images = (file for file in files_in(path.parent) if file.suffix.lower() == '.png')
    has_camera = any(path.parent.glob('camera_info.y*ml'))
    return folder_is_input or (has_camera and RECORDING in map(_data_in, images))


def _data_in(path: Path) -> str:
    """By content, since a file of any name can be read. Empty for what is no data of ours."""
    with path.open('rb') as file:
        start = file.read(SNIFFED)
    if start.startswith(BAG_STARTS):
        return '' if _is_bag_of_results(path) else RECORDING
    if start.startswith(START):
        return RECORDING if start[24:26] == b'\x10\0' else ''  # 16-bit grey
    if start.startswith(b'PK\3\4'):
        with suppress(*DAMAGE), path.open('rb') as file, np.load(file) as arrays:
            return RECORDING if 'depth' in arrays else str(arrays['kind'])
        return 'other data'
    if path.name.lower().endswith(('.db3-wal', '.db3-journal')):
        return RECORDING
    if path.suffix.lower() in ('.yaml', '.yml'):
        return 'a calibration or settings'
    return _table_in(path, start)


def _is_bag_of_results(path: Path) -> bool:
    with suppress(InputError, ModuleNotFoundError):
        from posture_descriptor.outputs.bags import NAMESPACE, TOPICS
        from posture_descriptor.recordings.bags.bag import Bag

        ours = {f'{NAMESPACE}/{name}' for name in TOPICS}
        return {topic.name for topic in Bag(path).counts} <= ours
    return False


def _table_in(path: Path, start: bytes) -> str:
    # A table in an encoding that we refuse to read is still somebody's work.
    lines = list(io.StringIO(start.replace(b'\0', b'').decode('ascii', 'ignore'), newline=''))
    try:
        find_header(path, lines, COLUMNS, REQUIRED)
    except InputError:
        return 'a table of falls' if is_table_of_falls(path) else ''
    if tuple(lines[0].strip().split(',')) in (CSV_COLUMNS, ACTION_COLUMNS):
        return ''
    with suppress(InputError):
        labels = (cells.get('label', '') for _, cells in read_cells(path, COLUMNS, REQUIRED))
        if all(re.fullmatch(r'posture_\d+', label) for label in labels):
            return KEY_POSTURES  # as keyposes names them
    return LABELS
