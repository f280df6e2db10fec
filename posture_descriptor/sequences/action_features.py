"""Turns descriptors into shapes in a box, and a movement of shapes into phases, each with its
posture, and where and which way it moves.

In the box a limb's movement is a plain shift, and one action model serves any descriptor grid.
Phases are equal shares of the way travelled, so neither pace nor pauses change them.
"""

from functools import lru_cache

import numpy as np

from posture_descriptor.arrays import Array, lengths, unit
from posture_descriptor.descriptor import RADIUS_PER_STATURE
from posture_descriptor.sequences.sequence import DescriptorSequence

# Voxels, as shares of stature: along the line of sight (little shows behind a body), and across.
STEP = 0.11
DEPTHS, WIDTHS = np.arange(-4, 3) * STEP, np.arange(-4, 5) * STEP
LEVELS = 14
BOX = LEVELS, len(DEPTHS), len(WIDTHS)
LEVEL_BLUR, FLAT_BLUR = 0.65, 0.6  # in voxels
POWER = 0.15  # so low that a hand counts nearly as much as the trunk
FINE = 8  # samples each way in a cell
FAINTEST = 1e-15  # keeps products clear of subnormal numbers, which are slow
TURNS = 0.0, 0.4, -0.4  # radians; nobody faces the camera squarely every time
RATE = 15  # shapes a second, whatever the camera's rate
LONGEST_GAP = 1.0  # seconds; a longer time out of sight counts as this
PHASES = 32
POSTURE_REGIONS, FLOW_REGIONS = (6, 4, 5), (3, 2, 3)
SIZE = int(3 * np.prod(POSTURE_REGIONS) + 3 * np.prod(FLOW_REGIONS))
ACTIVITY_WEIGHT, CHANGE_WEIGHT = 1.2, 0.7  # beside 1 for posture and for flow
STANDING_CENTRE, MOST_SHIFT = 0.42, 0.1  # shares of the box's height
STARTS_AT, MARGIN = 0.25, 4  # share of the extent that starts a movement, and shapes kept before


def shapes_of(occupancy: Array, turn: float = 0.0) -> Array:
    """From frames x sections x circles x sectors to frames x BOX; `turn` is in radians."""
    frames, sections, circles, sectors = occupancy.shape
    flat = occupancy.astype(np.float32, copy=False).reshape(-1, circles * sectors)
    mass = (flat @ _flat_spread(circles, sectors, turn)).reshape(frames, sections, -1)
    return np.asarray((_level_spread(sections) @ mass) ** np.float32(POWER)).reshape(frames, *BOX)


def centre_level(shape: Array) -> float:
    """The height of one shape's centroid, as a share of the box's."""
    mass = (shape.astype(float) ** (1 / POWER)).sum((1, 2))
    return float(mass @ middles(LEVELS) / mass.sum())


def middles(count: int) -> Array:
    """Of equal parts of 0 to 1."""
    return (np.arange(count) + 0.5) / count


def bell(offsets: Array) -> Array:
    """Gaussian weights that sum to 1 along the last axis."""
    weights = np.exp(-0.5 * offsets**2) + FAINTEST
    return np.asarray(weights / weights.sum(-1, keepdims=True), np.float32)


@lru_cache(maxsize=16)
def _level_spread(sections: int) -> Array:
    weights = bell((middles(sections * FINE)[:, None] - middles(LEVELS)) * LEVELS / LEVEL_BLUR)
    return np.asarray(weights.reshape(sections, FINE, LEVELS).mean(1).T)


@lru_cache(maxsize=16)
def _flat_spread(circles: int, sectors: int, turn: float) -> Array:
    angles = middles(sectors * FINE) * 2 * np.pi + turn
    places = np.outer(middles(circles * FINE) * RADIUS_PER_STATURE, np.exp(1j * angles))
    along = places.real.clip(DEPTHS[0], DEPTHS[-1])[..., None, None] - DEPTHS[:, None]
    across = places.imag.clip(WIDTHS[0], WIDTHS[-1])[..., None, None] - WIDTHS
    weights = bell(np.hypot(along, across).reshape(*places.shape, -1) / (STEP * FLAT_BLUR))
    cells = weights.reshape(circles, FINE, sectors, FINE, -1).mean((1, 3))
    return np.asarray(cells.reshape(circles * sectors, -1))


def movement_of(performance: DescriptorSequence, turn: float = 0.0) -> Array:
    """Shapes at RATE."""
    gaps = np.diff(performance.times, prepend=performance.times[0])
    times = np.cumsum(np.minimum(gaps, LONGEST_GAP))
    ticks = np.arange(int(times[-1] * RATE + 1.01)) / RATE
    places = np.interp(ticks, times, np.arange(len(times)))
    before = places.astype(int)
    share = (places - before).astype(np.float32)[:, None, None, None]
    shapes = shapes_of(performance.occupancy, turn)
    return np.asarray((1 - share) * shapes[before] + share * shapes[np.ceil(places).astype(int)])


def departures(movement: Array) -> Array:
    """How far each shape is from the first."""
    return lengths((movement - movement[0]).reshape(len(movement), -1))


def openness(movement: Array) -> float:
    """From 0 for a movement that ends as it began, to 1 for one that never turns back."""
    away = departures(movement)
    return float(away[-1] / (away.max() + 1e-9))


def size_of(movement: Array) -> tuple[float, float]:
    """How far it departs from its start, and the seconds that it lasts."""
    return float(departures(movement).max()), len(trimmed(movement)) / RATE


def trimmed(movement: Array) -> Array:
    """Without the stillness before and after."""
    return movement[moving_part(movement)]


def moving_part(movement: Array) -> slice:
    def still(away: Array) -> int:
        return max(int(np.argmax(away >= STARTS_AT * away.max())) - MARGIN, 0)

    start, end = still(departures(movement)), len(movement) - still(departures(movement[::-1]))
    return slice(start, end) if end - start > MARGIN else slice(0, len(movement))


def phases_of(movement: Array) -> Array:
    """PHASES x SIZE, from two shapes or more."""
    movement = trimmed(movement)
    # Hidden feet or a wrong stature move the whole body up or down in the box.
    centre = max(centre_level(movement[0]), centre_level(movement[-1]))
    shift = round(min(max(centre - STANDING_CENTRE, -MOST_SHIFT), MOST_SHIFT), 2)
    weights = _phase_weights(movement)
    between, steps = weights[:, 1:] + weights[:, :-1], np.diff(movement, axis=0)
    posture = weights @ _pooled(movement, POSTURE_REGIONS, shift)
    posture -= posture.mean(0)
    flow = between @ _flow(movement, shift)
    parts = (
        unit(posture.ravel()).reshape(posture.shape) * PHASES**0.5,
        unit(np.sign(flow) * np.sqrt(np.abs(flow))),
        ACTIVITY_WEIGHT * unit(np.sqrt(between @ _pooled(steps**2, POSTURE_REGIONS, shift))),
        CHANGE_WEIGHT * unit(between @ _pooled(steps, POSTURE_REGIONS, shift)),
    )
    return np.hstack(parts)


def _phase_weights(movement: Array) -> Array:
    flat = movement.reshape(len(movement), -1)
    padded = np.concatenate([flat[:1], flat[:1], flat, flat[-1:], flat[-1:]])
    speed = lengths(2 * (padded[3:-1] - padded[1:-3]) + padded[4:] - padded[:-4]) + 1e-9
    way = (np.cumsum(speed) - speed / 2) / speed.sum()
    weights = bell((way - middles(PHASES)[:, None]) * 2 * PHASES) * speed
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def _flow(movement: Array, shift: float) -> Array:
    """Which way the moving parts go in each region, between one shape and the next."""
    moving = movement - movement.min(0)
    slopes = np.stack(np.gradient(moving[1:] + moving[:-1], axis=(1, 2, 3)), 1)
    flow = slopes * (moving[:-1] - moving[1:])[:, None]
    # The root keeps the slow parts of a movement from drowning in the quick ones.
    strength = np.sqrt(lengths(flow.reshape(len(flow), -1)))[:, None] + np.float32(1e-9)
    return np.asarray(_pooled(flow, FLOW_REGIONS, shift) / strength)


def _pooled(fields: Array, regions: tuple[int, int, int], shift: float) -> Array:
    levels, flat = _pools(regions, shift)
    pooled = (fields.reshape(-1, len(flat)) @ flat).reshape(-1, BOX[0], flat.shape[1])
    return np.asarray(levels @ pooled).reshape(len(fields), -1)


@lru_cache(maxsize=64)
def _pools(regions: tuple[int, int, int], shift: float) -> tuple[Array, Array]:
    levels, depths, widths = (
        bell((middles(count)[:, None] + offset - middles(voxels)) * count / 0.45)
        for count, voxels, offset in zip(regions, BOX, (shift, 0, 0), strict=True)
    )
    return levels, np.kron(depths, widths).T
