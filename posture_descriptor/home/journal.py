"""What is kept of the room, in clips and a diary. All slow work is on a thread of its own."""

import shutil
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from posture_descriptor.home.bridge import Bridge
from posture_descriptor.home.clips import AFTER, Clips, Shot
from posture_descriptor.home.diary import Diary
from posture_descriptor.home.ledger import Notice
from posture_descriptor.results import Report
from posture_descriptor.settings import KeepSettings

T = TypeVar('T')
PRUNE_EVERY, PROBLEM_LASTS = 3600, 600  # seconds
MOST_WAITING = 20  # clips


class Journal:
    """Give it each report after the bridge has had it, and call `tick` about once a second."""

    def __init__(self, bridge: Bridge, settings: KeepSettings, clock: Any = time) -> None:
        """`clock` has the `time` and `monotonic` of the module."""
        self.bridge, self.settings, self._clock = bridge, settings, clock
        folder = Path(bridge.settings.state_folder).expanduser() / bridge.device.id
        self.clips, self._history = Clips(folder / 'clips'), folder / 'history'
        self.diary = Diary(self._history if settings.history else None, clock.time())
        self.shot: Shot | None = None  # the latest
        self._waiting: deque[tuple[Notice, float]] = deque(maxlen=MOST_WAITING)
        self._problem, self._failed_at, self._pruned_at = '', 0.0, -float(PRUNE_EVERY)
        self._lock, self._worker = Lock(), ThreadPoolExecutor(1, 'journal')
        self._tick: Future[None] | None = None
        bridge.on_alarm = self._on_alarm

    @property
    def problem(self) -> str:
        return self._problem if self._clock.monotonic() - self._failed_at < PROBLEM_LASTS else ''

    @property
    def recording(self) -> list[Notice]:
        """The alarms whose clips are still to come."""
        return [notice for notice, _ in self._waiting.copy()] if self.settings.clips else []

    def report(self, report: Report) -> None:
        with self._lock:
            self.diary.add(report, self._clock.time())

    def show(self, shot: Shot) -> None:
        self.shot = shot
        if self.settings.clips:
            self.clips.add(shot, self._clock.monotonic())

    def tick(self) -> 'Future[None]':
        if self._tick is None or self._tick.done():
            self._tick = self.later(self._catch_up)
        return self._tick

    def later(self, work: Callable[[], T]) -> 'Future[T]':
        """For whatever reads or changes the diary or the files."""
        return self._worker.submit(work)

    def keep(self, settings: KeepSettings) -> None:
        """Through `later`. What happens while the history is off is never written."""
        if settings.history > self.settings.history:
            self.diary = Diary(self._history, self._clock.time())
        elif not settings.history:
            self.diary.folder = None
        self.settings = settings

    def erase(self, what: str) -> None:
        """Through `later`: all `clips`, or all `history`."""
        if what == 'history':
            self.diary.forget()
        if (folder := self._history if what == 'history' else self.clips.folder).exists():
            shutil.rmtree(folder)

    def close(self) -> None:
        self.later(lambda: self._catch_up(closing=True))
        self._worker.shutdown()

    def _on_alarm(self, notice: Notice) -> None:
        self._waiting.append((notice, self._clock.monotonic()))
        if self.bridge.settings.snapshot and (shot := self.shot):
            self.later(lambda: self.bridge.snapshot(shot.jpeg()))

    def _catch_up(self, *, closing: bool = False) -> None:
        now = self._clock.monotonic()
        with self._lock:
            watched, totals = self.diary.take()
        try:
            self.diary.enter(watched, totals, self._clock.time())
            if now - self._pruned_at >= PRUNE_EVERY:
                self._prune()
            while self._waiting and (closing or now - self._waiting[0][1] >= AFTER):
                try:
                    if self.settings.clips:
                        self.clips.write(*self._waiting[0])
                        self._prune()
                finally:
                    self._waiting.popleft()
            if closing:
                self.diary.save()
        except Exception as error:  # nobody waits for this thread, so it would go unseen
            self._problem, self._failed_at = f'cannot keep clips or history: {error}', now
        self.bridge.day(self.diary.payloads())

    def _prune(self) -> None:
        """Also what was kept before it was switched off, and what a power cut left half done."""
        self._pruned_at = self._clock.monotonic()
        oldest = self._clock.time() - 86400 * self.settings.keep_days
        for folder in self.clips.folder, self._history:
            room = self.settings.clips_megabytes * 10**6
            for partial in folder.glob('.partial-*'):
                shutil.rmtree(partial)
            files = ((path.stat(), path) for path in folder.glob('*') if path.is_file())
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
                room -= status.st_size
                if room < 0 or status.st_mtime < oldest:
                    path.unlink()
