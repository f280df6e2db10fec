"""How people spent their time, from one report after another, in memory that does not grow."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import dist
from typing import NamedTuple

import numpy as np

from posture_descriptor.results import UNKNOWN, Posture, Report
from posture_descriptor.sequences.transfers import UPRIGHT, Transfer, Transfers

LONGEST_GAP = 2.0  # seconds without a frame, or without a person, that break nothing
UNSEEING = 'blind', 'no_data', 'blocked', 'frozen'
SHORTEST_BOUT = 0.5  # seconds; a label that holds for less does not end a bout
STEP = 0.5  # seconds between the points of a path, so that sway adds no distance
SLOWEST, SHORTEST_WALK = 0.15, 1.0  # metres a second, and metres

Place = tuple[float, float]


class Bout(NamedTuple):
    """Unbroken time in one posture."""

    person_id: int
    label: str
    start: float
    end: float


class Walk(NamedTuple):
    person_id: int
    start: float
    end: float
    distance: float  # metres
    speed: float  # metres a second, without setting off and stopping
    origin: Place
    furthest: Place  # from the origin


Episode = Bout | Transfer | Walk


@dataclass
class Totals:
    """The times of several people add up."""

    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by label
    zones: defaultdict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    empty: float = 0.0  # seconds with nobody in view
    unseen: float = 0.0  # seconds in which the camera showed nothing
    bouts: Counter[str] = field(default_factory=Counter)  # by label
    rises: int = 0
    distance: float = 0.0  # metres walked
    walking: float = 0.0  # seconds that this takes at the walks' speeds

    @property
    def speed(self) -> float | None:
        return self.distance / self.walking if self.walking else None

    def count(self, episode: Episode) -> None:
        if isinstance(episode, Bout):
            self.bouts[episode.label] += 1
        elif isinstance(episode, Walk):
            self.distance += episode.distance
            self.walking += episode.distance / episode.speed
        elif episode.kind == 'sit_to_stand':
            self.rises += 1


class Summary:
    """Times are those of `Report.time`. To start a new hour or day, replace `totals`."""

    def __init__(self, person_id: int | None = None) -> None:
        """Of everybody, unless an id is given."""
        self.totals = Totals()
        self.time: float | None = None
        self._only = person_id
        self._people: dict[tuple[int, int], _Person] = {}

    def add(self, report: Report) -> list[Episode]:
        """What has just ended. It is counted in `totals`, and not kept."""
        now = report.time
        if self.time is not None and now == self.time:
            return []
        ended = self.finish() if self.time is not None and now < self.time else []
        elapsed, self.time = max(now - (now if self.time is None else self.time), 0), now
        is_seeing = report.scene.seeing and report.fall_detection.status not in UNSEEING
        postures = [p for p in report.postures if is_seeing and self._only in (None, p.person.id)]
        if not is_seeing or elapsed > LONGEST_GAP:
            self.totals.unseen += elapsed
        else:
            self._spend(elapsed, postures)

        gone = [key for key, person in self._people.items() if now - person.time > LONGEST_GAP]
        episodes = [episode for key in gone for episode in self._people.pop(key).finish()]
        for posture in postures:
            key = report.scene.resets, posture.person.id
            if key not in self._people:
                self._people[key] = _Person(posture.person.id, now)
            episodes += self._people[key].update(report, posture)
        return ended + self._counted(episodes)

    def finish(self) -> list[Episode]:
        """Ends whatever is going on."""
        people, self._people = self._people.values(), {}
        return self._counted([episode for person in people for episode in person.finish()])

    def _spend(self, seconds: float, postures: list[Posture]) -> None:
        self.totals.empty += 0 if postures else seconds
        for posture in postures:
            self.totals.seconds[posture.label] += seconds
            for zone in posture.zones:
                self.totals.zones[zone, posture.label] += seconds

    def _counted(self, episodes: list[Episode]) -> list[Episode]:
        for episode in episodes:
            self.totals.count(episode)
        return episodes


class _Person:
    def __init__(self, person_id: int, time: float) -> None:
        self.time, self._id = time, person_id
        self._transfers, self._path = Transfers(person_id), _Path(person_id)
        self._bout = self._latest = UNKNOWN, time  # a label, and since when

    def update(self, report: Report, posture: Posture) -> list[Episode]:
        self.time = now = report.time
        episodes: list[Episode] = []
        if posture.label not in (UNKNOWN, self._latest[0]):
            self._latest = posture.label, now
        if self._latest[0] != self._bout[0] and now - self._latest[1] >= SHORTEST_BOUT:
            episodes += self._ended(self._latest[1])
            self._bout = self._latest
        person, scene = posture.person, report.scene
        if person.seen:
            place = scene.place_of(person)
            episodes += self._transfers.update(now, (*place, scene.height_of(person)), posture)
            episodes += self._path.update(now, place, posture.label)
        return episodes

    def finish(self) -> list[Episode]:
        return [*self._ended(self.time), *self._transfers.finish(), *self._path.finish()]

    def _ended(self, end: float) -> list[Bout]:
        label, start = self._bout
        return [] if label == UNKNOWN else [Bout(self._id, label, start, end)]


class _Path:
    def __init__(self, person_id: int) -> None:
        self._id = person_id
        self._last: tuple[float, Place] | None = None
        self._walk: Walk | None = None
        self._ends = [(0.0, 0.0), (0.0, 0.0)]  # seconds and metres of the first and latest stretch

    def update(self, time: float, place: Place, label: str) -> list[Walk]:
        if label not in (*UPRIGHT, UNKNOWN, 'bending'):
            self._last = None
            return self.finish()
        then, before = self._last = self._last or (time, place)
        seconds, metres = time - then, dist(place, before)
        if seconds < STEP - 1e-3:
            return []
        self._last = time, place
        if metres < SLOWEST * seconds:
            return self.finish()
        self._ends = [self._ends[0] if self._walk else (seconds, metres), (seconds, metres)]
        walk = self._walk or Walk(self._id, then, time, 0.0, 0.0, before, before)
        furthest = max(walk.furthest, place, key=lambda point: dist(point, walk.origin))
        self._walk = walk._replace(end=time, distance=walk.distance + metres, furthest=furthest)
        return []

    def finish(self) -> list[Walk]:
        walk, self._walk = self._walk, None
        if walk is None or dist(walk.origin, walk.furthest) < SHORTEST_WALK:
            return []
        seconds, metres = walk.end - walk.start, walk.distance
        inner = np.subtract((seconds, metres), np.sum(self._ends, 0)).tolist()
        seconds, metres = inner if inner[0] > STEP / 2 else (seconds, metres)
        return [walk._replace(speed=metres / seconds)]
