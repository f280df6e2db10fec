"""Something that may be a person, and how far we believe that it is."""

from dataclasses import dataclass
from math import exp

NEW_IN_VIEW, PART_OF_THE_ROOM = 1.0, 0.55  # shares of a first score that are believed
BELIEVED_FROM, BELIEVED_DOWN_TO, FORGOTTEN = 0.72, 0.42, 0.25
RISES_IN, FADES_IN = 0.25, 1.0  # seconds
PROVEN_BY, PROVEN_AFTER = 0.85, 0.3  # the score, and the seconds that they move with it


@dataclass(eq=False)
class Hold:
    key: int
    slot: int  # its value in images of owners
    belief: float
    distance: float = 1.0  # from the camera
    believed: bool = False
    _proof: float = 0.0

    @property
    def proven(self) -> bool:
        """Plainly a person, and seen to move: no piece of furniture is both."""
        return self._proof >= PROVEN_AFTER

    @property
    def forgotten(self) -> bool:
        return self.belief < FORGOTTEN

    def weigh(self, score: float, elapsed: float, *, moved: bool, lying_low: bool) -> None:
        """Take in the network's score of one pass."""
        if moved and score > PROVEN_BY:
            self._proof += min(elapsed, 0.2)
        # The network seldom misses someone upright, but a body can merge with a bed or the floor.
        if self.proven and lying_low:
            score = max(score, BELIEVED_FROM)
        rising = score > self.belief
        pace = RISES_IN if (rising and moved) or not (rising or self.believed) else FADES_IN
        self.belief += (score - self.belief) * (1 - exp(-elapsed / pace))
        self.believed = self.belief >= (BELIEVED_DOWN_TO if self.believed else BELIEVED_FROM)
