"""Keeps the floor: fitted where it shows, inferred from the rest of the view where it does not,
and remembered in between."""

from dataclasses import replace
from math import cos, hypot, inf, radians

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor import checks
from posture_descriptor.floor.estimate import SPREADS, Estimate
from posture_descriptor.floor.fitting import fitted, floor_points, is_disowned, refined
from posture_descriptor.floor.plane import ASSUMED_HEIGHT, Floor
from posture_descriptor.floor.surfaces import levelled
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.results import FloorSource

# Mean errors, in radians and metres.
FITTED = radians(1), 0.02  # of a plane through the floor's own pixels
SURE = radians(3), 0.06  # at most, of an inferred floor that falls are judged on
WORN = radians(6), 0.15  # at which a remembered floor is given up
AMBIGUOUS = radians(15)  # from which a plane that faces the camera may as well be a wall
UNKNOWN = AMBIGUOUS, ASSUMED_HEIGHT / 2
CEILING = 2.1  # metres under which such a plane is more likely the wall
STEP = 0.25  # metres from the floor to the lowest bed
# Seconds
SURVEY_EVERY = 0.9  # while the floor does not show, or faces the camera as a wall would
REFUTED_AFTER = 0.8  # of a view that contradicts the floor
RAISED_AFTER = 10.0  # before a plane that may be a bed replaces a floor that is out of sight


class FloorFinder:
    def __init__(self) -> None:
        self.source: FloorSource = 'assumed'
        self._held: Estimate | None = None
        self._shows = self._inferred = False
        self._surveyed = -inf
        self._doubted_since: float | None = None

    @property
    def floor(self) -> Floor | None:
        """One that falls can be judged on."""
        return self._held.floor if self._held and self.source != 'assumed' else None

    @property
    def error(self) -> float:
        """Metres to expect in `best_guess`, a metre from where it is best known."""
        return hypot(self._held.tilt, self._held.rise) if self._held else hypot(*UNKNOWN)

    def best_guess(self, quarters: int) -> Floor:
        return self._held.floor if self._held else Floor.under(ASSUMED_HEIGHT, roll=-90 * quarters)

    def remember(self, floor: Floor) -> None:
        self._held, self.source = Estimate(floor, *FITTED, np.zeros(3)), 'remembered'

    def move(self, motion: Pose) -> None:
        """Keep up between looks; `motion` is the last frame's camera in this one's frame."""
        if self._held and motion is not IDENTITY:
            self._held = self._held.moved(motion)

    def needs_survey(self, now: float) -> bool:
        if self.floor is None:
            return True
        if self._shows and self.floor.quarters is not None:
            return False
        return now - self._surveyed >= SURVEY_EVERY

    def follow(self, cloud: Cloud, likely: Array) -> None:
        """Refit the known floor. `likely` is from a network that was told it, and trusts it."""
        points = floor_points(cloud, likely)
        found = self.floor and refined(points, self.floor)
        if found and not checks.has_things_beneath(found, cloud):
            self._see(Estimate(found, *FITTED, points.mean(1)), shows=True)
            if found.quarters is not None:
                self._doubted_since = None
        else:
            self._shows = False
            if self.source == 'seen' and not self._inferred:
                self.source = 'remembered'

    def survey(
        self, cloud: Cloud, likely: Array, people: Array, guess: Estimate, now: float
    ) -> None:
        """Judge the view afresh, by what a network makes of it that was told no floor."""
        self._surveyed = now
        if _is_a_wall(guess.floor, cloud, people):
            guess = _facing_a_wall(guess)
        up, tilt = levelled(guess.floor.up, guess.tilt, cloud, ~people)
        height = guess.height_of(guess.anchor)
        inferred = Estimate.through(guess.anchor, height, up, tilt, guess.rise)
        plane = _plane(cloud, likely, people, guess)
        found = plane or _invisible_floor(cloud, inferred)

        held = self._held
        stands = held and held.agrees_with(guess) and not _is_refuted(held.floor, cloud, people)
        if held and self.floor:
            if stands and not found:
                self._keep(held.updated(inferred))
                return
            is_a_wall = not stands and _is_a_wall(held.floor, cloud, people)
            if not is_a_wall and self._waits(_patience(held, found, inferred), now):
                return
        if plane:
            self._see(plane, shows=True)
        elif found:
            self._see(held.updated(found) if held and stands else found, shows=False)
        else:
            self._held = held.updated(inferred) if held and stands else inferred
            self.source, self._shows, self._inferred = 'assumed', False, False

    def _see(self, found: Estimate, *, shows: bool) -> None:
        self._held, self.source, self._shows, self._inferred = found, 'seen', shows, not shows

    def _keep(self, held: Estimate) -> None:
        self._held, self._inferred, self._doubted_since = held, False, None
        if not self._shows:
            self.source = 'remembered' if held.tilt < WORN[0] and held.rise < WORN[1] else 'assumed'

    def _waits(self, seconds: float, now: float) -> bool:
        """Whether the view has contradicted the floor for less than that."""
        since = now if self._doubted_since is None else self._doubted_since
        self._doubted_since = since if now - since < seconds else None
        return self._doubted_since is not None


def _patience(held: Estimate, found: Estimate | None, inferred: Estimate) -> float:
    """Seconds for which a known floor outlasts a view that contradicts it."""
    if found is None:
        return REFUTED_AFTER
    is_raised = held.height_of(found.anchor) - found.height_of(found.anchor) > STEP
    is_parallel = held.floor.up @ found.floor.up > cos(WORN[0])
    return RAISED_AFTER if is_raised and is_parallel and inferred.rise > SURE[1] else 0.0


def _plane(cloud: Cloud, likely: Array, people: Array, guess: Estimate) -> Estimate | None:
    """The floor's own pixels, if they make a plane that the rest of the view bears out."""
    points = floor_points(cloud, likely)
    floor = fitted(points)
    if floor is None or is_disowned(floor, cloud, likely) or _is_refuted(floor, cloud, people):
        return None
    plane = Estimate(floor, *FITTED, points.mean(1))
    may_be_a_wall = floor.quarters is None and guess.tilt > AMBIGUOUS and floor.height < CEILING
    return plane if plane.agrees_with(guess) and not may_be_a_wall else None


def _facing_a_wall(mistaken: Estimate) -> Estimate:
    """What was taken for a floor is a wall, so up is along it. Nothing is known of the height."""
    up = mistaken.floor.up * mistaken.floor.up[1] - (0, 1, 0)
    return Estimate(Floor(up / np.linalg.norm(up), ASSUMED_HEIGHT), *UNKNOWN, mistaken.anchor)


def _invisible_floor(cloud: Cloud, inferred: Estimate) -> Estimate | None:
    """A black or polished floor shows only by what stands on it."""
    if inferred.tilt > SURE[0] or inferred.rise > SURE[1]:
        return None
    floor = checks.under_feet(inferred.floor, cloud, SPREADS * inferred.rise)
    if checks.is_invisible(floor, cloud) and not checks.has_things_beneath(floor, cloud):
        return replace(inferred, floor=floor)
    return None


def _is_a_wall(floor: Floor, cloud: Cloud, people: Array) -> bool:
    return floor.quarters is None and checks.floats_someone(floor, cloud, people)


def _is_refuted(floor: Floor, cloud: Cloud, people: Array) -> bool:
    return checks.has_things_beneath(floor, cloud) or _is_a_wall(floor, cloud, people)
