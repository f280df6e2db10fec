"""The cylindrical occupancy descriptor of Khokhlova, Migniot and Dipanda (VISAPP 2018)."""

from dataclasses import dataclass
from math import atan2, isfinite, tau

import cv2
import numpy as np
from numpy.typing import ArrayLike

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.settings import MAX_DIVISIONS, GridSettings

HEIGHT_PER_STATURE, RADIUS_PER_STATURE = 1.25, 0.55
TYPICAL_STATURE = 1.7


@dataclass(frozen=True)
class Grid:
    """How finely the cylinder is cut. The default is the paper's."""

    sections: int = 12
    circles: int = 10
    sectors: int = 10

    def __post_init__(self) -> None:
        if not all(isinstance(n, int) and 1 <= n <= MAX_DIVISIONS for n in self.shape):
            raise InputError(f'grid {self} must have 1 to {MAX_DIVISIONS} divisions each way')

    def __str__(self) -> str:
        return f'{self.sections}x{self.circles}x{self.sectors}'

    def overridden(self, asked: GridSettings) -> 'Grid':
        return Grid(*(getattr(asked, name) or count for name, count in vars(self).items()))

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.sections, self.circles, self.sectors

    @property
    def size(self) -> int:
        return self.sections * self.circles * self.sectors


@dataclass(frozen=True)
class Cylinder:
    """Upright in a frame with z up. Sector 0 starts at `heading`, in radians from x towards y."""

    base: tuple[float, float, float]
    height: float
    radius: float
    heading: float = 0.0

    def __post_init__(self) -> None:
        numbers = (*self.base, self.height, self.radius, self.heading)
        if not all(map(isfinite, numbers)) or self.height <= 0 or self.radius <= 0:
            raise InputError(f'a cylinder needs finite numbers and a positive size, not {self}')

    @classmethod
    def around(
        cls,
        points: ArrayLike,
        *,
        stature: float = TYPICAL_STATURE,
        floor: float = 0.0,
        viewer: tuple[float, float] = (0.0, 0.0),
    ) -> 'Cylinder':
        """On the floor under the centroid of N x 3 points, headed along the line of sight."""
        columns = _finite_columns(points)
        x, y = (cv2.mean(row)[0] for row in columns[:2]) if columns.size else viewer
        heading = atan2(y - viewer[1], x - viewer[0])
        return cls(
            (x, y, floor), HEIGHT_PER_STATURE * stature, RADIUS_PER_STATURE * stature, heading
        )


def occupancy(points: ArrayLike, cylinder: Cylinder, grid: Grid) -> Array:
    """The share of N x 3 points in each cell, as sections x circles x sectors.

    Sections count upwards, circles outwards, and sectors anticlockwise seen from above. Points
    outside go to the nearest cell and non-finite ones are left out; with none, all cells are 0.
    """
    columns = _finite_columns(points)
    with np.errstate(over='ignore'):
        x, y, z = columns - np.array(cylinder.base, columns.dtype)[:, None]
        turns = (np.arctan2(y, x) - cylinder.heading) / tau
        places = np.array([
            np.maximum(z, 0) * (grid.sections / cylinder.height),
            np.sqrt(x * x + y * y) * (grid.circles / cylinder.radius),
            (turns - np.floor(turns)) * grid.sectors,
        ])  # fmt: skip
    last = np.array(grid.shape, places.dtype)[:, None] - 1
    strides = np.array([grid.circles * grid.sectors, grid.sectors, 1], places.dtype)
    cells = strides @ np.floor(np.minimum(places, last))
    counts = np.bincount(cells.astype(np.intp), minlength=grid.size).astype(np.float32)
    return counts.reshape(grid.shape) / np.float32(max(len(cells), 1))


def distance(first: Array, second: Array, *, any_heading: bool = False) -> float:
    """Euclidean; with `any_heading`, the least over all turns by whole sectors."""
    if first.shape != second.shape:
        raise InputError(f'cannot compare grids of shapes {first.shape} and {second.shape}')
    shifts = range(first.shape[-1] if any_heading else 1)
    return min(float(np.linalg.norm(first - np.roll(second, shift, -1))) for shift in shifts)


def _finite_columns(points: ArrayLike) -> Array:
    array = np.asarray(points)
    if array.size and (array.ndim != 2 or array.shape[1] != 3):
        raise InputError(f'points must have shape N x 3, not {array.shape}')
    columns = np.ascontiguousarray(array.reshape(-1, 3).T, np.result_type(array, np.float32))
    finite = np.isfinite(columns)
    return columns if finite.all() else columns[:, finite.all(0)]
