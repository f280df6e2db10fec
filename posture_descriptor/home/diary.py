"""The time spent in each posture and zone, in slots of five minutes and a file for each day."""

import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, timezone
from math import dist
from pathlib import Path
from typing import Any

from posture_descriptor.home.room import NOT_KNOWN
from posture_descriptor.results import Report
from posture_descriptor.sequences.summary import Summary, Totals
from posture_descriptor.sequences.transfers import UPRIGHT
from posture_descriptor.storage.files import replacing

VERSION = 1
SLOT = 300  # seconds
KINDS = {'sitting': ('sitting',), 'lying': ('lying',), 'upright': (*UPRIGHT, 'bending')}
MOVED = 0.15  # metres, which sway and noise stay under
PRECISION = 10  # seconds, of the last movement


@dataclass
class Slot:
    """Seconds. What is not `watched` is a gap. The times of several people add up."""

    watched: float = 0.0
    empty: float = 0.0
    postures: dict[str, float] = field(default_factory=dict)
    zones: dict[str, float] = field(default_factory=dict)


Day = dict[int, Slot]  # by their starts, in seconds since 1970


class Diary:
    """`add` never touches the disk. The rest may, and is for one other thread."""

    def __init__(self, folder: Path | None, now: float) -> None:
        """Without a folder, only today is known, and only since the start."""
        self.folder, self._summary = folder, Summary()
        self._counted_to: float | None = None
        self._places: dict[int, tuple[float, ...]] = {}
        self._date, self._saved_slot = date.fromtimestamp(now), now // SLOT
        self._today, self._moved = self._read(self._date)

    def add(self, report: Report, now: float) -> None:
        self._summary.add(report)
        if self._counted_to is None or report.time < self._counted_to:
            self._counted_to = report.time
        places = {}
        for person in (posture.person for posture in report.postures):
            places[person.id] = self._places.get(person.id, person.position)
            if person.seen and dist(places[person.id], person.position) > MOVED:
                places[person.id], self._moved = person.position, int(now // PRECISION * PRECISION)
        self._places = places

    def take(self) -> tuple[float, Totals]:
        """The seconds watched since the last call, and what they held. Not during `add`."""
        totals, self._summary.totals = self._summary.totals, Totals()
        start, self._counted_to = self._counted_to, self._summary.time
        return (self._counted_to or 0.0) - (start or 0.0) - totals.unseen, totals

    def enter(self, watched: float, totals: Totals, now: float) -> None:
        """What `take` gave. The file is written once for each slot, to spare a memory card."""
        if (today := date.fromtimestamp(now)) != self._date:
            try:
                self.save()
            finally:
                self._date, self._today = today, self._read(today)[0]
        if watched > 1e-6:
            slot = self._today.setdefault(int(now // SLOT * SLOT), Slot())
            slot.watched, slot.empty = slot.watched + watched, slot.empty + totals.empty
            for label, seconds in totals.seconds.items():
                slot.postures[label] = slot.postures.get(label, 0.0) + seconds
            for (zone, _), seconds in totals.zones.items():
                slot.zones[zone] = slot.zones.get(zone, 0.0) + seconds
        if now // SLOT != self._saved_slot:
            self._saved_slot = now // SLOT
            self.save()

    def payloads(self) -> dict[str, str]:
        """For Home Assistant: whole minutes, and a time."""
        seconds: Counter[str] = Counter()
        for slot in self._today.values():
            seconds.update(slot.postures)
        moved = self._moved and datetime.fromtimestamp(self._moved, timezone.utc).isoformat()
        return {
            **{f'today/{k}': str(int(sum(seconds[x] for x in KINDS[k]) // 60)) for k in KINDS},
            'last_movement': moved or NOT_KNOWN,
        }

    def week(self) -> list[dict[str, object]]:
        """Today and the seven days before, the newest first."""
        days: list[dict[str, object]] = []
        for day in (self._date - timedelta(back) for back in range(8)):
            start, end = (
                datetime(*(day + timedelta(n)).timetuple()[:3]).timestamp() for n in (0, 1)
            )
            slots = self._today if day == self._date else self._read(day)[0]
            days.append({'date': str(day), 'start': start, 'end': end, 'slots': _plain(slots)})
        return days

    def save(self) -> None:
        if self.folder and self._today:
            stored = {'version': VERSION, 'moved': self._moved, 'slots': _plain(self._today)}
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self.folder / f'{self._date}.json') as scratch:
                scratch.touch(0o600)
                scratch.write_text(json.dumps(stored, separators=(',', ':')))

    def forget(self) -> None:
        self._today, self._moved = {}, None

    def _read(self, day: date) -> tuple[Day, int | None]:
        """A day that cannot be read is a gap."""
        try:
            stored = json.loads((self.folder / f'{day}.json').read_bytes()) if self.folder else {}
            if stored['version'] == VERSION:
                slots = {int(start): Slot(**slot) for start, slot in stored['slots'].items()}
                return slots, stored['moved'] and int(stored['moved'])
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            pass
        return {}, None


def _plain(slots: Day) -> object:
    def tenths(value: Any) -> Any:
        is_table = isinstance(value, dict)
        return {key: tenths(item) for key, item in value.items()} if is_table else round(value, 1)

    return {str(start): tenths(vars(slot)) for start, slot in slots.items()}
