"""More rows to train on: each example as another person might hold it, and its mirror image."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.points import counted, scattered, varied
from posture_descriptor.postures.features import Features


class Augmented(NamedTuple):
    occupancy: Array
    label: str
    origin: int  # the example that it comes from


def augmented(examples: Examples, features: Features, unvaried: str = '') -> Iterator[Augmented]:
    """Without end. The labels take turns, so that a rare one gets as many as a common one."""
    rng, mirrors = np.random.default_rng(0), mirror_labels(examples, features)
    members = {
        label: cycle(rng.permutation(np.flatnonzero(examples.labels == label)))
        for label in np.unique(examples.labels).tolist()
        if label != unvaried
    }
    for label in cycle(members):
        origin = next(members[label])
        points = None if examples.points is None else examples.points[origin]
        if points is None:
            points = scattered(rng, examples.occupancy[origin])
        cells = counted(varied(rng, points), examples.grid)
        if mirrors.get(label) in members and rng.random() < 0.5:
            yield Augmented(cells[..., ::-1], mirrors[label], origin)
        else:
            yield Augmented(cells, label, origin)


def mirror_labels(examples: Examples, features: Features) -> dict[str, str]:
    """What each posture is in a mirror: itself, such as a bend, or its twin, such as a reach to
    the other side. A posture whose mirror image was not taught is left out."""
    names = np.unique(examples.labels).tolist()
    means, mirrored, spreads = [], [], []
    for name in names:
        cells = examples.occupancy[examples.labels == name]
        cells = cells[:: 1 + len(cells) // 200]
        values = features(cells)
        means.append(values.mean(0))
        mirrored.append(features(cells[..., ::-1]).mean(0))
        spreads.append(np.linalg.norm(values - means[-1], axis=1).mean())
    gaps = np.array([np.linalg.norm(np.array(means) - mean, axis=1) for mean in mirrored])
    nearest = gaps.argmin(1)
    return {
        names[own]: names[twin]
        for own, twin in enumerate(nearest)
        if nearest[twin] == own and gaps[own, twin] < min(spreads[own], spreads[twin])
    }
