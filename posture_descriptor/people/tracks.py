"""Who is who: ids and statures that last from frame to frame."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import dist
from statistics import median

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import TYPICAL_STATURE
from posture_descriptor.people.measures import stature_if_standing

ID_KEPT_FOR = 4.0  # seconds unseen
COASTS_FOR = 0.7  # seconds at the last velocity
MEASURED_FOR = 2.0  # seconds of standing, after which the stature stays fixed
# Metres from where a person is expected. The centre leaps when a chest hides the legs.
REACH, REACH_PER_SECOND, MOST_REACH = 1.4, 0.5, 1.8


@dataclass(eq=False)
class Track:
    id: int
    centre: Array
    last_seen: float
    keys: frozenset[Hashable] = frozenset()
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    stature: float = TYPICAL_STATURE
    _statures: list[float] = field(default_factory=list)
    _stood: float = 0.0

    def expected(self, now: float) -> Array:
        return self.centre + self.velocity * min(now - self.last_seen, COASTS_FOR)

    def move(self, centre: Array, now: float) -> None:
        elapsed = now - self.last_seen
        # Smooths over about 0.3 s; nobody coasts up or down.
        self.velocity = (centre - self.centre + 0.3 * self.velocity) / (elapsed + 0.3)
        self.velocity[2] = 0
        self.centre, self.last_seen = centre, now

    def measure(self, points: Array, elapsed: float) -> None:
        """Refine the stature, if these points in the floor frame show the person standing."""
        if self._stood < MEASURED_FOR and (stature := stature_if_standing(points)):
            self._statures.append(stature)
            self._stood += min(max(elapsed, 0.01), 0.2)
            self.stature = median(self._statures)


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._last_id = 0
        self._last_stamp = 0.0

    def update(
        self, centres: Sequence[Array], keys: Sequence[frozenset[Hashable]], now: float
    ) -> list[Track]:
        """The track of each centre. A key shared with its last detection outweighs distance."""
        # By the last frame, not this one: nobody has left merely because the camera paused.
        self.tracks = [t for t in self.tracks if self._last_stamp - t.last_seen <= ID_KEPT_FOR]
        self._last_stamp = now
        pairs, places = [], [centre.tolist()[:2] for centre in centres]
        for track in self.tracks:
            reach = min(REACH + REACH_PER_SECOND * (now - track.last_seen), MOST_REACH)
            expected = track.expected(now).tolist()[:2]
            for index, place in enumerate(places):
                gap = dist(place, expected)
                held = bool(keys[index] & track.keys)
                if held or gap < reach:
                    pairs.append((not held, gap + 0.1 * (now - track.last_seen), index, track))
        matched: dict[int, Track] = {}
        for *_, index, track in sorted(pairs, key=lambda pair: pair[:2]):
            if index not in matched and track not in matched.values():
                matched[index] = track
                track.move(centres[index], now)
        for index, centre in enumerate(centres):
            if index not in matched:
                self._last_id += 1
                matched[index] = Track(self._last_id, centre, now)
                self.tracks.append(matched[index])
            matched[index].keys = keys[index]
        return [matched[index] for index in range(len(centres))]
