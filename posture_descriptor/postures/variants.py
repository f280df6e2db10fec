"""More rows to train on: each example as another person might hold it, and its mirror image."""

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.postures.examples import Examples
from posture_descriptor.postures.features import Features
from posture_descriptor.postures.points import counted, scattered, varied


def with_variants(
    examples: Examples, features: Features, chosen: Array, count: int
) -> tuple[Array, Array, Array]:
    """Each row's features, label and example: the examples, then `count` variants of the chosen."""
    rng = np.random.default_rng(0)
    # Shuffled, since a limit on rows may cut a round of variants short.
    origins = np.r_[np.arange(len(examples)), np.resize(rng.permutation(chosen), count)]
    labels = examples.labels[origins]
    values = np.empty((len(origins), features(examples.occupancy[0]).size), np.float32)
    for row, cells in enumerate(examples.occupancy):
        values[row] = features(cells)
    mirrors = mirror_labels(examples, features) if count else {}
    for row in range(len(examples), len(origins)):
        origin = origins[row]
        points = None if examples.points is None else examples.points[origin]
        if points is None:
            points = scattered(rng, examples.occupancy[origin])
        cells = counted(varied(rng, points), examples.grid)
        first_third_and_so_on = (row - len(examples)) // len(chosen) % 2 == 0
        if first_third_and_so_on and labels[row] in mirrors:
            cells, labels[row] = cells[..., ::-1], mirrors[labels[row]]
        values[row] = features(cells)
    return values, labels, origins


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
