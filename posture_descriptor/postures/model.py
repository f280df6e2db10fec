"""A posture model: features, then dense layers, then a softmax."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from posture_descriptor.archives import open_archive, save_archive
from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.postures.features import Features, unit

SHIPPED = Path(__file__).parents[1] / 'models' / 'postures.npz'
KIND, VERSION = 'posture model', 1
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    'identity': lambda x: x,
    'relu': lambda x: np.maximum(x, 0),
    'unit': unit,
    'exp': np.exp,  # on inputs of unit length, this makes a layer an SVM's RBF kernel
}


class Layer(NamedTuple):
    weights: Array  # inputs x outputs
    bias: Array
    activation: str = 'identity'


def through(layers: Iterable[Layer], values: Array) -> Array:
    for weights, bias, activation in layers:
        values = ACTIVATIONS[activation](values @ weights + bias)
    return values


@dataclass(frozen=True, eq=False)
class Model:
    grid: Grid
    labels: tuple[str, ...]
    features: Features
    layers: tuple[Layer, ...]

    @classmethod
    def load(cls, path: str | Path = '') -> 'Model':
        """The shipped model if no path is given."""
        with open_archive(Path(path or SHIPPED).expanduser(), KIND, VERSION) as arrays:
            layers = tuple(
                Layer(
                    arrays[f'weights{index}'].astype(np.float32),
                    arrays[f'bias{index}'].astype(np.float32),
                    name,
                )
                for index, name in enumerate(arrays['activations'].tolist())
            )
            grid, labels = Grid(*arrays['grid'].tolist()), tuple(map(str, arrays['labels']))
            model = cls(grid, labels, Features(*arrays['features'].tolist()), layers)
            with np.errstate(all='ignore'):
                trial = model.probabilities(np.ones(grid.shape) / grid.size)
            if trial.shape != (len(labels),) or not np.isfinite(trial).all():
                raise ValueError('its layers do not give one number for each label')
        return model

    def save(self, path: str | Path) -> None:
        arrays = {
            'grid': np.array(self.grid.shape),
            'labels': np.array(self.labels),
            'features': np.array(astuple(self.features), float),
            'activations': np.array([layer.activation for layer in self.layers]),
        }
        for index, layer in enumerate(self.layers):
            arrays |= {f'weights{index}': layer.weights, f'bias{index}': layer.bias}
        save_archive(Path(path).expanduser(), KIND, VERSION, arrays)

    def check_grid(self, grid: Grid) -> None:
        if grid != self.grid:
            raise InputError(
                f'the model is made for grid {self.grid} but the descriptors have grid {grid} '
                '(sections x circles x sectors): give both nodes the same model'
            )

    def probabilities(self, occupancy: Array) -> Array:
        """From (..., sections, circles, sectors) to (..., labels)."""
        values = through(self.layers, self.features(occupancy))
        odds = np.exp(values - values.max(-1, keepdims=True))
        return np.asarray(odds / odds.sum(-1, keepdims=True))
