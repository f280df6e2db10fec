"""Finds whole actions in one person's stream.

An action runs from one pause to another. So the model is asked only when a pause follows a
movement, and a person who keeps still costs next to nothing.
"""

from collections import deque
from itertools import islice
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.sequences.action_features import LONGEST_GAP, RATE, departures, lengths
from posture_descriptor.sequences.actions import ActionModel
from posture_descriptor.sequences.shapes import shapes_of

NEEDED = 0.25  # of a score that is 1 for the examples and 0 for their parts
STILL = 0.6  # share of the model's least extent
REACH = 2  # ticks to each side in which a pause is the slowest
WAIT, LONGEST_WAIT = 4, 12  # ticks for a better ending, when still and when moving on
MOST_STARTS = 4
CLOSE = 9


class Spotted(NamedTuple):
    label: str
    confidence: float


class _Candidate(NamedTuple):
    score: float
    end: int
    action: Spotted


class Spotter:
    def __init__(self, model: ActionModel) -> None:
        self._model = model
        self._shapes: deque[Array] = deque(maxlen=model.window)
        self._speeds: deque[float] = deque(maxlen=2 * REACH + 1)
        self._restart(0.0)

    def update(self, occupancy: Array, stamp: float) -> list[Spotted]:
        """The actions that have just ended."""
        if self._last is not None and stamp <= self._last[0]:
            return []
        shape, spotted = shapes_of(occupancy[None])[0], []
        if self._last is None or stamp - self._last[0] > LONGEST_GAP:
            spotted = self._release()
            self._restart(stamp)
        then, before = self._last or (stamp - 1, shape)
        while (due := self._origin + self._ticks / RATE) <= stamp + 1e-3:
            share = np.float32(min((due - then) / (stamp - then), 1))
            spotted += self._tick(before + share * (shape - before))
        self._last = stamp, shape
        return spotted

    def _restart(self, stamp: float) -> None:
        self._origin, self._ticks = stamp, 0
        self._last: tuple[float, Array] | None = None
        self._pauses = [0]
        self._best: _Candidate | None = None
        self._shapes.clear()
        self._speeds.clear()

    def _tick(self, shape: Array) -> list[Spotted]:
        now, self._ticks = self._ticks, self._ticks + 1
        self._shapes.append(shape)
        earlier = self._shapes[max(len(self._shapes) - 3, 0)]
        self._speeds.append(float(lengths((shape - earlier).ravel())))
        spotted = []
        if len(self._speeds) > 2 * REACH and self._speeds[REACH] == min(self._speeds):
            spotted = self._pause(now - REACH - 1)
        if self._best and now - self._best.end >= WAIT:
            if now - self._best.end >= LONGEST_WAIT or self._is_still(self._best.end, now):
                spotted += self._release()
        return spotted

    def _pause(self, end: int) -> list[Spotted]:
        oldest = self._ticks - len(self._shapes)
        starts = [start for start in self._pauses if start >= oldest]
        if starts and self._is_still(starts[-1], end):
            self._pauses = [*starts[:-1], end]
            return []
        self._pauses = [*starts, end]
        movements = {start: self._between(start, end) for start in starts}
        starts = [start for start in starts if self._model.is_movement(movements[start])]
        # Most actions end as they began, so those starts are tried first.
        starts.sort(key=lambda start: lengths((movements[start][-1] - movements[start][0]).ravel()))
        del starts[MOST_STARTS:]
        if not starts:
            return []
        alike = self._model.likeness([movements[start] for start in starts])
        scores = alike @ self._model.spotting
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        score = float(scores[row, column])
        if score < NEEDED:
            return []
        spotted = self._release() if self._best and starts[row] >= self._best.end else []
        if self._best is None or score > self._best.score:
            chances = self._model.chances(alike[row])
            action = Spotted(self._model.labels[int(chances.argmax())], float(chances.max()))
            self._best = _Candidate(score, end, action)
        return spotted

    def _release(self) -> list[Spotted]:
        best, self._best = self._best, None
        if best is None:
            return []
        self._pauses = [pause for pause in self._pauses if pause >= best.end]
        return [best.action]

    def _is_still(self, start: int, end: int) -> bool:
        return bool(departures(self._between(start, end)).max() < STILL * self._model.least_extent)

    def _between(self, start: int, end: int) -> Array:
        oldest = self._ticks - len(self._shapes)
        return np.array(list(islice(self._shapes, start - oldest, end - oldest + 1)))
