"""The track of a mask that may be a person, and its existence score."""

from dataclasses import dataclass
from math import exp

from posture_descriptor.arrays import Array

PART_OF_THE_ROOM = 0.55  # share of its first score that counts, for what was long there
CONFIRMED_FROM, DOUBTED_FROM, FORGOTTEN = 0.8, 0.76, 0.25
PLAIN, PLAIN_DOWN_TO = 0.87, 0.42  # who was once plainly a person is given up only at the second
RISES_IN, FADES_IN = 0.25, 1.0  # seconds
PROVEN_AFTER = 0.3  # seconds of moving, with a plain score
FIRST_PASSES = 4  # that count alike


@dataclass(eq=False)
class MaskTrack:
    key: int
    slot: int  # its value in label images
    existence: float
    is_new: bool  # to the view
    centre: Array  # in the optical frame
    confirmed: bool = False
    _proof: float = 0.0
    _was_plain: bool = False
    _passes: int = 0

    @property
    def proven(self) -> bool:
        """Plainly a person, and seen to move: no piece of furniture is both."""
        return self._proof >= PROVEN_AFTER

    @property
    def forgotten(self) -> bool:
        return self.existence < FORGOTTEN

    def update(self, score: float, elapsed: float, *, moved: bool, lying_low: bool) -> None:
        """Take in the network's score of one pass."""
        if moved and score > PLAIN:
            self._proof += min(elapsed, 0.2)
        # The network seldom misses someone upright, but a body can merge with a bed or the floor.
        if self.proven and lying_low:
            score = max(score, CONFIRMED_FROM)
        rising = score > self.existence
        pace = RISES_IN if (rising and moved) or not (rising or self.confirmed) else FADES_IN
        share = 1 - exp(-elapsed / pace)
        self._passes += 1
        if self._passes <= FIRST_PASSES and self.is_new and not self._was_plain:
            share = max(share * moved, 1 / self._passes)
        self.existence += (score - self.existence) * share
        self._was_plain |= self.existence > PLAIN and self._passes > 1  # one pass may be a fluke
        needed = CONFIRMED_FROM
        if self.confirmed and (self._was_plain or self.proven):
            needed = PLAIN_DOWN_TO
        elif self.confirmed and self._passes > FIRST_PASSES:
            needed = DOUBTED_FROM
        self.confirmed = self.existence >= needed
