"""Labelled descriptors, and the file that `record` writes and `train` reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.postures.labels import checked_label, respelled
from posture_descriptor.results import NOBODY, UNKNOWN
from posture_descriptor.storage.archives import open_archive, save_archive

SHIPPED_EXAMPLES = Path(__file__).parents[1] / 'models' / 'examples.npz'
KIND, VERSION = 'posture examples', 1


@dataclass(frozen=True, eq=False)
class Examples:
    """Within a group, examples are in order of time."""

    occupancy: Array  # N x sections x circles x sectors
    labels: Array  # N strings
    groups: Array  # N strings: the subject, recording or take, which cross-validation keeps whole
    points: Array | None = None  # N objects: None, or 3 x M from `points.normalised`; never saved

    def __post_init__(self) -> None:
        cells = self.occupancy
        if cells.ndim != 4 or not self.labels.shape == self.groups.shape == cells.shape[:1]:
            raise ValueError('examples need one descriptor, one label and one group each')
        if not ((cells >= 0).all() and (np.abs(cells.sum((1, 2, 3)) - 1) < 0.01).all()):
            raise ValueError('an occupancy is not shares that sum to 1')

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: Array) -> 'Examples':
        points = None if self.points is None else self.points[chosen]
        return Examples(self.occupancy[chosen], self.labels[chosen], self.groups[chosen], points)

    @property
    def grid(self) -> Grid:
        return Grid(*self.occupancy.shape[1:])

    def thinned(self, most: int) -> 'Examples':
        """At most about that many, evenly spaced and taken from the largest labels first."""
        labels, counts = np.unique(self.labels, return_counts=True)
        if len(self) <= most:
            return self
        quota = max(n for n in range(1, most + 1) if n == 1 or np.minimum(counts, n).sum() <= most)
        chosen = [
            np.flatnonzero(self.labels == label)[
                np.linspace(0, count - 1, min(count, quota)).astype(int)
            ]
            for label, count in zip(labels, counts, strict=True)
        ]
        return self[np.sort(np.concatenate(chosen))]

    @classmethod
    def of_take(cls, label: str, occupancy: ArrayLike) -> 'Examples':
        """From the descriptors of one person who held one posture, in order of time."""
        cells = np.asarray(occupancy, np.float32)
        labels = np.full(len(cells), posture_label(label))
        return cls(cells, labels, np.full(len(cells), f'take {uuid4().hex[:12]}'))

    @classmethod
    def joined(cls, parts: Sequence['Examples']) -> 'Examples':
        grids = sorted({str(part.grid) for part in parts})
        if len(grids) > 1:
            raise InputError(f'examples with grids {" and ".join(grids)} cannot be used together')
        return cls(
            np.concatenate([part.occupancy for part in parts]),
            np.array(respelled(label for part in parts for label in part.labels.tolist()), str),
            np.concatenate([part.groups for part in parts]),
            np.concatenate(
                [np.full(len(p), None) if p.points is None else p.points for p in parts]
            ),
        )

    @classmethod
    def load(cls, path: str | Path) -> 'Examples':
        with open_archive(Path(path).expanduser(), KIND, VERSION) as arrays:
            cells = arrays['occupancy'].astype(np.float32)
            return cls(cells, arrays['labels'].astype(str), arrays['groups'].astype(str))

    def save(self, path: str | Path) -> None:
        cells = self.occupancy.astype(np.float16)
        arrays = {'occupancy': cells, 'labels': self.labels, 'groups': self.groups}
        save_archive(Path(path).expanduser(), KIND, VERSION, arrays)

    def add_to(self, path: str | Path) -> 'Examples':
        """Append to the file, which may be new, and return all that it then holds."""
        earlier = [Examples.load(path)] if Path(path).expanduser().exists() else []
        everything = Examples.joined([*earlier, self])
        everything.save(path)
        return everything


def posture_label(text: str) -> str:
    """The text as the name of a posture, or an error that says why it cannot be one."""
    try:
        label = checked_label(text)
    except InputError as error:
        raise InputError(f'the label {error}') from error
    if respelled([label], (NOBODY, UNKNOWN))[0] in (NOBODY, UNKNOWN):
        raise InputError(f'{label!r} has a meaning of its own, so it cannot name a posture')
    return label
