"""Random poses for each posture label."""

from collections.abc import Callable
from functools import partial
from math import asin, cos, degrees, radians, sin
from typing import TypeVar

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator.shapes import Random
from training.simulator.skeleton import ANKLE_HEIGHT, SHIN, THIGH, Pose

T = TypeVar('T')

# Lowest and highest (raise, direction, twist, elbow) of each way to hold an arm.
ARMS = {
    'hanging': ((2, 30, -10, 0), (16, 130, 40, 30)),
    'busy': ((0, -10, 0, 50), (40, 90, 70, 125)),
    'folded': ((10, 0, 65, 90), (35, 40, 90, 120)),
    'on_hip': ((30, 95, 75, 70), (45, 125, 100, 105)),
    'behind': ((15, 140, 70, 20), (30, 180, 110, 80)),
    'reaching': ((35, -20, -20, 0), (92, 100, 60, 35)),
    'at_face': ((20, -15, 0, 120), (60, 60, 50, 145)),
    'lap': ((10, -10, 10, 25), (35, 40, 55, 75)),
    'propping': ((15, 110, 0, 0), (45, 175, 30, 20)),
    'on_table': ((30, -10, 10, 40), (65, 40, 60, 85)),
    'holding': ((10, 0, 0, 30), (50, 40, 30, 80)),
    'overhead': ((135, -10, -30, 0), (178, 100, 30, 45)),
    'waving': ((105, 10, -25, 45), (140, 90, 0, 85)),
}
UPRIGHT_ARMS = {
    'hanging': 9, 'busy': 3, 'folded': 1, 'on_hip': 1, 'behind': 1, 'reaching': 3, 'at_face': 1.5,
}  # fmt: skip
SEATED_ARMS = {
    'lap': 8, 'hanging': 3, 'busy': 3, 'folded': 1, 'at_face': 1.5, 'reaching': 1, 'waving': 0.3,
}  # fmt: skip


def pick(rng: Random, weights: dict[T, float]) -> T:
    totals = np.cumsum(list(weights.values()))
    return list(weights)[np.searchsorted(totals, rng.uniform(0, totals[-1]))]


def _arm(rng: Random, style: str) -> Array:
    arm = rng.uniform(*np.array(ARMS[style]))
    if style == 'waving':
        arm[2] -= arm[1]  # the forearm points up whichever way the elbow points
    return np.asarray(arm)


def _pair(rng: Random, draw: Callable[[], Array], alike: float, spread: float = 4) -> Array:
    first = draw()
    return np.array(
        [first, first + rng.normal(0, spread, len(first)) if rng.random() < alike else draw()]
    )


def _arms(rng: Random, styles: dict[str, float]) -> Array:
    return _pair(rng, lambda: _arm(rng, pick(rng, styles)), 0.5)


def _leg(lean: float, thigh: float, shin: float, spread: float, toes: float = 0) -> Array:
    """A leg from its slopes in the world: the thigh forward of plumb, the shin behind it."""
    return np.array([thigh + lean, spread, spread / 2 + 3, thigh + shin, toes - shin])


def _pose(rng: Random, lean: float, curl: float, arms: Array, legs: Array) -> Pose:
    return Pose(
        pelvis=(lean, rng.normal(0, 1.5), 0),
        spine=(curl, rng.normal(0, 5), rng.normal(0, 11)),
        head=(rng.normal(6, 14), rng.normal(0, 25)),
        arms=arms,
        legs=legs[rng.permutation(2)],
    )


def walking(phase: float, swing: tuple[float, float] = (22, 22)) -> Pose:
    """The left heel strikes at phase 0, the right at 0.5. `swing` is each step's hip angle."""
    pose = Pose(pelvis=(3, 0, 0))
    for side in (0, 1):
        own = (phase + side / 2) % 1
        wave = cos(2 * np.pi * own)
        thigh = wave * (swing[side] if wave > 0 else swing[1 - side])
        knee = 4 + 55 * max(0, sin(np.pi * (own - 0.5) / 0.5)) ** 2
        pose.legs[side] = (thigh + 3 + knee / 3, 2, 6, knee, thigh / 3 - knee / 4)
        pose.arms[side] = (6 + abs(thigh) * 0.7, 90 + 70 * wave, 10, 22 - 10 * wave)
    return pose


def standing(rng: Random) -> Pose:
    lean = rng.normal(1, 3)
    arms = _arms(rng, UPRIGHT_ARMS)
    if rng.random() < 0.4:
        stride = rng.uniform(10, 28)
        walk = walking(rng.random(), (stride, stride))
        arms, legs = walk.arms if rng.random() < 0.7 else arms, walk.legs
    else:
        legs = _pair(
            rng,
            lambda: _leg(lean, rng.normal(2, 6), rng.uniform(0, 12), rng.gamma(2, 2) - 1),
            0.5,
            1,
        )
    return _pose(rng, lean, rng.uniform(-6, 16), arms, legs)


def hand_raised(rng: Random) -> Pose:
    pose = standing(rng)
    pose.spine = (rng.uniform(-10, 6), pose.spine[1], pose.spine[2])
    pose.arms = _arms(rng, UPRIGHT_ARMS)
    for side in ([0], [1], [0, 1])[rng.integers(3)]:
        pose.arms[side] = _arm(rng, pick(rng, {'overhead': 1, 'waving': 1}))
    return pose


def bending(rng: Random) -> Pose:
    bend = rng.uniform(42, 120)
    lean = bend * rng.uniform(0.5, 0.85)
    give = rng.uniform(0, 1) ** 1.5 * 42
    step = rng.uniform(0, 25) if rng.random() < 0.4 else 0
    legs = np.array([
        _leg(lean, 6 + give + ahead, give * rng.uniform(0, 0.5) - ahead / 2, rng.uniform(0, 10))
        for ahead in (0.6 * step, -step)
    ])  # fmt: skip
    arms = _arms(rng, {'hanging': 2, 'lap': 2, 'busy': 1, 'behind': 0.5})
    for side in (0, 1):
        if rng.random() < 0.65:
            arms[side] = rng.uniform((bend - 35, -10, 0, 0), (bend + 15, 25, 40, 45))
    pose = _pose(rng, lean, bend - lean, arms, legs)
    pose.head = (rng.uniform(-45, 20), pose.head[1])
    return pose


SQUATS, KNEELS, CRAWLS = (
    {'deep': 3.5, 'half': 3},
    {'kneel': 1.5, 'one_knee': 1.5},
    {'all_fours': 0.7},
)


def crouching(rng: Random, styles: dict[str, float] = SQUATS | KNEELS | CRAWLS) -> Pose:
    style = pick(rng, styles)
    lean, curl, spread = rng.uniform(5, 38), rng.uniform(0, 35), rng.uniform(2, 26)
    arms = _arms(rng, {'lap': 3, 'reaching': 4, 'busy': 2, 'hanging': 1, 'at_face': 1})
    if style == 'deep':
        legs = [_leg(lean, rng.uniform(85, 110), rng.uniform(35, 58), spread, 15)] * 2
    elif style == 'half':
        arms_out = rng.random() < 0.8
        (lean, thigh, shin), curl = _balanced(rng, arms_out), rng.uniform(-8, 12)
        legs = [_leg(lean, thigh, shin, spread)] * 2
        if arms_out:
            arms = _pair(rng, lambda: rng.uniform((75, -10, 0, 0), (120, 90, 30, 25)), 1)
    elif style == 'kneel':
        lean = rng.uniform(-3, 25)
        legs = [_leg(lean, rng.uniform(0, 68), 90, spread / 2, 150)] * 2
    elif style == 'one_knee':
        down = _leg(lean, rng.uniform(0, 60), 95, 4, 110)
        legs = [down, _leg(lean, rng.uniform(88, 110), rng.uniform(0, 35), spread / 2)]
    else:
        lean, curl = rng.uniform(62, 78), rng.uniform(0, 15)
        legs = [_leg(lean, rng.uniform(0, 35), 90, 6, 150)] * 2
        arms = _pair(rng, lambda: rng.uniform((75, 0, 0, 0), (100, 15, 20, 20)), 1)
    return _pose(rng, lean, curl, arms, legs + rng.normal(0, 2, (2, 5)))


def _balanced(rng: Random, arms_out: bool) -> Array:
    """The lean, thigh and shin of a half squat whose weight is over the feet. Any other would
    need a seat."""
    while True:
        angles = rng.uniform((10, 52, 22), (42, 90, 42))
        lean, thigh, shin = np.sin(np.radians(angles))
        knee = SHIN * shin
        weight = 0.95 * knee - 0.78 * THIGH * thigh + 0.12 * lean + 0.035 * arms_out
        if weight > -0.005:
            return angles


def sitting(rng: Random, seat: float) -> Pose:
    """On a seat whose height is given as a share of stature; 0 is the floor."""
    lean, curl = rng.uniform(-24, 4), rng.uniform(0, 24)
    perched = rng.random() < 0.35  # on the edge, or with the elbows towards the knees
    if perched:
        lean, curl = rng.uniform(0, 24), rng.uniform(5, 42)
    if seat == 0:
        return _sitting_on_floor(rng, lean, curl)

    def leg() -> Array:
        shin = rng.normal(3, 17) if rng.random() < 0.85 else rng.uniform(-60, -20)
        if perched and rng.random() < 0.6:  # the feet tucked under the seat
            shin = rng.uniform(5, 50)
        drop = seat + 0.05 - ANKLE_HEIGHT - SHIN * cos(radians(shin))
        thigh = 90 - degrees(asin(np.clip(drop / THIGH, -0.5, 0.55)))
        return _leg(lean, thigh, shin, rng.uniform(-2, 20))

    legs = _pair(rng, leg, 0.7, 2)
    if rng.random() < 0.12:  # crossed
        legs[0] = _leg(lean, legs[1, 0] - lean + 20, -20, -16)
    return _pose(rng, lean, curl, _arms(rng, SEATED_ARMS), legs)


def at_table(rng: Random, seat: float) -> Pose:
    pose = sitting(rng, seat)
    pose.arms = _arms(rng, {'on_table': 5, 'at_face': 1.5, 'lap': 1})
    return pose


def holding(rng: Random, pose: Pose) -> Pose:
    """The same pose with both hands out in front."""
    pose.arms = _arms(rng, {'holding': 1})
    return pose


def _sitting_on_floor(rng: Random, lean: float, curl: float) -> Pose:
    def leg() -> Array:
        style = pick(rng, {'straight': 1, 'knee_up': 1, 'crossed': 0.7})
        if style == 'crossed':
            return np.array([105 + lean, rng.uniform(35, 50), 75, rng.uniform(120, 145), 20])
        rise = rng.uniform(15, 55) if style == 'knee_up' else rng.uniform(-3, 4)
        return np.array([90 + rise + lean, rng.uniform(0, 22), 5, max(0, 2.05 * rise), 20])

    return _pose(rng, lean, curl, _arms(rng, SEATED_ARMS | {'propping': 7}), _pair(rng, leg, 0.7))


def lying(rng: Random, sprawl: float = 1.0) -> Pose:
    """With the head towards -x. A small `sprawl` keeps the limbs on a narrow bed or sofa."""
    style = pick(rng, {'back': 3, 'side': 3, 'curled': 1.3, 'front': 2})
    spin = {'back': 0, 'front': 180}.get(style, rng.choice([-90, 90]) + rng.normal(0, 18))

    def leg() -> Array:
        flexion = {
            'back': rng.uniform(20, 70) if rng.random() < 0.4 else rng.uniform(0, 8),
            'front': rng.uniform(0, 20),
            'side': rng.uniform(0, 60),
            'curled': rng.uniform(60, 115),
        }[style]
        knee = flexion * (2 if style == 'back' else rng.uniform(0.7, 1.3)) + rng.uniform(0, 15)
        if style == 'front' and rng.random() < 0.25:
            knee = rng.uniform(30, 100)
        spread = rng.uniform(0, 22 * sprawl) if style in ('back', 'front') else rng.uniform(-8, 3)
        return np.array([flexion, spread, rng.uniform(0, 30), knee, rng.uniform(10, 60)])

    styles = {'hanging': 3, 'busy': 3, 'folded': 1.5, 'at_face': 2, 'lap': 1.5}
    styles |= {'reaching': 3 * sprawl, 'overhead': sprawl, 'waving': 1.5 * sprawl}
    curl = rng.uniform(15, 45) if style == 'curled' else rng.uniform(0, 15)
    propped = rng.uniform(8, 35) if rng.random() < 0.25 else 0  # on a pillow or the elbows
    side = sin(radians(spin))
    return Pose(
        pelvis=(-90 + rng.normal(0, 2), 0, spin + rng.normal(0, 8)),
        spine=(curl * abs(side) + propped * cos(radians(spin)), propped * side, rng.normal(0, 14)),
        head=(rng.uniform(-10, 30) * (-1 if style == 'front' else 1), rng.normal(0, 35)),
        arms=_arms(rng, styles),
        legs=_pair(rng, leg, 0.55, 6),
        slack=rng.uniform(0.1, 0.3) if rng.random() < 0.4 else rng.uniform(0.5, 0.95),
    )


ON_THE_FLOOR: dict[str, Callable[[Random], Pose]] = {
    'standing': standing,
    'sitting': lambda rng: sitting(rng, 0),
    'lying': lying,
    'bending': bending,
    'crouching': crouching,
    'hand_raised': hand_raised,
}
# Also the kinds of crouching, which an alarm must tell apart.
BY_NAME = ON_THE_FLOOR | {
    'squatting': partial(crouching, styles=SQUATS),
    'kneeling': partial(crouching, styles=KNEELS),
    'crawling': partial(crouching, styles=CRAWLS),
}
