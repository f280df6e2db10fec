"""Whether one tracked person is up or down, and how they came to be."""

from math import ceil, dist, exp, hypot, inf, isnan
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import HEIGHT_PER_STATURE, TYPICAL_STATURE
from posture_descriptor.events.descent import Descent, Height
from posture_descriptor.events.places import Place, Sight
from posture_descriptor.events.stance import STANCES
from posture_descriptor.results import Person, Posture

SEATED, PROPPED, LYING = map(STANCES.index, ('on_furniture', 'propped', 'flat'))
DOWN_FROM, UP_FROM = 0.6, 0.35  # probability of being down
# How much likelier than the model thinks it is that someone sits or kneels on the floor: with
# their legs hidden or off the floor, and after dropping and staying low, as nobody does in a squat.
UNSUPPORTED, AFTER_A_PLUNGE = 0.15, 12.0
# Seconds.
SMOOTHED_OVER, MOST_SMOOTHED = 0.2, 3.0  # the second once they keep their height
SETTLED_AFTER, PLAIN_AFTER, UNSUPPORTED_AFTER, SQUATS_FOR = 0.35, 1.8, 3.5, 7.0
VANISHES_IN, LEAVES_IN, ROLLS_IN, LANDS_IN = 0.5, 1.05, 1.5, 1.5
# Shares of stature: heights of the top, and changes in it.
UPRIGHT, SEATED_TOP, LOW, FLAT = 0.85, 0.66, 0.62, 0.3
MOVED, VANISHED, LOWEST_CENTROID = 0.06, 0.2, 0.035
FAINT = 40  # points, with which the tracker loses even someone who stands in the open
ROLLED, BESIDE, SAME_HEAD = 0.15, 0.9, 0.15  # metres
ON_A_BED = 0.2  # metres of support
CUT_OFF, WELL_SEEN = 1.3, 0.3  # times the area that they had while up


class _Outline(NamedTuple):
    top: float
    areas: Array  # in proportion to the square metres seen in each section
    signature: Array | None  # of the view


class Body:
    """It changes only when the person is seen."""

    def __init__(self, posture: Posture, now: float) -> None:
        self.posture = posture
        self.place = Place(np.zeros(2), '', None)
        self.stature = TYPICAL_STATURE
        self.top = self.centroid = 1.0  # as shares of stature
        self.seen_at = self.first_seen_at = now
        self.down_since: float | None = None
        self.has_fallen = False  # since they were last up
        self.was_up = False
        self.descent = Descent()
        self._chances: Array | None = None
        self._level = 0.0, now  # the top that they have kept, and since when
        self._whole: _Outline | None = None  # before they went down, or the image's edge cut them
        self._was_on_a_bed_at = self._stood_at_the_edge_at = -inf
        self._trail: Array | None = None  # where they were about VANISHES_IN and ROLLS_IN ago
        self._plunged_at: float | None = None  # and low ever since

    @property
    def is_up(self) -> bool:
        return self.down_since is None

    @property
    def is_upright(self) -> bool:
        return self.is_up and self.top > UPRIGHT

    @property
    def is_down(self) -> bool:
        return self._down_for >= SETTLED_AFTER

    @property
    def is_lying(self) -> bool:
        chances = self._chances
        return self.is_down and chances is not None and bool(chances[LYING] > chances[PROPPED])

    @property
    def is_below_the_floor(self) -> bool:
        return self.centroid < -0.02

    @property
    def _down_for(self) -> float:
        return 0.0 if self.down_since is None else self.seen_at - self.down_since

    def see(self, posture: Posture, cells: Array, chances: Array, sight: Sight, now: float) -> None:
        """`cells` is this frame's occupancy, and `chances` are for each of STANCES."""
        person, scene = posture.person, sight.scene
        self.posture, self.stature = posture, person.cylinder.height / HEIGHT_PER_STATURE
        self.top = person.top_height / self.stature
        self.centroid = scene.height_of(person) / self.stature
        self.place = sight.place(np.array(scene.place_of(person)))
        elapsed, self.seen_at = now - self.seen_at, now
        lag = 0.0 if self._trail is None else self._trail - self.place.xy
        self._trail = self.place.xy + lag * np.exp(-elapsed / np.array([[VANISHES_IN], [ROLLS_IN]]))
        if person.cut and self.top > UPRIGHT:
            self._stood_at_the_edge_at = now
        areas = cells.sum((1, 2)) * person.point_count * (hypot(*person.cylinder.base[:2]) ** 2 + 1)
        if self._is_only_cut_off(areas, sight):
            return
        if abs(self.top - self._level[0]) > MOVED:
            self._level = self.top, now
        self._was_on_a_bed_at = now if person.support_height >= ON_A_BED else self._was_on_a_bed_at
        self.descent.add(Height(now, self.centroid, self.top, person.support_height >= ON_A_BED))
        down = self._smoothed(self._with_priors(chances), elapsed)[[PROPPED, LYING]].sum()
        if down < UP_FROM:
            self.down_since, self.has_fallen = None, False
            self.was_up |= self.top > LOW
        elif down > DOWN_FROM and self.down_since is None:
            self.down_since = now
        # On stairs they sink into the floor.
        if self._plunged_at is not None and not self.has_fallen and self.centroid > LOWEST_CENTROID:
            # Anything less than a body that plainly lies there may be on its way to a bed.
            is_well_seen = not self._whole or areas.sum() > WELL_SEEN * self._whole.areas.sum()
            is_plain = is_well_seen and self.top < FLAT + MOVED * 2 and self.is_down
            if person.support_height == 0:
                self.has_fallen = bool(is_plain or self._down_for >= PLAIN_AFTER)
            else:
                self.has_fallen = self._down_for >= UNSUPPORTED_AFTER

    def dropped_out_of_sight(self, sight: Sight) -> bool:
        """For someone who is gone: whether the only way that they can have gone is down. All round
        the place, the space that they filled is seen to be free, and the floor is hidden."""
        if not (sight.can_locate(self.place) and sight.hides_the_floor(self.place)):
            return False
        has_faded = self.is_upright and self.posture.person.point_count < FAINT
        if has_faded or self._has_walked_out(sight):
            return False
        lowest_seen, lately = sight.lowest_seen(self.place) / self.stature, self.descent.highest_top
        lay_on_a_bed = self._was_on_a_bed_at > self.seen_at - ROLLS_IN and lately(ROLLS_IN) < LOW
        if lay_on_a_bed and self._has_rolled_away(sight) and lowest_seen < lately(VANISHES_IN):
            return True
        if sight.is_on_furniture(self.place) and self.top >= FLAT:
            return False
        if not self.is_up and self._plunged_at is not None and not self.is_below_the_floor:
            return True
        if lay_on_a_bed:
            return lately(ROLLS_IN) > max(self.top + MOVED, lowest_seen)
        # Someone on a seat would still show.
        return lowest_seen < min(SEATED_TOP, lately(VANISHES_IN) - VANISHED)

    def meet(self, person: Person) -> None:
        """Someone who was not seen together with them in the last frame, and is just where their
        head was, is most likely their own upper body. Being left with the legs is no descent."""
        own = self.posture.person
        is_beside = dist(person.cylinder.base, own.cylinder.base) < BESIDE
        if is_beside and abs(person.top_height - own.top_height) < SAME_HEAD:
            self.descent, self._plunged_at = Descent(), None

    def _has_rolled_away(self, sight: Sight) -> bool:
        """From the camera, so to the side of the bed whose floor is hidden."""
        was_at = self.place.xy if self._trail is None else self._trail[1]
        return sight.range_of(self.place.xy) - sight.range_of(was_at) > ROLLED

    def _has_walked_out(self, sight: Sight) -> bool:
        """The side of a tilted camera's view takes the head first, which looks like sinking."""
        if self._trail is None or self._stood_at_the_edge_at < self.seen_at - LEAVES_IN:
            return False
        return sight.lowest_seen(sight.place(2 * self.place.xy - self._trail[0])) == inf

    def _is_only_cut_off(self, areas: Array, sight: Sight) -> bool:
        """A camera that moves past someone seated is left with their legs, which look like someone
        lying. But whoever really goes down brings more of themselves to that height."""
        if not self.is_up:
            return False
        whole, is_cut = self._whole, self.posture.person.cut
        if whole is None or self.top >= whole.top or (not is_cut and self._plunged_at is None):
            self._whole = _Outline(self.top, areas, self.place.signature)
            return False
        below = ceil(self.top / HEIGHT_PER_STATURE * len(areas))
        is_explained = is_cut and areas.sum() < CUT_OFF * whole.areas[:below].sum()
        return bool(is_explained and not sight.has_view(whole.signature))

    def _with_priors(self, chances: Array) -> Array:
        support, now = self.posture.person.support_height, self.seen_at
        if self.top > UPRIGHT or (self._chances is not None and self._chances[SEATED] > 0.8):
            self._plunged_at = None
        elif self._plunged_at is None and now - self._level[1] < LANDS_IN:
            self._plunged_at = now if self.descent.is_a_fall() else None
        weights = np.ones(len(STANCES))
        # Behind low furniture they seem to lie on it, but few would plunge onto so low a bed.
        may_be_in_bed = support >= ON_A_BED and self._plunged_at is None
        if self.top < FLAT and not may_be_in_bed:  # whatever the shape
            return np.asarray(np.eye(len(STANCES))[LYING])
        if not self.has_fallen and (support >= ON_A_BED or (isnan(support) and self.top > LOW)):
            weights[PROPPED] = UNSUPPORTED
            weights[LYING] = UNSUPPORTED if support >= ON_A_BED else 1
        elif self._plunged_at is not None and now - self._plunged_at > SQUATS_FOR:
            weights[PROPPED] = AFTER_A_PLUNGE if self.top < LOW else 1
        return np.asarray(chances * weights / (chances @ weights))

    def _smoothed(self, chances: Array, elapsed: float) -> Array:
        """Nobody gets up or down without changing height, so until they do the frames add up."""
        over = min(SMOOTHED_OVER + (self.seen_at - self._level[1]) / 2, MOST_SMOOTHED)
        if self._chances is not None:
            chances = chances + (self._chances - chances) * exp(-elapsed / over)
        self._chances = chances
        return chances
