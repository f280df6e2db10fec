"""Whether one tracked person is up or down, and how they came to be."""

from math import exp

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import HEIGHT_PER_STATURE, TYPICAL_STATURE
from posture_descriptor.events.descent import Descent, Height
from posture_descriptor.events.places import Place, Sight
from posture_descriptor.events.stance import STANCES
from posture_descriptor.results import Posture

SMOOTHED_OVER = 0.2  # seconds
DOWN_FROM, UP_FROM = 0.65, 0.35  # probability of being down
SETTLED_AFTER, LANDS_WITHIN, SQUATS_FOR = 0.35, 2.5, 8.0  # seconds
UPRIGHT, LOW, FLAT = 0.85, 0.62, 0.3  # shares of stature, to the top
VANISHED, ROLLED = 0.2, 0.06  # shares of stature that they have gone down at least
ON_A_BED = 0.2  # metres of support
SEATED, PROPPED, LYING = map(STANCES.index, ('on_furniture', 'propped', 'flat'))


class Body:
    """It changes only when the person is seen."""

    def __init__(self, posture: Posture, now: float) -> None:
        self.posture = posture
        self.place = Place(np.zeros(2), '', None)
        self.stature = TYPICAL_STATURE
        self.top = 1.0  # as a share of stature
        self.seen_at = self.first_seen_at = now
        self.down_since: float | None = None
        self.has_fallen = False  # since they were last up
        self.descent = Descent()
        self._chances: Array | None = None
        self._plunged_at: float | None = None  # and low ever since

    @property
    def is_down(self) -> bool:
        return self.down_since is not None and self.seen_at - self.down_since >= SETTLED_AFTER

    @property
    def is_up(self) -> bool:
        return self.down_since is None

    @property
    def is_upright(self) -> bool:
        return self.is_up and self.top > UPRIGHT

    @property
    def is_lying(self) -> bool:
        chances = self._chances
        return self.is_down and chances is not None and bool(chances[LYING] > chances[PROPPED])

    def see(
        self, posture: Posture, chances: Array, sight: Sight, now: float, *, after_a_jump: bool
    ) -> None:
        """`chances` are this frame's, for each of STANCES."""
        person, scene = posture.person, sight.scene
        self.stature = stature = person.cylinder.height / HEIGHT_PER_STATURE
        centroid = float(scene.floor_pose.inverse.apply(np.array(person.position))[2])
        self.posture, self.top = posture, person.top_height / stature
        self.place = sight.place(
            np.array((person.position if scene.fixed else person.cylinder.base)[:2])
        )
        height = Height(now, centroid / stature, self.top, person.support_height >= ON_A_BED)
        self.descent.add(height, after_a_jump=after_a_jump)
        if self.top < FLAT and not height.on_furniture:  # whatever the shape
            chances = np.eye(len(STANCES))[LYING]
        if self.top > LOW or chances[SEATED] > 0.6:
            self._plunged_at = None
        elif self._plunged_at is None:
            self._plunged_at = now if self.is_up and self.descent.is_a_fall() else None
        elif now - self._plunged_at > SQUATS_FOR:
            # With the legs unseen it looks like a squat, but nobody drops into one and stays.
            chances, self.has_fallen = np.eye(len(STANCES))[PROPPED], True
        if self._chances is not None:
            chances = chances + (self._chances - chances) * exp(
                (self.seen_at - now) / SMOOTHED_OVER
            )
        self._chances, self.seen_at = chances, now
        down = chances[PROPPED] + chances[LYING]
        if down < UP_FROM and not (self.has_fallen and self._plunged_at):
            self.down_since, self.has_fallen = None, False
        elif down > DOWN_FROM and self.down_since is None:
            self.down_since = now
        if self.down_since is not None and self.is_down and now - self.down_since < LANDS_WITHIN:
            self.has_fallen = self.has_fallen or self.descent.is_a_fall()

    def dropped_out_of_sight(self, sight: Sight) -> bool:
        """For someone who is gone: whether the only way that they can have gone is down. All round
        the place, the space that they filled is seen to be free, and the floor is hidden."""
        tops = self.descent.last_tops()
        if not tops or not sight.can_locate(self.place) or sight.is_empty(self.place):
            return False
        highest, lowest_seen = max(tops), sight.lowest_seen(self.place) / self.stature
        rolled_off = highest < LOW and highest - tops[-1] > ROLLED
        # Someone on a seat would still show.
        return lowest_seen < min(LOW, highest - (0 if rolled_off else VANISHED))
