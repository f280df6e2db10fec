"""An action model: names the movement in a performance."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posture_descriptor.archives import open_archive, save_archive
from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.sequences.action_features import movement_features
from posture_descriptor.sequences.performance import Performance

KIND, VERSION = 'action model', 1


@dataclass(frozen=True, eq=False)
class ActionModel:
    grid: Grid
    labels: tuple[str, ...]
    weights: Array

    @classmethod
    def load(cls, path: str | Path) -> 'ActionModel':
        with open_archive(Path(path).expanduser(), KIND, VERSION) as arrays:
            grid, labels = Grid(*arrays['grid'].tolist()), tuple(map(str, arrays['labels']))
            return cls(grid, labels, arrays['weights'])

    def save(self, path: str | Path) -> None:
        arrays = {'grid': self.grid.shape, 'labels': self.labels, 'weights': self.weights}
        save_archive(Path(path), KIND, VERSION, arrays)

    def probabilities(self, performance: Performance) -> Array:
        """One for each label."""
        odds = np.exp(10 * movement_features(performance) @ self.weights)
        return np.asarray(odds / odds.sum())

    def predict(self, performance: Performance) -> tuple[str, float]:
        """The label and its confidence."""
        chances = self.probabilities(performance)
        return self.labels[int(chances.argmax())], float(chances.max())
