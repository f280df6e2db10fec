"""What must outlive the node: open alarms, unsent events and the ids of those dealt with."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path
from uuid import uuid4

from posture_descriptor.errors import InputError
from posture_descriptor.home.room import Layout
from posture_descriptor.results import Event
from posture_descriptor.storage.files import replacing

VERSION = 1
MAX_KNOWN = 2000  # more than the classifier keeps for late joiners
MAX_WAITING = 100


@dataclass(frozen=True)
class Notice:
    """An event as it is sent."""

    id: str
    event_type: str
    person: int
    zones: tuple[str, ...]
    received: str

    @classmethod
    def of(cls, event: Event) -> 'Notice':
        now = datetime.now(timezone.utc).isoformat(timespec='seconds')
        # An event typed by hand, to try the alarm, has no id.
        return cls(event.id or str(uuid4()), event.type, event.person_id, event.zones, now)

    def to_json(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class Ledger:
    """An event that is known but not among the alarms has been acknowledged, or raised none."""

    known: tuple[str, ...] = ()
    alarms: tuple[Notice, ...] = ()
    unsent: tuple[Notice, ...] = ()
    layout: Layout = field(default_factory=Layout)  # as Home Assistant was last told

    def with_event(self, notice: Notice, *, alarming: bool) -> 'Ledger':
        news = Ledger((notice.id,), (notice,) if alarming else (), (notice,))
        return self if notice.id in self.known else self.merged(news)

    def acknowledged(self, ids: Collection[str]) -> 'Ledger':
        return replace(self, alarms=_without(self.alarms, ids))

    def sent(self, ids: Collection[str]) -> 'Ledger':
        return replace(self, unsent=_without(self.unsent, ids))

    def merged(self, other: 'Ledger') -> 'Ledger':
        """Whatever either copy has dealt with stays dealt with; all else stays waiting."""

        def waiting(ours: tuple[Notice, ...], theirs: tuple[Notice, ...]) -> tuple[Notice, ...]:
            dealt_with = set(other.known) - {notice.id for notice in theirs}
            both = _without(ours, dealt_with) + _without(theirs, set(self.known))
            return both[-MAX_WAITING:]

        alarms, unsent = waiting(self.alarms, other.alarms), waiting(self.unsent, other.unsent)
        known = tuple(dict.fromkeys(self.known + other.known))
        layout = self.layout if self.layout.labels else other.layout
        return Ledger(known[-MAX_KNOWN:], alarms, unsent, layout)

    def to_json(self) -> str:
        return json.dumps({'version': VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: bytes | bytearray) -> 'Ledger':
        try:
            stored = json.loads(text)
            if stored['version'] != VERSION:
                raise ValueError(f'format version {stored["version"]}, not {VERSION}')
            alarms, unsent = (
                tuple(
                    Notice(**item | {'id': str(item['id']), 'zones': _texts(item['zones'])})
                    for item in stored[name]
                )
                for name in ('alarms', 'unsent')
            )
            told = stored['layout']
            layout = Layout(
                _texts(told['labels']),
                _texts(told['zones']),
                'snapshot' in told and told['snapshot'] is True,
            )
            return cls(_texts(stored['known']), alarms, unsent, layout)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f'it is no record of alarms ({error})') from error


def _without(notices: tuple[Notice, ...], ids: Collection[str]) -> tuple[Notice, ...]:
    return tuple(notice for notice in notices if notice.id not in ids)


def _texts(items: list[object]) -> tuple[str, ...]:
    return tuple(map(str, items))


class Store:
    """Keeps the ledger in a file, written before anything is said on MQTT. A disk that is full or
    read-only must not silence the alarm, so that is only a `problem`."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._path, self._warn = path, warn
        self.ledger, self.problem = Ledger(), ''
        with self._trying():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.ledger = self._read() if path.exists() else Ledger()
            self._write()  # so that trouble shows now, and not at the first fall

    def keep(self, ledger: Ledger) -> None:
        if ledger != self.ledger:
            self.ledger = ledger
            with self._trying():
                self._write()

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
            self.problem = ''
        except (OSError, InputError) as error:
            self.problem = f'cannot save alarms in {self._path}: {error}; check state_folder'
            self._warn(self.problem)

    def _read(self) -> Ledger:
        try:
            return Ledger.from_json(self._path.read_bytes())
        except InputError as error:
            aside = self._path.replace(self._path.with_suffix('.damaged'))
            self._warn(f"moved {self._path} to {aside}, and will use the broker's copy: {error}")
            return Ledger()

    def _write(self) -> None:
        with replacing(self._path) as scratch:
            scratch.write_text(self.ledger.to_json())
