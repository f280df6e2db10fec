"""Long work: a progress bar on standard error, and several processes."""

import sys
from collections.abc import Callable, Generator, Iterable, Sequence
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


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], jobs: int, unit: str = 'recording'
) -> Generator[R, None, None]:
    """`work(item)` for each item, in order, with progress. One job stays in this process."""
    results: Iterable[R] = map(work, items)
    if jobs != 1 and len(items) > 1:
        from joblib import Parallel, cpu_count, delayed

        workers = min(cpu_count() if jobs < 0 else jobs, len(items))
        results = Parallel(workers, return_as='generator')(delayed(work)(item) for item in items)
    return progress(results, len(items), unit)
