"""Finds whole actions in one person's stream.

An action runs from one pause to another. So the model is asked only when a pause follows a
movement, and a person who keeps still costs next to nothing.
"""

from collections import deque
from itertools import islice
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array, lengths
from posture_descriptor.sequences.action_features import (
    LONGEST_GAP,
    RATE,
    departures,
    moving_part,
    openness,
    shapes_of,
    size_of,
)
from posture_descriptor.sequences.actions import ActionModel
from posture_descriptor.sequences.sequence import DescriptorSequence

STILL = 0.6  # share of the model's least extent
REACH = 2  # ticks to each side in which a pause is the slowest
MOST_STARTS = 3  # tried for each ending
LEAST_SIZE = 0.5, 0.5  # shares of an action's extent and duration; less is a twitch
OPEN_PENALTY, MOST_OPENNESS = 1.5, 0.25  # for ending further from the start than the examples do
SET_ENDS_AFTER = 60.0  # seconds without that action


class Spotted(NamedTuple):
    label: str
    confidence: float
    start: float  # seconds, as the stamps are
    end: float
    repetition: int  # in this set, from 1


class Spotter:
    """Time runs in ticks of 1 / RATE seconds, whatever the rate of the frames."""

    def __init__(self, model: ActionModel) -> None:
        self._model = model
        # The examples score 1 and their parts 0. Among few actions, any movement is half like one.
        self._needed = min(max(len(model.labels) ** -0.5, 0.2), 0.25 if model.rivals else 0.4)
        self._latest: dict[str, Spotted] = {}
        self._shapes: deque[Array] = deque(maxlen=model.window)
        self._speeds: deque[float] = deque(maxlen=2 * REACH + 1)
        self._last: tuple[float, Array] | None = None
        self._restart(0.0)

    def update(self, occupancy: Array, stamp: float) -> list[Spotted]:
        """The actions that have just ended."""
        if self._last is None or abs(stamp - self._last[0]) > LONGEST_GAP:
            self._restart(stamp)
        elif stamp <= self._last[0]:
            return []
        shape, spotted = shapes_of(occupancy[None])[0], []
        then, before = self._last or (stamp - 1, shape)
        while (due := self._origin + self._ticks / RATE) <= stamp + 1e-3:
            share = np.float32(min((due - then) / (stamp - then), 1))
            spotted += self._tick(before + share * (shape - before))
        self._last = stamp, shape
        return spotted

    def _restart(self, stamp: float) -> None:
        self._origin, self._ticks = stamp, 0
        self._last = None
        self._pauses = [0]
        self._shapes.clear()
        self._speeds.clear()

    def _tick(self, shape: Array) -> list[Spotted]:
        self._ticks += 1
        self._shapes.append(shape)
        earlier = self._shapes[max(len(self._shapes) - 3, 0)]
        self._speeds.append(float(lengths((shape - earlier).ravel())))
        if len(self._speeds) <= 2 * REACH or self._speeds[REACH] > min(self._speeds):
            return []
        end = self._ticks - REACH - 2  # each speed is that of the tick before the newest
        starts = [start for start in self._pauses if start >= self._oldest]
        if starts and self._is_still(self._between(starts[-1], end)):
            self._pauses = [*starts[:-1], end]
            return []
        spotted = self._judge(starts, end)
        self._pauses = [end] if spotted else [*starts, end]
        return spotted

    def _judge(self, starts: list[int], end: int) -> list[Spotted]:
        model = self._model
        movements = [self._between(start, end) for start in starts]
        movements = [movement for movement in movements if model.is_movement(movement)]
        # Most actions end as they began, so those starts are tried first.
        movements.sort(key=lambda movement: float(lengths((movement[-1] - movement[0]).ravel())))
        movements = movements[:MOST_STARTS]
        excess = np.array([openness(movement) for movement in movements])[:, None] - model.openness
        for row, movement in zip(excess, movements, strict=True):
            row[(size_of(movement) < model.sizes * LEAST_SIZE).any(1)] = np.inf
        hopeful = np.flatnonzero(excess.min(1) < MOST_OPENNESS)
        if not len(hopeful):
            return []
        alike = model.likeness([movements[index] for index in hopeful])
        scores = (alike @ model.spotting - OPEN_PENALTY * np.maximum(excess[hopeful], 0)).max(1)
        best = int(scores.argmax())
        movement, chances = movements[hopeful[best]], model.chances(alike[best])
        if scores[best] < self._needed or not model.stands_out(movement, int(chances.argmax())):
            return []
        label, confidence = model.best(chances)
        part, first = moving_part(movement), end + 1 - len(movement)
        began, ended = (self._origin + (first + n) / RATE for n in (part.start, part.stop - 1))
        last = self._latest.get(label)
        done = last.repetition if last and 0 < ended - last.end < SET_ENDS_AFTER else 0
        self._latest[label] = Spotted(label, confidence, began, ended, done + 1)
        return [self._latest[label]]

    def _is_still(self, stretch: Array) -> bool:
        return bool(departures(stretch).max() < STILL * self._model.least_extent)

    def _between(self, start: int, end: int) -> Array:
        return np.array(list(islice(self._shapes, start - self._oldest, end - self._oldest + 1)))

    @property
    def _oldest(self) -> int:
        return self._ticks - len(self._shapes)


def spot_all(model: ActionModel, performance: DescriptorSequence) -> list[Spotted]:
    """The last frame is held, since a recording may stop before the pause that ends an action."""
    spotter, last = Spotter(model), float(performance.times[-1])
    held = performance.occupancy[-1], last + 0.9 * LONGEST_GAP
    frames = [*zip(performance.occupancy, performance.times.tolist(), strict=True), held]
    found = [action for frame in frames for action in spotter.update(*frame)]
    return [action._replace(end=min(action.end, last)) for action in found]
