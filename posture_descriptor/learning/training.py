"""Trains a posture model: one SVM for each label against all others, as in the paper."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn import config_context

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Grid
from posture_descriptor.errors import InputError
from posture_descriptor.learning.augmentation import Augmented, augmented
from posture_descriptor.learning.examples import SHIPPED_EXAMPLES, Examples
from posture_descriptor.learning.folds import folds_of
from posture_descriptor.learning.novelty import counterexamples, familiarity
from posture_descriptor.learning.scoring import Scores
from posture_descriptor.learning.svm import Setting, machines, principal_axes, sharpness, whitening
from posture_descriptor.postures.features import Features
from posture_descriptor.postures.labels import respelled
from posture_descriptor.postures.model import Layer, Model, through

MOST_LABELS, MOST_CELLS = 100, 20_000
# The kernel matrix grows with the square of a bag's rows: the examples, and some augmented ones.
MOST_EXAMPLES, MOST_ROWS, MOST_AUGMENTED = 4000, 5500, 2500
AUGMENTED_EACH = 8  # in one bag, at most
ANY_SHIPPED = '(shipped postures)'
MOST_OWN = 1000  # examples, which leaves room for the simulated ones and for augmentation


@dataclass(frozen=True)
class Method:
    features: Features
    settings: tuple[Setting, ...]  # to choose from; the first wins a tie
    axes: int = 0  # principal axes to keep and whiten; 0 leaves the features as they are
    bags: int = 0  # of augmented rows
    doubts: bool = False  # what is unlike every example gets no label


BEST = Method(
    Features(blur=0.35, power=0.3, outward=1.4, edges=True),
    (Setting(1, 0.5), Setting(2, 1), Setting(6, 0.25)),
    axes=120,
    bags=4,
    doubts=True,
)
PLAIN = Method(Features(blur=0, power=1, unit_length=False), tuple(map(Setting, (3e3, 3e2, 3e4))))


class Trained(NamedTuple):
    model: Model
    setting: Setting
    scores: Scores | None  # cross-validated; None if there were too few examples for it


def train_postures(examples: Examples, method: Method = BEST, *, unvaried: str = '') -> Trained:
    """The same examples always give the same model. The label `unvaried` needs no augmentation."""
    with config_context(assume_finite=True):
        problem = _Problem(examples, method, unvaried)
        setting, scores, factor = problem.choose()
        *layers, last = problem.fit(problem.bags, setting)
    layers = [*layers, Layer(last.weights * factor, last.bias * factor)]
    if problem.axes is not None:
        layers[0] = layers[0]._replace(weights=problem.axes @ layers[0].weights)
    # With a label for everything else, nothing is unfamiliar.
    gate = familiarity(examples, method.features) if method.doubts and not unvaried else None
    model = Model(examples.grid, problem.names, method.features, tuple(layers), familiarity=gate)
    return Trained(model, setting, scores)


def extend_shipped(examples: Examples) -> Trained:
    """An SVM learns the new postures against simulated descriptors of all the shipped ones. Where
    it answers "one of those", the shipped model says which, so those labels lose no accuracy."""
    base, simulated = Model.load(), Examples.load(SHIPPED_EXAMPLES)
    if ANY_SHIPPED in examples.labels.tolist():
        raise InputError(f'{ANY_SHIPPED!r} has a meaning of its own, so it cannot name a posture')
    own = replace(examples, labels=np.array(respelled(examples.labels.tolist(), base.labels)))
    others = replace(simulated, labels=np.full(len(simulated), ANY_SHIPPED))
    own = own.thinned(MOST_OWN)
    everything = Examples.joined([own, others, counterexamples(own, others, BEST.features)])
    trained = train_postures(everything, unvaried=ANY_SHIPPED)

    model = trained.model
    taught = [label for label in model.labels if label != ANY_SHIPPED]
    columns = [model.labels.index(label) for label in (*taught, ANY_SHIPPED)]
    *layers, last = model.layers
    layers.append(Layer(last.weights[:, columns], last.bias[columns]))
    labels = tuple(dict.fromkeys([*taught, *base.labels]))
    return trained._replace(model=replace(model, labels=labels, layers=tuple(layers), base=base))


def cross_validate(examples: Examples, method: Method = BEST) -> Scores | None:
    """The scores of the method's best setting."""
    with config_context(assume_finite=True):
        return _Problem(examples, method).choose()[1]


def check_size(grid: Grid, labels: int = 0) -> None:
    if grid.size > MOST_CELLS:
        raise InputError(f'grid {grid} has more than {MOST_CELLS} cells, too many to train on')
    if labels > MOST_LABELS:
        raise InputError(f'there are {labels} labels, and a model holds {MOST_LABELS} at most')


class _Problem:
    """Rows of features: the examples, and then augmented ones, bag after bag."""

    def __init__(self, examples: Examples, method: Method, unvaried: str = '') -> None:
        self.names = tuple(np.unique(examples.labels).tolist())
        check_size(examples.grid, len(self.names))
        if len(self.names) < 2:
            raise InputError(
                f'a model needs two postures or more, and the examples have {list(self.names)}: '
                'add another, or train --with-shipped'
            )
        examples = examples.thinned(MOST_EXAMPLES)
        self._method, self._count = method, len(examples)
        self.axes: Array | None = None
        each = int(np.count_nonzero(examples.labels != unvaried)) * AUGMENTED_EACH
        size = min(each, MOST_AUGMENTED, MOST_ROWS - self._count) if method.bags else 0
        fresh = augmented(examples, method.features, unvaried)
        originals = map(Augmented, examples.occupancy, examples.labels, range(self._count))
        parts = [self._rows([*originals, *islice(fresh, size)])]
        parts += [self._rows([*islice(fresh, size)]) for _ in range(1, method.bags)]
        self._values, self._labels, origins = map(np.concatenate, zip(*parts, strict=True))
        self._folds = folds_of(examples.labels, examples.groups)[origins]
        self.bags = [
            np.r_[: self._count, self._count + bag * size + np.arange(size)]
            for bag in range(len(parts))
        ]

    def _rows(self, items: list[Augmented]) -> tuple[Array, Array, Array]:
        """Features, label numbers and origins. The first call settles the principal axes."""
        cells, labels, origins = zip(*items, strict=True)
        values = np.array([self._method.features(one) for one in cells])
        if self._method.axes:
            if self.axes is None:
                self.axes = principal_axes(values, self._method.axes)
            values = values @ self.axes
        return values, np.searchsorted(self.names, labels), np.array(origins)

    def fit(self, bags: list[Array], setting: Setting) -> list[Layer]:
        rows = np.unique(np.concatenate(bags))
        layers = [whitening(self._values[rows], self._labels[rows])] if self._method.axes else []
        values = through(layers, self._values)
        return layers + machines(values, self._labels, bags, len(self.names), setting)

    def choose(self) -> tuple[Setting, Scores | None, float]:
        """The setting with the best cross-validated F1, its scores and its calibration."""
        labels, folds = self._labels[: self._count], self._folds[: self._count]
        # An example is tested only if its label can be learned from another fold.
        tested = np.isin(labels, [n for n in set(labels) if np.ptp(folds[labels == n])])
        if len(set(labels[tested])) < 2:
            return self._method.settings[0], None, 2.0
        names, trials = np.array(self.names), []
        for setting in self._method.settings:
            decisions = self._held_out(setting)[tested]
            scores = Scores.of(names[labels[tested]], names[decisions.argmax(1)])
            trials.append((setting, scores, decisions))
        setting, scores, decisions = max(trials, key=lambda trial: trial[1].macro['f1'])
        return setting, scores, sharpness(decisions, labels[tested])

    def _held_out(self, setting: Setting) -> Array:
        """For speed, from the first bag alone."""
        decisions, rows = np.zeros((self._count, len(self.names))), self.bags[0]
        for fold in np.unique(self._folds):
            held = np.flatnonzero(self._folds[: self._count] == fold)
            layers = self.fit([rows[self._folds[rows] != fold]], setting)
            decisions[held] = through(layers, self._values[held])
        return decisions
