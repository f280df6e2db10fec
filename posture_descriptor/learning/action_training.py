"""Makes an action model from labelled performances."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from posture_descriptor.arrays import Array, unit
from posture_descriptor.errors import InputError
from posture_descriptor.sequences.action_features import (
    RATE,
    TURNS,
    departures,
    movement_of,
    openness,
    phases_of,
    size_of,
    trimmed,
)
from posture_descriptor.sequences.actions import LONGEST_ACTION, ActionModel, check_action_grid
from posture_descriptor.sequences.rivals import Rivals
from posture_descriptor.sequences.sequence import DescriptorSequence
from posture_descriptor.sequences.warping import likeness

AXES = 64
MOST_TEMPLATES = 600  # bounds the work for each movement, live and in training
RIDGE = 0.02
FEWEST_SHAPES = 4
NOISE = 0.3  # the extent that a sensor gives someone who keeps still


def train_actions(performances: Sequence[DescriptorSequence], labels: Sequence[str]) -> ActionModel:
    """Each performance shows its action once, from start to end."""
    names = sorted(set(labels))
    if not names:
        raise InputError('an action model needs at least one recording')
    movements = [_checked(*pair) for pair in zip(performances, labels, strict=True)]
    whole = np.array([phases_of(movement_of(p, turn)) for turn in TURNS for p in performances])
    flat = whole.reshape(-1, whole.shape[2])
    axes = np.linalg.eigh(flat.T @ flat)[1][:, -AXES:]
    chosen = _evenly_chosen(labels)
    templates = unit(whole[chosen] @ axes)

    actions = likeness(unit(whole @ axes), templates)
    varied, misses = (
        likeness(np.array([unit(phases_of(movement) @ axes) for movement in kind]), templates)
        for kind in (_varied(movements), _near_misses(movements))
    )
    shown = np.array(labels)[:, None] == np.array(names)
    sizes = np.array([size_of(movement) for movement in movements])
    opens = np.array([openness(movement) for movement in movements])
    return ActionModel(
        performances[0].grid,
        tuple(names),
        axes,
        templates,
        naming=_ridge(np.vstack([actions, varied]), shown, misses[:0]),
        spotting=_ridge(actions, shown, misses),
        openness=np.array([np.quantile(opens[own], 0.75) for own in shown.T], np.float32),
        sizes=np.array([np.quantile(sizes[own], 0.25, axis=0) for own in shown.T], np.float32),
        least_extent=max(0.6 * float(np.quantile(sizes[:, 0], 0.02)), NOISE),
        longest=max(map(len, movements)) / RATE,
        rivals=Rivals.of(whole[chosen], shown[chosen]),
    )


def _ridge(alike: Array, shown: Array, misses: Array) -> Array:
    """Weights that score 1 for the action shown, else 0. `alike` runs through the examples again
    and again, and `misses` show no action."""
    targets = np.tile(shown, (len(alike) // len(shown), 1))
    # Each action weighs the same, however many recordings it has.
    weighted = alike.T * (len(targets) / shown.shape[1] / (targets @ targets.sum(0)))
    spread = weighted @ alike + misses.T.astype(float) @ misses + RIDGE * np.eye(alike.shape[1])
    return np.asarray(np.linalg.solve(spread, weighted @ targets), np.float32)


def _checked(performance: DescriptorSequence, label: str) -> Array:
    check_action_grid(performance.grid)
    movement = trimmed(movement_of(performance))
    if not FEWEST_SHAPES <= len(movement) <= LONGEST_ACTION * RATE:
        raise InputError(
            f'a recording of {label!r} moves for {(len(movement) - 1) / RATE:.1f} s, and an action '
            f'lasts {(FEWEST_SHAPES - 1) / RATE:.1f} to {LONGEST_ACTION} s: give one to a recording'
        )
    return movement


def _evenly_chosen(labels: Sequence[str]) -> Array:
    """Indices of at most MOST_TEMPLATES, spread over the actions and through each one's takes."""
    taken: Counter[str] = Counter()
    totals, ranks = Counter(labels), []
    for label in labels:
        ranks.append(taken[label] * 0.6180339887 % 1 * totals[label])
        taken[label] += 1
    return np.sort(np.argsort(ranks, kind='stable')[:MOST_TEMPLATES])


def _varied(movements: Sequence[Array]) -> Iterator[Array]:
    """A recording may start late or stop early, and a performer may do the main part twice."""
    yield from (movement[len(movement) // 5 :] for movement in movements)
    yield from (movement[: len(movement) - len(movement) // 5] for movement in movements)
    for movement in movements:
        away = departures(movement)
        main = np.flatnonzero(away >= 0.6 * away.max())
        yield np.concatenate([movement[: main[-1] + 1], movement[main[0] :]])


def _near_misses(movements: Sequence[Array]) -> Iterator[Array]:
    """What else a stream is cut into: parts of an action, and stretches that run into the next."""
    rng = np.random.default_rng(0)
    for movement in movements:
        other = movements[int(rng.integers(len(movements)))]
        head, tail, first, second = (
            max(round(len(whole) * rng.uniform(0.3, 0.7)), 2)
            for whole in (movement, movement, movement, other)
        )
        # The next action as this performer would start it, without a jump between two bodies.
        other = np.maximum(other - other[0] + movement[-1], 0)
        yield movement[:head]
        yield movement[-tail:]
        yield np.concatenate([movement[-first:], other[:second]])
        yield np.concatenate([movement, other])
