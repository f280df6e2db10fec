"""What the charts of movement share."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.files import replacing
from posture_descriptor.sequences.performance import Performance

ROWS, COLUMNS = 80, 64  # of a silhouette, which spans the cylinder's height


def silhouette(performance: Performance, row: int) -> Array:
    """From 0 to 1, as the camera sees the person, and at one size whatever their distance."""
    if not performance.points:
        raise InputError('a picture needs performances that were made with_points')
    cylinder = performance.sightings[row].cylinder
    x, y, z = performance.points[row].astype(float) * (ROWS / cylinder.height)
    right = x * np.sin(cylinder.heading) - y * np.cos(cylinder.heading)
    frame = (0, ROWS), (-COLUMNS / 2, COLUMNS / 2)
    counts = np.histogram2d(ROWS - z, right, (ROWS, COLUMNS), frame)[0]
    return np.asarray(np.minimum(gaussian_filter(counts * (2000 / len(z)), 0.7) / 1.5, 1))


def side_by_side(performance: Performance, rows: Sequence[int] | Array) -> Array:
    return np.hstack([silhouette(performance, row) for row in rows])


def spread_over(rows: Array, most: int) -> Array:
    """At most so many, evenly from first to last."""
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)])


def literal(text: str) -> str:
    """Or matplotlib would read a formula between dollar signs, and fail on a file name's bytes."""
    return text.encode(errors='replace').decode().replace('$', r'\$')


def save(figure: Figure, path: str | Path) -> None:
    with replacing(Path(path)) as scratch:
        figure.savefig(scratch, dpi=100, bbox_inches='tight')
