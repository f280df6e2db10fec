"""An action model: how like each example a movement is, then one linear layer."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posture_descriptor.arrays import Array, softmax, unit
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.results import UNKNOWN
from posture_descriptor.sequences.action_features import (
    PHASES,
    RATE,
    SIZE,
    TURNS,
    departures,
    movement_of,
    phases_of,
    trimmed,
)
from posture_descriptor.sequences.rivals import Rivals
from posture_descriptor.sequences.sequence import DescriptorSequence
from posture_descriptor.sequences.warping import likeness
from posture_descriptor.storage.archives import open_archive, save_archive

KIND, VERSION = 'action model', 2  # version 1 lacks `rivals`
ARRAYS = 'axes', 'templates', 'naming', 'spotting', 'openness', 'sizes'
COARSEST = Grid(8, 5, 8)
LONGEST_ACTION = 30  # seconds
# Of Rivals.ratio, by the number of actions. Each is another chance to fire by mistake, until there
# are so many that little is left for a movement to be instead.
MOST_RATIO = (1, 2, 5, 20), (0.9, 0.75, 0.75, 1.4)
DECISIVENESS = 10.0  # turns scores into probabilities


@dataclass(frozen=True, eq=False)
class ActionModel:
    grid: Grid  # of its examples; descriptors of another grid serve too
    labels: tuple[str, ...]
    axes: Array  # features x the fewer that are compared
    templates: Array  # examples x phases x axes
    naming: Array  # examples x labels: which action a movement is, given that it is one
    spotting: Array  # the same: whether a stretch of a stream is this action, whole and alone
    openness: Array  # for each label, what three in four of its examples stay under
    sizes: Array  # labels x (extent, seconds), which three in four of its examples exceed
    least_extent: float  # a movement that changes the shape less is no action
    longest: float  # seconds
    rivals: Rivals | None = None

    @classmethod
    def load(cls, path: str | Path) -> 'ActionModel':
        with open_archive(Path(path).expanduser(), KIND, VERSION) as arrays:
            parts = [arrays[name].astype(np.float32) for name in ARRAYS]
            axes, templates, naming, spotting, openness, sizes = parts
            grid, labels = Grid(*arrays['grid'].tolist()), tuple(map(str, arrays['labels']))
            extent, longest = map(float, arrays['limits'])
            rivals = None
            if 'rival_axes' in arrays:
                rivals = Rivals(*(arrays[f'rival_{n}'].astype(np.float32) for n in Rivals._fields))
            if not (
                axes.shape == (SIZE, templates.shape[2])
                and templates.shape[1] == PHASES
                and naming.shape == spotting.shape == (len(templates), len(labels))
                and openness.shape == (len(labels),)
                and sizes.shape == (len(labels), 2)
                and naming.size
                and all(np.isfinite(array).all() for array in parts)
                and (rivals is None or rivals.fits(len(labels)))
                and extent > 0
                and 0 < longest <= LONGEST_ACTION
            ):
                raise ValueError('its arrays do not fit together')
        return cls(
            grid,
            labels,
            axes,
            templates,
            naming,
            spotting,
            openness,
            sizes,
            extent,
            longest,
            rivals,
        )

    def save(self, path: str | Path) -> None:
        arrays = {name: getattr(self, name) for name in ARRAYS}
        arrays |= {'grid': self.grid.shape, 'labels': self.labels}
        if self.rivals:
            arrays |= {f'rival_{name}': array for name, array in self.rivals._asdict().items()}
        save_archive(
            Path(path), KIND, VERSION, arrays | {'limits': (self.least_extent, self.longest)}
        )

    def probabilities(self, performance: DescriptorSequence) -> Array:
        """One for each label; all equal if the person keeps still or moves for too long.
        A model of one action gives 1 or 0."""
        check_action_grid(performance.grid)
        movement = movement_of(performance)
        if not self.is_movement(movement) or len(trimmed(movement)) > LONGEST_ACTION * RATE:
            return np.full(len(self.labels), (len(self.labels) > 1) / len(self.labels))
        if len(self.labels) == 1:
            return np.array([float(self.stands_out(movement, 0))])
        turned = [movement_of(performance, turn) if turn else movement for turn in TURNS]
        return self.chances(self.likeness(turned).mean(0))

    def predict(self, performance: DescriptorSequence) -> tuple[str, float]:
        """The label and its confidence; `unknown` if there is no one movement to name."""
        return self.best(self.probabilities(performance))

    def best(self, chances: Array) -> tuple[str, float]:
        if chances.max() < 1 and not np.ptp(chances):
            return UNKNOWN, 0.0
        return self.labels[int(chances.argmax())], float(chances.max())

    def is_movement(self, movement: Array) -> bool:
        return bool(departures(movement).max() >= self.least_extent)

    def stands_out(self, movement: Array, label: int) -> bool:
        most = float(np.interp(len(self.labels), *MOST_RATIO))
        return self.rivals is None or self.rivals.ratio(movement, label) < most

    def likeness(self, movements: list[Array]) -> Array:
        """Movements x examples."""
        phases = np.array([phases_of(movement) for movement in movements])
        return likeness(unit(phases @ self.axes), self.templates)

    def chances(self, alike: Array) -> Array:
        return softmax(DECISIVENESS * (alike @ self.naming))

    @property
    def window(self) -> int:
        """Shapes that a stream must remember, with room for a slower performer."""
        return round((1.3 * self.longest + 1) * RATE)


def check_action_grid(grid: Grid) -> None:
    if any(have < need for have, need in zip(grid.shape, COARSEST.shape, strict=True)):
        raise InputError(
            f'grid {grid} is too coarse for actions, which need at least {COARSEST} '
            '(sections x circles x sectors)'
        )
