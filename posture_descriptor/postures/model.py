"""A posture model: features, then dense layers, then a softmax."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array, softmax, unit
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.postures.features import Features
from posture_descriptor.storage.archives import open_archive, save_archive

SHIPPED = Path(__file__).parents[1] / 'models' / 'postures.npz'
KIND, VERSION = 'posture model', 2  # version 1 lacks `familiarity`
BASE = 'base_'  # starts the names of the base's arrays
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
    """The layers give one number for each label. A model that extends a `base` gives them only for
    its first labels, and one more for "none of these", which the base then shares out."""

    grid: Grid
    labels: tuple[str, ...]
    features: Features
    layers: tuple[Layer, ...]
    base: 'Model | None' = None
    familiarity: Layer | None = None  # its highest output is the log odds that any label fits

    @classmethod
    def load(cls, path: str | Path = '') -> 'Model':
        """The shipped model if no path is given."""
        with open_archive(Path(path or SHIPPED).expanduser(), KIND, VERSION) as arrays:
            model = cls._from_arrays(arrays)
            with np.errstate(all='ignore'):
                trial = model.probabilities(np.ones(model.grid.shape) / model.grid.size)
            if trial.shape != (len(set(model.labels)),) or not np.isfinite(trial).all():
                raise ValueError('its layers do not give one number for each label')
        return model

    @classmethod
    def _from_arrays(cls, arrays: Mapping[str, Array]) -> 'Model':
        layers = tuple(
            Layer(
                arrays[f'weights{index}'].astype(np.float32),
                arrays[f'bias{index}'].astype(np.float32),
                name,
            )
            for index, name in enumerate(arrays['activations'].tolist())
        )
        base = {key.removeprefix(BASE): arrays[key] for key in arrays if key.startswith(BASE)}
        familiarity = None
        if 'familiarity_weights' in arrays:
            weights, bias = arrays['familiarity_weights'], arrays['familiarity_bias']
            familiarity = Layer(weights.astype(np.float32), bias.astype(np.float32))
        return cls(
            Grid(*arrays['grid'].tolist()),
            tuple(map(str, arrays['labels'])),
            Features(*arrays['features'].tolist()),
            layers,
            cls._from_arrays(base) if base else None,
            familiarity,
        )

    def save(self, path: str | Path) -> None:
        save_archive(Path(path).expanduser(), KIND, VERSION, self._arrays())

    def _arrays(self) -> dict[str, Array]:
        arrays = {
            'grid': np.array(self.grid.shape),
            'labels': np.array(self.labels),
            'features': np.array(astuple(self.features), float),
            'activations': np.array([layer.activation for layer in self.layers]),
        }
        for index, layer in enumerate(self.layers):
            arrays |= {f'weights{index}': layer.weights, f'bias{index}': layer.bias}
        if self.familiarity:
            arrays['familiarity_weights'], arrays['familiarity_bias'], _ = self.familiarity
        if self.base:
            arrays |= {BASE + key: array for key, array in self.base._arrays().items()}
        return arrays

    def check_grid(self, grid: Grid) -> None:
        if grid != self.grid:
            raise InputError(
                f'the model is made for grid {self.grid} but the descriptors have grid {grid} '
                '(sections x circles x sectors): give both nodes the same model'
            )

    def probabilities(self, occupancy: Array) -> Array:
        """From (..., sections, circles, sectors) to (..., labels). They sum to less than 1 for a
        descriptor that is unlike the examples."""
        values = self.features(occupancy)
        own = softmax(through(self.layers, values))
        if self.familiarity:
            odds = through([self.familiarity], values).max(-1, keepdims=True)
            own = own / (1 + np.exp(-odds.clip(-20, 20)))
        if self.base is None:
            return own
        chances = np.zeros((*own.shape[:-1], len(self.labels)), own.dtype)
        chances[..., : own.shape[-1] - 1] = own[..., :-1]
        columns = [self.labels.index(label) for label in self.base.labels]
        chances[..., columns] += own[..., -1:] * self.base.probabilities(occupancy)
        return chances
