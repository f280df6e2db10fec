"""Whether one tracked person is up or down, and how they came to be."""

from math import ceil, exp, hypot, isnan
from typing import NamedTuple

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
UPRIGHT, SEATED_TOP, LOW, FLAT = 0.85, 0.66, 0.62, 0.3  # shares of stature, to the top
VANISHED, ROLLED = 0.2, 0.06  # shares of stature that they have gone down at least
ON_A_BED = 0.2  # metres of support
CUT_OFF = 1.3  # times the area that they had at that height while up
HIDDEN_KNEES = 0.15  # weight of kneeling upright, where the legs are hidden
CERTAINLY = np.eye(len(STANCES))
SEATED, PROPPED, LYING = map(STANCES.index, ('on_furniture', 'propped', 'flat'))


class _Whole(NamedTuple):
    """Someone as they were before the image's edge cut them."""

    top: float
    areas: Array
    signature: Array | None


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
        self._whole: _Whole | None = None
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

    @property
    def is_below_the_floor(self) -> bool:
        return self.top < 0.05

    def see(self, posture: Posture, cells: Array, chances: Array, sight: Sight, now: float) -> None:
        """`cells` is this frame's occupancy, and `chances` are for each of STANCES."""
        person, scene = posture.person, sight.scene
        self.stature = person.cylinder.height / HEIGHT_PER_STATURE
        centroid = float(scene.floor_pose.inverse.apply(np.array(person.position))[2])
        self.posture, self.top = posture, person.top_height / self.stature
        xy = (person.position if scene.fixed else person.cylinder.base)[:2]
        self.place = sight.place(np.array(xy))
        elapsed, self.seen_at = now - self.seen_at, now
        # In proportion to the square metres seen in each section.
        areas = cells.sum((1, 2)) * person.point_count * (hypot(*person.cylinder.base[:2]) ** 2 + 1)
        if self._is_only_cut_off(areas, sight):
            return
        on_furniture = person.support_height >= ON_A_BED
        self.descent.add(Height(now, centroid / self.stature, self.top, on_furniture))
        chances = self._with_what_is_known(chances, now)
        if self._chances is not None:
            chances = chances + (self._chances - chances) * exp(-elapsed / SMOOTHED_OVER)
        self._chances = chances
        down = chances[PROPPED] + chances[LYING]
        if down < UP_FROM and not (self.has_fallen and self._plunged_at):
            self.down_since, self.has_fallen = None, False
        elif down > DOWN_FROM and self.down_since is None:
            self.down_since = now
        if self.down_since is not None and self.is_down and now - self.down_since < LANDS_WITHIN:
            self.has_fallen = self.has_fallen or self.descent.is_a_fall()

    def _is_only_cut_off(self, areas: Array, sight: Sight) -> bool:
        """A camera that moves past someone seated is left with their legs, which look like someone
        lying. But whoever really goes down brings more of themselves to that height."""
        if not self.is_up:
            return False
        if self._whole is None or not self.posture.person.cut or self.top > self._whole.top - 0.05:
            self._whole = _Whole(self.top, areas, self.place.signature)
            return False
        below = ceil(self.top / HEIGHT_PER_STATURE * len(areas))
        is_explained = areas.sum() < CUT_OFF * self._whole.areas[:below].sum()
        return bool(is_explained and not sight.has_view(self._whole.signature))

    def _with_what_is_known(self, chances: Array, now: float) -> Array:
        """The model knows neither the past, nor how much likelier a chair is than the knees."""
        support = self.posture.person.support_height
        if self.top > LOW or chances[SEATED] > 0.6:
            self._plunged_at = None
        elif self._plunged_at is None:
            self._plunged_at = now if self.is_up and self.descent.is_a_fall() else None
        elif now - self._plunged_at > SQUATS_FOR:
            # With the legs unseen it looks like a squat, but nobody drops into one and stays.
            self.has_fallen = True
            return np.asarray(CERTAINLY[PROPPED])
        if self.top < FLAT and not support >= ON_A_BED:  # whatever the shape
            return np.asarray(CERTAINLY[LYING])
        if self.top > LOW and isnan(support) and not self.has_fallen:
            chances = chances * (1 - (1 - HIDDEN_KNEES) * CERTAINLY[PROPPED])
        return np.asarray(chances / chances.sum())

    def dropped_out_of_sight(self, sight: Sight) -> bool:
        """For someone who is gone: whether the only way that they can have gone is down. All round
        the place, the space that they filled is seen to be free, and the floor is hidden."""
        tops = self.descent.last_tops()
        if not tops or not sight.can_locate(self.place):
            return False
        if not sight.hides_the_floor(self.place):
            return False
        highest, lowest_seen = max(tops), sight.lowest_seen(self.place) / self.stature
        rolled_off = highest < LOW and highest - tops[-1] > ROLLED
        # Someone on a seat would still show.
        return lowest_seen < min(SEATED_TOP, highest - (0 if rolled_off else VANISHED))
