"""One person's descriptors through a recording, and a few numbers for each frame between which
plain distance says how much postures differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.results import Person

BLUR = 0.075, 0.03, 0.075  # shares of the height, the radius and the full turn
AXES = 24
SAMPLE = 600  # frames from which the axes are found, and that are softened at once


@dataclass(frozen=True, eq=False)
class DescriptorSequence:
    """A row for each frame in which the person was seen. `Performance` makes them."""

    frames: Array  # their numbers in the recording, from 0
    times: Array  # seconds from the recording's first frame, rising
    occupancy: Array  # frames x sections x circles x sectors
    detections: tuple[Person, ...] = ()
    points: tuple[Array, ...] = ()  # if asked for: 3 x N metres from each cylinder's base

    @property
    def grid(self) -> Grid:
        return Grid(*self.occupancy.shape[1:])


def softened(occupancy: Array) -> Array:
    """Frames x cells, each of length 1. The root lifts thin limbs against the trunk."""
    from scipy.ndimage import gaussian_filter  # slow to load, and the nodes import this file

    blur = np.multiply(BLUR, occupancy.shape[1:])
    modes = 'nearest', 'reflect', 'reflect', 'wrap'
    mass = gaussian_filter(occupancy.astype(np.float32, copy=False), (0, *blur), mode=modes)
    return np.asarray(np.sqrt(mass, out=mass).reshape(len(mass), -1))


def embedded(performances: Sequence[DescriptorSequence]) -> list[Array]:
    """Frames x at most AXES for each performance, on the main axes of them all."""
    grids = {performance.grid for performance in performances}
    if len(grids) != 1:
        raise InputError(f'the performances need one grid between them, and have {len(grids)}')
    stacks = [performance.occupancy for performance in performances]
    stride = 1 + sum(map(len, stacks)) // SAMPLE
    sample = np.concatenate([softened(stack[::stride]) for stack in stacks]).astype(float)
    sample -= sample.mean(0)
    axes = np.linalg.qr(sample.T @ np.linalg.eigh(sample @ sample.T)[1][:, : -AXES - 1 : -1])[0]
    return [
        np.concatenate([softened(stack[rows]) @ axes for rows in batches(len(stack))])
        for stack in stacks
    ]


def batches(count: int) -> list[slice]:
    return [slice(start, start + SAMPLE) for start in range(0, count, SAMPLE)]


def speeds(places: Array, times: Array) -> Array:
    """Distance a second, taken over the same time whatever the frame rate."""
    reach = 1 / 15
    before, after = (resampled(places, times, times + shift) for shift in (-reach, reach))
    return np.asarray(np.linalg.norm(after - before, axis=1) / (2 * reach))


def resampled(rows: Array, times: Array, at: Array) -> Array:
    return np.column_stack([np.interp(at, times, column) for column in rows.T])
