"""Adds the user's postures to the shipped ones.

An SVM learns the new postures against simulated descriptors of all the shipped ones. Where it
answers "one of those", the shipped model says which, so that those labels lose no accuracy.
"""

from dataclasses import replace

import numpy as np

from posture_descriptor.errors import InputError
from posture_descriptor.learning.examples import SHIPPED_EXAMPLES, Examples
from posture_descriptor.learning.training import Trained, train_postures
from posture_descriptor.postures.labels import respelled
from posture_descriptor.postures.model import Layer, Model

ANY_SHIPPED = '(shipped postures)'
MOST_OWN = 1000  # examples, which leaves room for the simulated ones and for augmentation


def extend_shipped(examples: Examples) -> Trained:
    base, simulated = Model.load(), Examples.load(SHIPPED_EXAMPLES)
    if ANY_SHIPPED in examples.labels.tolist():
        raise InputError(f'{ANY_SHIPPED!r} has a meaning of its own, so it cannot name a posture')
    own = replace(examples, labels=np.array(respelled(examples.labels.tolist(), base.labels)))
    others = replace(simulated, labels=np.full(len(simulated), ANY_SHIPPED))
    trained = train_postures(Examples.joined([own.thinned(MOST_OWN), others]), unvaried=ANY_SHIPPED)

    model = trained.model
    taught = [label for label in model.labels if label != ANY_SHIPPED]
    columns = [model.labels.index(label) for label in (*taught, ANY_SHIPPED)]
    *layers, last = model.layers
    layers.append(Layer(last.weights[:, columns], last.bias[columns]))
    labels = tuple(dict.fromkeys([*taught, *base.labels]))
    return trained._replace(model=replace(model, labels=labels, layers=tuple(layers), base=base))
