"""Whether a movement is an action, or only the least unlike it among the few that were taught.

It must be clearly nearer to that action's examples than to simulated movements of every kind.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array, unit
from posture_descriptor.sequences.action_features import PHASES, SIZE, phases_of
from posture_descriptor.sequences.warping import warped_costs
from posture_descriptor.storage.archives import open_archive

SHIPPED = Path(__file__).parents[1] / 'models' / 'movements.npz'
KIND, VERSION = 'movements', 1
NEAREST_OTHERS = 3
ALIKE = 0.25  # a cost; a simulated movement that is so near may be the action itself


class Rivals(NamedTuple):
    axes: Array  # features x the fewer that are compared
    others: Array  # movements x phases x axes
    examples: Array  # the same
    shown: Array  # examples x labels: 1 for the action that each shows

    @classmethod
    def of(cls, phases: Array, shown: Array) -> 'Rivals':
        with open_archive(SHIPPED, KIND, VERSION) as arrays:
            axes, others = (arrays[name].astype(np.float32) for name in ('axes', 'others'))
        return cls(axes, unit(others), unit(phases @ axes), shown.astype(np.float32))

    def fits(self, labels: int) -> bool:
        return (
            self.axes.shape[0] == SIZE
            and self.others.shape[1:] == self.examples.shape[1:] == (PHASES, self.axes.shape[1])
            and self.shown.shape == (len(self.examples), labels)
            and bool(len(self.others) and self.shown.any(0).all())
            and all(np.isfinite(array).all() for array in self)
        )

    def ratio(self, movement: Array, label: int) -> float:
        """Its distance from the action, over that from the others."""
        own = self.examples[self.shown[:, label] > 0]
        phases = unit(phases_of(movement) @ self.axes)
        (costs,) = warped_costs(phases[None], np.concatenate([own, self.others]))
        near, others = np.sort(costs[: len(own)]), np.sort(costs[len(own) :])
        rival = max(others[:NEAREST_OTHERS].mean(), ALIKE)
        # A third of them, or more examples would make any movement seem nearer.
        return float(near[: max(len(own) // 3, 2)].mean() / rival)
