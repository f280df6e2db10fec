"""The small classifiers that merge fragments and score candidates."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.storage.archives import open_archive, save_archive

KIND, VERSION = 'perceptron', 1
MODELS = Path(__file__).parents[1] / 'models'


class Perceptron(NamedTuple):
    hidden: Array
    hidden_bias: Array
    out: Array
    out_bias: Array

    @classmethod
    def load(cls, path: Path) -> 'Perceptron':
        with open_archive(path, KIND, VERSION) as arrays:
            return cls(*(arrays[name] for name in cls._fields))

    def save(self, path: Path) -> None:
        save_archive(path, KIND, VERSION, self._asdict())

    def logits(self, features: Array) -> Array:
        hidden = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return np.asarray(hidden @ self.out + self.out_bias)
