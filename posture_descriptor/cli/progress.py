"""Long work: a progress bar on standard error, and several processes."""

import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import Any, TypeVar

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
    # joblib.Parallel can hand over results as they come only from 1.3, and Humble's is older.
    from joblib.externals.loky import ProcessPoolExecutor, cpu_count

    workers = min(cpu_count() if jobs < 0 else jobs, len(items))
    # Workers are killed at the end, so cannot be left to remove their own scratch files.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(folder,))
        with closing(_in_order(pool, work, items, 2 * workers)) as results:
            yield from progress(results, len(items), unit)


def _in_order(
    pool: Any, work: Callable[[T], R], items: Iterable[T], ahead: int
) -> Generator[R, None, None]:
    """Like `pool.map`, and then ends the pool at once, also when stopped early."""
    futures: deque[Any] = deque()
    try:
        for item in items:
            futures.append(pool.submit(work, item))
            if len(futures) == ahead:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()
    finally:
        # Killed with work not yet in its queue, which has room for `ahead`, the pool crashes.
        while not all(future.running() or future.done() for future in futures):
            time.sleep(0.001)
        pool.shutdown(kill_workers=True)


def _start_worker(scratch_folder: str) -> None:
    tempfile.tempdir = scratch_folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
