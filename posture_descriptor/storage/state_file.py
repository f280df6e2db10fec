"""State that outlives a restart. Neither a slow disk nor a full one may hold up an alarm."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import monotonic
from typing import Generic, Protocol, TypeVar

from posture_descriptor.errors import InputError

RETRY_AFTER = 5.0  # seconds


class State(Protocol):
    def save(self, path: Path) -> None: ...
    def is_like(self: 'S', other: 'S') -> bool: ...


S = TypeVar('S', bound=State)


class StateFile(Generic[S]):
    """`problem` says why the last write failed, for as long as none has succeeded."""

    def __init__(self, path: Path, every: float = 0.0) -> None:
        """`every` is the least seconds between writes, which spares a memory card."""
        self.path, self.problem = path, ''
        self._every, self._due = every, 0.0
        self._written: S | None = None
        self._writer = ThreadPoolExecutor(1, 'state')
        self._writing: Future[None] | None = None

    def read(self, load: Callable[[Path], S]) -> S | None:
        try:
            self._written = load(self.path) if self.path.exists() else None
        except (InputError, OSError) as error:
            self.problem = f'starting afresh: {error}'
        return self._written

    def keep(self, current: Callable[[], S | None]) -> None:
        """Call as often as the state may change: it is asked for only when a write is possible."""
        if monotonic() < self._due or (self._writing and not self._writing.done()):
            return
        self._due = monotonic() + self._every
        if (state := current()) and not (self._written and state.is_like(self._written)):
            self._writing = self._writer.submit(self._write, state)

    def flush(self, current: Callable[[], S | None]) -> None:
        if state := current():
            self._writer.submit(self._write, state).result()

    def _write(self, state: S) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
            state.save(self.path)
            self._written, self.problem = state, ''
        except (InputError, OSError) as error:
            self.problem = f'a restart would forget who is where: cannot write {self.path}: {error}'
            self._due = monotonic() + RETRY_AFTER
