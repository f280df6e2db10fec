"""What the charts share."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.sequences.sequence import DescriptorSequence
from posture_descriptor.storage.files import replacing

ROWS, COLUMNS = 80, 64  # of a silhouette, which spans the cylinder's height
SOLID = 0.0007  # the share of the points that fills a pixel


def silhouette(performance: DescriptorSequence, row: int) -> Array:
    """From 0 to 1, as the camera sees the person, at one size whatever their distance. Nearer
    parts are stronger, so that an arm shows in front of the body."""
    if not performance.points:
        raise InputError('a picture needs performances that were made with_points')
    cylinder = performance.detections[row].cylinder
    x, y, z = performance.points[row].astype(float) * (ROWS / cylinder.height)
    seen = (x + 1j * y) * np.exp(-1j * cylinder.heading)  # away from the camera, and to its left
    frame = (0, ROWS), (-COLUMNS / 2, COLUMNS / 2)
    counts, shades = (
        gaussian_filter(
            np.histogram2d(ROWS - z, -seen.imag, (ROWS, COLUMNS), frame, weights=weights)[0], 0.7
        )
        for weights in (None, np.clip(0.5 - seen.real / (0.25 * ROWS), 0.25, 1))
    )
    return np.asarray(shades / np.maximum(counts, SOLID * len(z)))


def side_by_side(performance: DescriptorSequence, rows: Sequence[int] | Array) -> Array:
    return np.hstack([silhouette(performance, row) for row in rows])


def spread_over(rows: Array, most: int) -> Array:
    """At most so many, evenly from first to last."""
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)])


def literal(text: str) -> str:
    """Or matplotlib would read a formula between dollar signs, and fail on a file name's bytes."""
    return text.encode(errors='replace').decode().replace('$', r'\$')


def save(figure: Figure, path: str | Path, dpi: int = 100) -> None:
    with replacing(Path(path)) as scratch:
        figure.savefig(scratch, dpi=dpi, bbox_inches='tight')
