"""The probability that a track is a person, learned from simulated sequences."""

from dataclasses import dataclass
from functools import cache
from math import exp, log

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.people.detections import Cues
from posture_descriptor.people.perceptron import MODELS, Perceptron

SHIPPED = MODELS / 'person_score.npz'
# These define the features, so the model must be trained again if they change.
QUICK, SLOW = 0.4, 2.0  # seconds over which the network's score is averaged
LONG = 3.0  # seconds after which nothing changes, so that a night is like a short sequence
PLAIN = 0.8  # the network's score


@dataclass(eq=False)
class History:
    passes: int = 0
    quick: float = 0.0
    slow: float = 0.0
    peak: float = 0.0  # of `quick`
    proof: float = 0.0  # seconds of moving with a plain score: no furniture does both
    tallest: float = 0.0  # with a plain score
    was_room: float = 0.0  # share that was background when it was first seen
    doubted: float = LONG  # seconds since the last plain score
    plain_size: float = 0.0  # then
    plain_top: float = 0.0
    leapt: float = 0.0  # 1 if the mask has been lost since then

    @classmethod
    def proven(cls, cues: Cues) -> 'History':
        """Of someone who is known to have walked in and settled there."""
        return cls(20, cues.score, cues.score, 0.97, 1.0, 1.6, 0.0, LONG, cues.size, cues.top)

    def add(self, cues: Cues, elapsed: float, *, linked: bool) -> Array:
        """Take in one pass, and give the features. A `linked` mask overlaps the last."""
        self.passes += 1
        if self.passes == 1:
            self.was_room = cues.fixed
        elif not linked:
            self.leapt = 1.0
        self.quick += (cues.score - self.quick) * max(1 - exp(-elapsed / QUICK), 1 / self.passes)
        self.slow += (cues.score - self.slow) * max(1 - exp(-elapsed / SLOW), 1 / self.passes)
        # One pass may be a fluke.
        self.peak = max(self.peak, self.quick * (self.passes > 1))
        self.doubted = min(self.doubted + elapsed, LONG)
        if cues.score > PLAIN:
            self.proof = min(self.proof + min(elapsed, 0.2) * min(2 * cues.changed, cues.moved), 1)
            self.tallest = max(self.tallest, cues.top)
            self.doubted, self.plain_size, self.plain_top = 0.0, cues.size, cues.top
            self.leapt = 0.0
        scores = cues.score, cues.best, self.quick, self.slow, self.peak
        return np.array([
            *cues[2:], *(log((p + 0.01) / (1.01 - p)) for p in scores), 1 / min(self.passes, 8),
            self.proof**0.5, self.tallest, self.was_room, self.doubted, self.leapt,
            min(cues.size / self.plain_size, 2) if self.plain_size else 1.0,
            cues.top - self.plain_top if self.plain_size else 0.0,
        ])  # fmt: skip


def person_score(history: History, features: Array) -> float:
    return 1 / (1 + exp(-min(max(_model().logits(features).item(), -30), 30)))


@cache
def _model() -> Perceptron:
    return Perceptron.load(SHIPPED)
