"""Joint angles, and the bones that they place. A body faces x, with y to its left."""

from dataclasses import dataclass, field, fields

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator.shapes import Vector, aim, turn

# Lengths, as shares of stature.
THIGH, SHIN, ANKLE_HEIGHT = 0.245, 0.24, 0.04
UPPER_ARM, FOREARM = 0.175, 0.15
SPINE_BONES, SPINE_BONE = 3, 0.103
DOWN = np.array([0.0, 0, -1])

Bones = dict[str, tuple[Array, Array]]  # name: rotation, origin


@dataclass
class Pose:
    """Angles in degrees; arms and legs have a row for the left and one for the right."""

    pelvis: Vector = (0, 0, 0)  # lean forward, lean sideways, spin about the body's own axis
    spine: Vector = (0, 0, 0)  # the same three, of the chest against the pelvis
    head: Vector = (0, 0)  # nod, turn
    # Raise from hanging, direction (0 forward, 90 outward), inward twist, elbow.
    arms: Array = field(default_factory=lambda: np.array([[7.0, 80, 10, 12]] * 2))
    # Hip flexion, spread, outward twist, knee, toes down.
    legs: Array = field(default_factory=lambda: np.array([[0.0, 3, 8, 2, 0]] * 2))
    slack: float = 0.0  # above 0 the limbs lie on what the trunk lies on, at 1 all the way

    def towards(self, other: 'Pose', share: float) -> 'Pose':
        return Pose(*(
            (1 - share) * np.asarray(getattr(self, item.name))
            + share * np.asarray(getattr(other, item.name))
            for item in fields(self)
        ))  # fmt: skip


def _lean(angles: Vector) -> Array:
    return np.asarray(turn('y', angles[0]) @ turn('x', angles[1]) @ turn('z', angles[2]))


def place_bones(pose: Pose, shoulders: float, hips: float) -> Bones:
    """Forward kinematics for unit stature with the pelvis at the origin."""
    pelvis = _lean(pose.pelvis)
    bones = {'pelvis': (pelvis, np.zeros(3))}
    rotation, origin, step = pelvis, np.zeros(3), _lean(np.divide(pose.spine, SPINE_BONES))
    for index in range(SPINE_BONES):
        rotation = rotation @ step
        bones[f'spine{index}'] = rotation, origin
        origin = origin + rotation[:, 2] * SPINE_BONE
    chest, neck = rotation, origin
    bones['head'] = chest @ turn('z', pose.head[1]) @ turn('y', pose.head[0]), neck
    ground = -0.03 - 0.04 * abs(pelvis[2, 1])

    def limb(name: str, rotation: Array, origin: Array, length: float) -> tuple[Array, Array]:
        if pose.slack > 0:
            rotation = _settled(rotation, (ground - origin[2]) / length, pose.slack)
        bones[name] = rotation, origin
        return rotation, origin + rotation @ DOWN * length

    for index, side in enumerate((1, -1)):
        lift, direction, twist, elbow = pose.arms[index]
        swing = turn('z', side * direction) @ turn('y', -lift)
        rotation = chest @ swing @ turn('z', -side * (direction + twist))
        origin = neck + chest @ (0, side * shoulders, -0.035 + 0.025 * lift / 180)
        rotation, origin = limb(f'arm{index}', rotation, origin, UPPER_ARM)
        limb(f'forearm{index}', rotation @ turn('y', -elbow), origin, FOREARM + 0.05)

        flexion, spread, twist, knee, toes = pose.legs[index]
        rotation = pelvis @ turn('y', -flexion) @ turn('x', side * spread) @ turn('z', side * twist)
        rotation, origin = limb(f'thigh{index}', rotation, pelvis[:, 1] * side * hips, THIGH)
        rotation, origin = limb(f'shin{index}', rotation @ turn('y', knee), origin, SHIN)
        bones[f'foot{index}'] = rotation @ turn('y', toes), origin
    return bones


def _settled(rotation: Array, lowest_slope: float, slack: float) -> Array:
    """Let a bone sink towards the ground, and never through it."""
    direction = rotation @ DOWN
    slope = direction[2]
    # Lifting is complete from a slack of 0.1, so that a body on its way down moves smoothly.
    slope += (lowest_slope - slope) * (slack if slope > lowest_slope else min(1.0, 10 * slack))
    slope = min(max(slope, -0.95), 0.95)
    level = direction[:2] / (np.hypot(*direction[:2]) + 1e-9) * (1 - slope**2) ** 0.5
    return np.asarray(aim(direction, (*level, slope)) @ rotation)
