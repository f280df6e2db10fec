"""Long work: a progress bar on standard error, and several processes."""

import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar('T')
R = TypeVar('R')
DELAY = 1.0  # seconds; shorter work shows no bar


def progress(
    items: Iterable[T], total: int | None = None, unit: str = 'frame', label: str = ''
) -> Generator[T, None, None]:
    """The items. The bar shows only in a terminal, and is wiped at the end."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        items = tqdm(items, label, total, leave=False, unit=unit, delay=DELAY)
    yield from items


def over_bar(text: str) -> str:
    """For standard error: first wipes any bar, which draws itself again below the text."""
    return f'\r\x1b[K{text}' if sys.stderr.isatty() else text


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], jobs: int, unit: str = 'recording'
) -> Generator[R, None, None]:
    """`work(item)` for each item, in order, with progress. One job stays in this process."""
    if jobs == 1 or len(items) < 2:
        yield from progress(map(work, items), len(items), unit)
        return
    from joblib import Parallel, cpu_count, delayed

    workers = min(cpu_count() if jobs < 0 else jobs, len(items))
    warnings.filterwarnings('ignore', r'\d+ tasks', UserWarning)  # when the caller stops early
    # Workers are killed on an error, so cannot be left to remove their own scratch files.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        calls = (delayed(_in_worker)(Path.cwd(), folder, work, item) for item in items)
        yield from progress(Parallel(workers, return_as='generator')(calls), len(items), unit)


def _in_worker(here: Path, folder: str, work: Callable[[T], R], item: T) -> R:
    os.chdir(here)  # joblib keeps its workers from one call to the next
    before, tempfile.tempdir = tempfile.tempdir, folder
    try:
        return work(item)
    finally:
        tempfile.tempdir = before
