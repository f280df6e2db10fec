"""Long work: a progress bar on standard error, and several processes."""

import os
import signal
import sys
import tempfile
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

T = TypeVar('T')
R = TypeVar('R')


def progress(
    items: Iterable[T], total: int | None = None, unit: str = 'frame', label: str = ''
) -> Generator[T, None, None]:
    """The items. The bar shows only in a terminal, and is wiped at the end."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        items = tqdm(items, label, total, leave=False, unit=unit)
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
    from joblib import Parallel, delayed, effective_n_jobs

    workers, waiting = min(effective_n_jobs(jobs), len(items)), progress(items, len(items), unit)
    # After an error the workers are killed, so cannot be left to remove their own scratch files.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Parallel(workers, batch_size=1, max_nbytes=None) as pool,
    ):
        task = delayed(partial(_in_worker, Path.cwd(), folder, work) if workers > 1 else work)
        # In rounds, since Parallel streams its results only from 1.3, and Humble's is older.
        while results := pool(map(task, islice(waiting, 8 * workers))):
            yield from results


def _in_worker(here: Path, scratch_folder: str, work: Callable[[T], R], item: T) -> R:
    os.chdir(here)  # joblib keeps its workers from one call to the next
    tempfile.tempdir = scratch_folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    return work(item)
