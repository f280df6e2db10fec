"""Completes a person's legs. In a room, a mask lags behind a swinging foot and keeps some floor."""

from itertools import pairwise

import numpy as np

from posture_descriptor.arrays import Array

LEVELS = np.linspace(0.5, 0.02, 9)  # metres, from the knees down to just above the floor
UPRIGHT = 0.9  # metres; whoever is lower has no legs hanging down to follow
NEAR, FURTHEST = 0.12, 1.0  # metres: from the leg one level up, and from the person's centre


def with_feet(person: Array, everything: Array) -> Array:
    """Follows the legs down through all that the camera sees. All are 3 x N in the floor frame."""
    if person[2].max() < UPRIGHT:
        return person
    low = everything[:, (LEVELS[-1] < everything[2]) & (everything[2] <= LEVELS[0])]
    low = low[:, np.hypot(*(low[:2] - person[:2].mean(1, keepdims=True))) < FURTHEST]
    parts, leg = [person[:, person[2] > LEVELS[0]]], person[:, :0]
    for top, bottom in pairwise(LEVELS):
        level, own = (p[:, (bottom < p[2]) & (p[2] <= top)] for p in (low, person))
        # The mask is trusted down to the last level, where it may hold floor.
        known = np.hstack([leg, own]) if bottom > LEVELS[-1] else leg
        gaps = np.hypot(*(level[:2, :, None] - known[:2, None, :: 1 + known.shape[1] // 200]))
        leg = level[:, (gaps < NEAR).any(1)]
        parts.append(leg)
    return np.hstack(parts)
