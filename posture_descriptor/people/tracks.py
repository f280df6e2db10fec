"""The tracker: which candidates are people, and who is who. It works in the floor frame."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count
from math import dist, inf
from statistics import median

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import TYPICAL_STATURE
from posture_descriptor.people import thresholds as t
from posture_descriptor.people.cameras import Body, Key
from posture_descriptor.people.measures import Shape, stature_if_standing
from posture_descriptor.people.person_score import History, person_score

MEASURED_FOR = 2.0  # seconds of standing, after which the stature stays fixed


class State(Enum):
    TENTATIVE = auto()  # in view, and perhaps nobody
    CONFIRMED = auto()  # in view, and reported
    LOST = auto()  # a person who is out of view
    DELETED = auto()


@dataclass(eq=False)
class Track:
    centre: Array
    last_seen: float
    id: int = 0  # from when it is first confirmed
    state: State = State.TENTATIVE
    score: float = 0.0
    keys: frozenset[Key] = frozenset()  # of its masks
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    stature: float = TYPICAL_STATURE
    alone: bool = False  # has been seen apart from all others, so is no part of one of them
    history: History = field(default_factory=History)
    top: float = inf
    scored: float = -inf  # when
    _statures: list[float] = field(default_factory=list)
    _stood: float = 0.0

    def expected(self, now: float) -> Array:
        return self.centre + self.velocity * min(now - self.last_seen, t.COASTS_FOR)

    def move(self, centre: Array, now: float) -> None:
        elapsed = now - self.last_seen
        # Smooths over about 0.3 s; nobody coasts up or down.
        self.velocity = (centre - self.centre + 0.3 * self.velocity) / (elapsed + 0.3)
        self.velocity[2] = 0
        self.centre, self.last_seen = centre, now

    def measure(self, shape: Shape, elapsed: float) -> None:
        """Refine the stature, if that shows the person standing."""
        if self._stood < MEASURED_FOR and (stature := stature_if_standing(shape)):
            self._statures.append(stature)
            self._stood += min(max(elapsed, 0.01), 0.2)
            self.stature = median(self._statures)


def next_state(track: Track, *, seen: bool, unseen_for: float) -> State:
    """Every transition is here."""
    if seen:
        needed = t.CONFIRMED_FROM if track.state is State.TENTATIVE else t.KEPT_FROM
        return State.CONFIRMED if track.score >= needed else State.TENTATIVE
    if track.state is State.TENTATIVE:
        return State.TENTATIVE if unseen_for <= t.TENTATIVE_FOR else State.DELETED
    kept_for = t.DOWN_KEPT_FOR if track.top < t.LOW else t.ID_KEPT_FOR
    return State.LOST if unseen_for <= kept_for else State.DELETED


class Tracker:
    def __init__(self, score: Callable[[History, Array], float] = person_score) -> None:
        self.tracks: list[Track] = []
        self._score = score
        self._ids = count(1)

    def trusted(self, camera: int) -> dict[Hashable, bool]:
        """The keys of people's masks in that camera, each with whether they were seen alone."""
        people = (track for track in self.tracks if track.state is not State.TENTATIVE)
        return {key: track.alone for track in people for own, key in track.keys if own == camera}

    def update(
        self, bodies: Sequence[Body], centres: Sequence[Array], now: float
    ) -> dict[Track, Body]:
        """The confirmed tracks, with their bodies. `centres` are in the frame to track in."""
        matched = self._associate(bodies, centres, now)
        for index, body in enumerate(bodies):
            if index not in matched.values() and (
                body.cues is None or body.cues.found or body.resumed
            ):
                self.tracks.append(Track(centres[index], now))
                matched[self.tracks[-1]] = index
        for track, index in matched.items():
            self._observe(track, bodies[index], centres[index], now)
        for track in self.tracks:
            track.state = next_state(track, seen=track in matched, unseen_for=now - track.last_seen)
        self.tracks = [track for track in self.tracks if track.state is not State.DELETED]

        confirmed = [track for track in self.tracks if track.state is State.CONFIRMED]
        for track in confirmed:
            track.id = track.id or next(self._ids)
            track.alone = track.alone or (track.history.quick > t.PLAIN and all(
                other is track or dist(other.centre, track.centre) > t.BODY_RADIUS
                for other in confirmed
            ))  # fmt: skip
        return {track: bodies[matched[track]] for track in confirmed}

    def _associate(
        self, bodies: Sequence[Body], centres: Sequence[Array], now: float
    ) -> dict[Track, int]:
        """The cheapest pairs first, and people before tentative tracks, as in DeepSORT."""
        places, pairs = [centre.tolist()[:2] for centre in centres], []
        fresh = [(index, body) for index, body in enumerate(bodies) if body.fresh]
        owners = {key: index for index, body in enumerate(bodies) for key in body.keys}
        for track in self.tracks:
            # The same mask, propagated.
            costs = {owners[key]: -inf for key in track.keys if key in owners}
            expected = track.expected(now).tolist()[:2] if fresh else []
            for index, body in fresh:
                costs.setdefault(index, _cost(track, body, dist(places[index], expected), now))
            pairs += [(not track.id, cost, i, track) for i, cost in costs.items() if cost < inf]
        matched: dict[Track, int] = {}
        for *_, index, track in sorted(pairs, key=lambda pair: pair[:3]):
            if index not in matched.values():
                matched.setdefault(track, index)
        return matched

    def _observe(self, track: Track, body: Body, centre: Array, now: float) -> None:
        if body.cues is None:  # the user vouches for it
            track.score = 1.0
        elif body.fresh:
            if body.resumed:
                track.history, track.state = History.proven(body.cues), State.LOST
            linked = body.overlap(track.keys) > 0
            features = track.history.add(body.cues, now - track.scored, linked=linked)
            track.score = self._score(track.history, features)
            track.top, track.scored = body.cues.top, now
        track.move(centre, now)
        track.keys = body.keys


def _cost(track: Track, body: Body, gap: float, now: float) -> float:
    """In metres, like the `gap` between the two; infinite if the body cannot be the track's."""
    overlap, cues = body.overlap(track.keys), body.cues
    if not overlap:
        # The less a candidate looks like a person who has come there, the nearer it must be.
        likeness = cues.found * cues.score**2 * (1 - cues.fixed / 2) if cues else 1.0
        if gap > t.REACH * likeness:
            return inf
    arrival = cues.found * cues.score * cues.moved if cues else 0.0
    unseen = min(now - track.last_seen, t.ID_KEPT_FOR)
    return gap + t.PER_OVERLAP * (1 - overlap) - arrival + 0.1 * unseen
