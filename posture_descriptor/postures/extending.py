"""Adds the user's postures to the shipped ones."""

from posture_descriptor.postures.examples import SHIPPED_EXAMPLES, Examples
from posture_descriptor.postures.training import Trained, train_postures


def extend_shipped(examples: Examples) -> Trained:
    return train_postures(Examples.joined([Examples.load(SHIPPED_EXAMPLES), examples]))
