"""A clothed body of random build, as skin on the skeleton."""

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator.shapes import Part, Random, crumpled, cushion, lathe, moved, turn
from training.simulator.skeleton import SPINE_BONE, SPINE_BONES, Pose, place_bones

# Rings of (z, radius in x, radius in y, shift in x) for a slim adult of unit stature.
TRUNK = np.array([
    (-0.060, 0.000, 0.000, -0.008), (-0.048, 0.048, 0.075, -0.010), (-0.010, 0.068, 0.100, -0.010),
    (0.040, 0.064, 0.096, -0.003), (0.095, 0.058, 0.084, 0.004), (0.150, 0.061, 0.088, 0.005),
    (0.205, 0.067, 0.095, 0.005), (0.255, 0.059, 0.101, 0.000), (0.287, 0.043, 0.104, -0.005),
    (0.305, 0.033, 0.068, -0.007), (0.322, 0.026, 0.030, -0.005),
])  # fmt: skip
HEAD = np.array([
    (-0.010, 0.031, 0.032, -0.004), (0.032, 0.030, 0.031, 0.002), (0.042, 0.046, 0.035, 0.014),
    (0.072, 0.053, 0.042, 0.012), (0.105, 0.057, 0.045, 0.008),
])  # fmt: skip
SCALP = np.array([
    (0.100, 0.057, 0.045, 0.008), (0.130, 0.052, 0.042, 0.006), (0.154, 0.034, 0.028, 0.004),
    (0.165, 0.000, 0.000, 0.004),
])  # fmt: skip
LIMBS = {
    'arm': np.array([
        (0.028, 0, 0, 0), (0.016, 0.024, 0.022, 0), (-0.020, 0.032, 0.029, 0),
        (-0.100, 0.028, 0.025, 0), (-0.175, 0.023, 0.023, 0), (-0.195, 0, 0, 0),
    ]),
    'forearm': np.array([
        (0.020, 0, 0, 0), (0.000, 0.023, 0.023, 0), (-0.045, 0.025, 0.024, 0),
        (-0.145, 0.017, 0.015, 0),
    ]),
    'thigh': np.array([
        (0.050, 0, 0, 0), (0.030, 0.042, 0.038, -0.004), (-0.030, 0.056, 0.051, -0.002),
        (-0.130, 0.047, 0.044, 0.002), (-0.240, 0.034, 0.033, 0), (-0.265, 0.022, 0.022, 0),
        (-0.275, 0, 0, 0),
    ]),
    'shin': np.array([
        (0.028, 0, 0, 0), (0.005, 0.032, 0.031, 0), (-0.075, 0.036, 0.033, -0.005),
        (-0.170, 0.025, 0.024, -0.002), (-0.250, 0.021, 0.020, 0),
    ]),
}  # fmt: skip
BELLY = np.array([0, 0.2, 0.3, 0.7, 1, 0.9, 0.5, 0.2, 0, 0, 0])
BUST = np.array([0, 0, 0, 0, 0, 0.2, 1, 0.2, 0, 0, 0])


class Body:
    """One person: a child of a metre up to a large adult, in anything from shorts to a coat."""

    def __init__(self, rng: Random, stature: float | None = None) -> None:
        if stature is None:
            child = rng.random() < 0.1
            stature = rng.uniform(1.0, 1.5) if child else np.clip(rng.normal(1.72, 0.1), 1.48, 2.02)
        self.stature = float(stature)
        self._girth = 0.92 + min(rng.gamma(2, 0.075), 0.55)
        self._shoulders = rng.uniform(0.09, 0.11) * self._girth**0.6
        self._hips = rng.uniform(0.046, 0.055) * self._girth**0.7
        top, trousers = rng.uniform(0, 1, 2) ** 1.5 * (0.026, 0.018) + 0.002
        self._skin = self._head(rng) + self._limbs(rng, top, trousers) + self._extras(rng)
        self._trunk = crumpled(rng, self._shape_trunk(rng, top), 0.002 + top / 5, 0.1)
        # No real body has exactly these shapes, so each one is bent out of them a little.
        self._quirks = rng.normal(0, 9, (3, 6)), rng.uniform(0, 7, 6)
        self._quirk_sizes = rng.normal(0, rng.uniform(0.001, 0.007), (6, 3))
        self._skirt = rng.uniform(0.12, 0.42) if rng.random() < 0.15 else 0.0

    def without_quirks(self) -> 'Body':
        """For a figure whose limbs must be just where its bones are."""
        self._quirk_sizes = np.zeros_like(self._quirk_sizes)
        return self

    def wear_black(self, *names: str) -> 'Body':
        """On the limbs whose names start so, such as 'thigh' and 'shin' for trousers."""
        self._skin = [(n, part._replace(black=n.startswith(names))) for n, part in self._skin]
        return self

    def posed(self, pose: Pose) -> tuple[list[Part], Array]:
        """The surfaces, and the middle of the trunk, with the pelvis at the origin."""
        bones = place_bones(pose, self._shoulders, self._hips)
        parts = [moved([part], bones[name][1], bones[name][0])[0] for name, part in self._skin]

        rest = self._trunk.vertices
        bone_of = np.clip(rest[:, 2] // SPINE_BONE, -1, SPINE_BONES - 1).astype(int)
        chain = [bones['pelvis']] + [bones[f'spine{index}'] for index in range(SPINE_BONES)]
        rotations, origins = (np.array(column)[bone_of + 1] for column in zip(*chain, strict=True))
        local = rest - np.outer(np.maximum(bone_of, 0), (0, 0, SPINE_BONE))
        trunk = np.einsum('nij,nj->ni', rotations, local) + origins
        parts.append(self._trunk._replace(vertices=trunk))

        if self._skirt and pose.slack == 0:
            (left, _), (right, _) = bones['thigh0'], bones['thigh1']
            width, depth = 0.1 * self._girth, 0.066 * self._girth
            hem = (-min(self._skirt, 0.25 if pose.legs[:, 3].max() > 40 else 1), depth, width, 0)
            skirt = lathe([(0.02, depth, width, 0), np.multiply(hem, (1, 1.15, 1.2, 0))], 12)
            parts += moved([skirt], (0, 0, 0), (left + right) / 2)
        return [self._sized(part) for part in parts], bones['spine1'][1] * self.stature

    def _sized(self, part: Part) -> Part:
        waves, phases = self._quirks
        bend = np.sin(part.vertices @ waves + phases) @ self._quirk_sizes
        return Part((part.vertices + bend) * self.stature, *part[1:])

    def _shape_trunk(self, rng: Random, clothes: float) -> Part:
        rings = TRUNK.copy()
        rings[:, 1:3] *= self._girth ** np.array([1, 0.7]) * rng.uniform(0.94, 1.06, 2)
        bulge = BELLY * max(0, self._girth - 1) * rng.uniform(0.02, 0.08)
        bulge += BUST * rng.uniform(0, 0.012)
        rings[:, 1:] += np.outer(bulge, (1, 0.6, 0.7))
        rings[3:6, 2] += (rings[2, 2] - rings[3:6, 2]) * rng.uniform(
            0, 1
        )  # a shirt hides the waist
        rings[2:, 1:3] += clothes
        return lathe(rings, 14, 0.8)

    def _head(self, rng: Random) -> list[tuple[str, Part]]:
        size = rng.uniform(0.95, 1.08) * (1.72 / self.stature) ** 0.55
        hair = 1 + rng.uniform(0, 0.55) ** 2
        parts = [
            lathe(HEAD * (1, size, size, 1)),
            lathe(SCALP * (1, size * hair, size * hair, 1)),
            cushion((0.062 * size, 0, 0.082), (0.025, 0.02, 0.035)),
        ]
        if rng.random() < 0.3:  # long hair or a hood
            length = rng.uniform(0.12, 0.24)
            parts.append(cushion((-0.022, 0, 0.15 - length / 2), (0.1, 0.115, length), 0.8))
        return [('head', part) for part in moved(parts, (0, 0, -rng.uniform(0, 0.02)))]

    def _limbs(self, rng: Random, top: float, trousers: float) -> list[tuple[str, Part]]:
        skin = []
        cloth = {'arm': top * 0.7, 'forearm': top * 0.6, 'thigh': trousers * 0.6, 'shin': trousers}
        hand = cushion((0, 0, -0.185), (rng.uniform(0.035, 0.055), 0.03, rng.uniform(0.08, 0.12)))
        shoe = cushion((0.035, 0, -0.018), (0.155, 0.058, 0.048), 0.7)
        for name, profile in LIMBS.items():
            rings = profile.copy()
            rings[:, 1:3] *= self._girth ** (0.9 if name in ('arm', 'thigh') else 0.6)
            rings[:, 1:3] += cloth[name] * (rings[:, 1:3] > 0)
            part = lathe(rings, 8)
            skin += [
                (f'{name}{i}', crumpled(rng, part, 0.001 + cloth[name] / 4, 0.1)) for i in '01'
            ]
        return skin + [(f'forearm{i}', hand) for i in '01'] + [(f'foot{i}', shoe) for i in '01']

    def _extras(self, rng: Random) -> list[tuple[str, Part]]:
        extras = []
        if rng.random() < 0.06:  # a backpack
            extras.append(('spine1', cushion((-0.1, 0, 0.06), (0.11, 0.18, 0.24), 0.6)))
        if rng.random() < 0.1:  # something in the hand
            extras.append(('forearm1', cushion((0, 0, -0.23), rng.uniform(0.03, 0.15, 3), 0.4)))
        if rng.random() < 0.15:  # a collar or a hood let down
            hood = moved([cushion((0, 0, 0), (0.12, 0.13, 0.06))], (-0.02, 0, 0.1), turn('y', 15))
            extras.append(('spine2', hood[0]))
        return extras
