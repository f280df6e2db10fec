"""Sweeps the grid one way at a time, as the paper does."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.learning.augmentation import counted
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.scoring import Scores
from posture_descriptor.learning.training import MOST_EXAMPLES, Method, check_size, cross_validate

WAYS = 'sections', 'circles', 'sectors'


def grids_around(start: Grid, counts: Iterable[int]) -> list[Grid]:
    grids = {start, *(replace(start, **{way: count}) for count in counts for way in WAYS)}
    for grid in grids:
        check_size(grid)
    return sorted(grids, key=lambda grid: grid.shape)


def regridded(examples: Examples, grid: Grid) -> Examples:
    if examples.points is None:
        raise InputError('tuning needs recordings, since descriptors cannot change their grid')
    return replace(examples, occupancy=np.array([counted(p, grid) for p in examples.points]))


def trial(examples: Examples, grid: Grid, method: Method) -> Scores:
    """Cross-validated on that grid. For speed, the method goes without augmentation."""
    examples = regridded(examples.thinned(MOST_EXAMPLES), grid)
    scores = cross_validate(examples, replace(method, bags=0))
    if scores is None:
        raise InputError('tuning needs at least two labels with two examples each')
    return scores


@dataclass(frozen=True)
class Sweep:
    start: Grid
    scores: Mapping[Grid, Scores]

    @property
    def best(self) -> Grid:
        """By F1; of equals, the one that was started from, and then the smallest."""
        return max(
            self.scores, key=lambda g: (self.scores[g].macro['f1'], g == self.start, -g.size)
        )

    def curve(self, way: str) -> dict[int, dict[str, float]]:
        """The macro scores for each count of sections, circles or sectors."""
        return {
            getattr(grid, way): self.scores[grid].macro
            for grid in sorted(self.scores, key=lambda grid: grid.shape)
            if replace(grid, **{way: getattr(self.start, way)}) == self.start
        }

    def as_json(self) -> dict[str, Any]:
        curves = {
            way: [{'count': count, **macro} for count, macro in self.curve(way).items()]
            for way in WAYS
        }
        best = asdict(self.best) | self.scores[self.best].macro
        return {'start': asdict(self.start), 'best': best, **curves}

    def as_table(self) -> str:
        lines = []
        for way in WAYS:
            lines.append(f'{way:>8}  precision  recall     F1')
            for count, macro in self.curve(way).items():
                lines.append('{:8}  {:9.3f}  {:6.3f}  {:5.3f}'.format(count, *macro.values()))
        options = ' '.join(f'--{way} {count}' for way, count in asdict(self.best).items())
        return '\n'.join([*lines, f'best F1 {self.scores[self.best].macro["f1"]:.3f}: {options}'])
