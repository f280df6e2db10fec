"""Each person's filtered position, velocity, facing and box. Places on the floor are x + iy."""

from cmath import phase, rect
from dataclasses import dataclass
from math import exp, hypot, pi, sqrt

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.clock import Clock
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.postures.heading import HeadingFilter
from posture_descriptor.results import Description, Person, TrackedPerson

SAMPLE = 1200  # points
BEHIND_THE_SURFACE, THINNEST = 0.07, 0.25  # metres: to the middle of a body, and through it
# Standard deviations: of a trunk's measured place when all of it shows and when none does, of the
# bias that no filter removes, and of speed at first sight.
MEASURED, HIDDEN, BIAS, FIRST_SPEED = 0.035, 0.3, 0.05, 1.0
AGILITY = 0.2  # spectral density of acceleration, in m²/s³
SHAPE_EVERY, AREA_OVER, KEPT_FOR = 0.12, 1.0, 4.0  # seconds
UPRIGHT = 0.6  # metres to the centroid


@dataclass
class _Filter:
    """Constant velocity, with one covariance for both axes."""

    place: complex
    velocity: complex = 0j
    place_variance: float = HIDDEN**2
    covariance: float = 0.0
    speed_variance: float = FIRST_SPEED**2

    def predict(self, elapsed: float) -> None:
        self.place += self.velocity * elapsed
        self.place_variance += elapsed * (
            2 * self.covariance + elapsed * self.speed_variance + AGILITY * elapsed**2 / 3
        )
        self.covariance += elapsed * self.speed_variance + AGILITY * elapsed**2 / 2
        self.speed_variance += AGILITY * elapsed

    def correct(self, measured: complex, spread: float) -> None:
        total, miss = self.place_variance + spread**2, measured - self.place
        self.place += miss * self.place_variance / total
        self.velocity += miss * self.covariance / total
        self.speed_variance -= self.covariance**2 / total
        self.covariance *= spread**2 / total
        self.place_variance *= spread**2 / total


class _Track:
    def __init__(self, now: float) -> None:
        self.time, self._faced_at = now, -np.inf
        self._filter: _Filter | None = None
        self._facing = HeadingFilter()
        self._area = self._height = self._faced_height = 0.0
        # The box's middle from the place, its height, its direction and its size.
        self._box = 0j, 0.0, 0.0, (THINNEST,) * 3

    def see(self, person: Person, points: Array, floor: Pose, now: float) -> None:
        """`floor` places the points in the frame that the track lives in."""
        turn, origin = rect(1, np.arctan2(*floor.rotation[1::-1, 0])), complex(*floor.position[:2])
        points = points[:, :: 1 + points.shape[1] // SAMPLE]
        upper = points[:2, points[2] >= min(0.4 * person.top_height, points[2].max())]  # legs swing
        middle = complex(*upper.sum(1)) / upper.shape[1]
        middle += rect(BEHIND_THE_SURFACE, person.cylinder.heading)
        # The middle of what is left is not theirs, when an edge or a thing hides part of them.
        area = person.point_count * (abs(middle) ** 2 + 1)
        self.coast(now)
        self._area = max(area, self._area)
        hidden = max(0.0, 1 - 1.2 * area / self._area)
        self._filter = self._filter or _Filter(origin + turn * middle)
        self._filter.correct(origin + turn * middle, hypot(MEASURED, HIDDEN * hidden))
        self._height = float(points[2].sum()) / points.shape[1]
        if (unfaced := min(now - self._faced_at, 1.0)) >= SHAPE_EVERY:  # the facing and the box
            # People walk the way they face, but do not fall or roll that way.
            walk = self._filter.velocity * (self._height > UPRIGHT)
            upset = abs(self._height - self._faced_height) * (self._height < UPRIGHT)
            self._facing.update(points, person.cylinder, phase(turn), walk, unfaced, upset)
            self._faced_at, self._faced_height = now, self._height
            centre, height, direction, size = _box(points, phase(self._facing.mean / turn))
            offset = origin + turn * centre - self._filter.place
            self._box = offset, height, direction + phase(turn), size

    def coast(self, now: float) -> None:
        if self._filter:
            self._filter.predict(now - self.time)
        self._area *= exp((self.time - now) / AREA_OVER)
        self.time = now

    def state(self, person: Person, level: float, to_reported: Pose) -> TrackedPerson:
        assert self._filter
        place, velocity = self._filter.place, self._filter.velocity
        offset, height, direction, size = self._box
        return TrackedPerson(
            person.id,
            person.seen,
            to_reported @ _upright(place, level + self._height, phase(self._facing.mean)),
            sqrt(self._filter.place_variance + BIAS**2),
            abs(self._facing.mean),
            tuple((to_reported.rotation @ (velocity.real, velocity.imag, 0)).tolist()),
            to_reported @ _upright(place + offset, level + height, direction),
            size,
        )


class Kinematics:
    """Follows the describer's results. Nothing else needs it, so it runs only for who asks."""

    def __init__(self) -> None:
        self._clock = Clock()
        self._tracks: dict[tuple[int, int], _Track] = {}
        self._points: object = None

    def update(self, description: Description) -> tuple[TrackedPerson, ...]:
        scene, people = description.scene, []
        now = self._clock.tick(scene.stamp_ns).time
        self._tracks = {k: t for k, t in self._tracks.items() if now - t.time < KEPT_FOR}
        # In the fixed frame if there is one, so that the robot's motion is not theirs.
        floor, to_reported = (
            (scene.floor_pose, IDENTITY) if scene.fixed else (IDENTITY, scene.floor_pose)
        )
        # A frame that was not measured has the last one's points.
        is_new, self._points = description.points is not self._points, description.points
        for item in description.descriptors:
            person, key = item.person, (scene.resets, item.person.id)
            if is_new and (points := description.points.get(person.id)) is not None:
                self._tracks.setdefault(key, _Track(now)).see(person, points, floor, now)
            if track := self._tracks.get(key):
                track.coast(now)
                people.append(track.state(person, float(floor.position[2]), to_reported))
        return tuple(people)


def _box(points: Array, facing: float) -> tuple[complex, float, float, tuple[float, float, float]]:
    """Along the principal axes, seen from above."""
    flat = points[0] + 1j * points[1]
    axis = phase(((flat - flat.mean()) ** 2).sum()) / 2
    direction = axis + round((facing - axis) / (pi / 2)) * pi / 2
    along = flat * rect(1, -direction)
    stray = len(flat) // 200  # pixels at an outline, which lie far behind it
    (rear, front), (right, left) = np.sort([along.real, along.imag])[
        :, [stray, -1 - stray]
    ].tolist()
    centre = complex(rear + front, right + left) / 2 * rect(1, direction)
    length, width = max(front - rear, THINNEST), max(left - right, THINNEST)
    low, top = float(points[2].min()), float(points[2].max())
    low = 0.0 if low < THINNEST else low  # feet and a body's underside go with the floor
    size = length, width, max(top - low, THINNEST)
    return centre, low + size[2] / 2, direction, size


def _upright(place: complex, height: float, yaw: float) -> Pose:
    way = rect(1, yaw)
    rotation = np.array([[way.real, -way.imag, 0], [way.imag, way.real, 0], [0, 0, 1]])
    return Pose(rotation, np.array([place.real, place.imag, height]))
