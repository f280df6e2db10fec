"""Sets what the network has found against the people whom we carried there."""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.floor import Floor
from posture_descriptor.people.holds import FORGOTTEN, PART_OF_THE_ROOM, Hold
from posture_descriptor.people.measures import quantiles, thinned
from posture_descriptor.people.memory import Recall
from posture_descriptor.people.pieces import Piece
from posture_descriptor.people.sightings import FEWEST_POINTS, MAX_PEOPLE

SAME = 0.25  # share of the smaller of two masks that one person's have in common
MOVED = 0.4  # share of a mask that is in front of the background
TRUSTED, WHOLE = 0.88, 0.65  # the score and the share of the carried mask that make it needless
SMALLEST, FULL_SIZE = 0.03, 0.14  # square metres
NOT_TAKEN = 0.5  # share of a mask that others leave, or it was a part of one of them
BODY_RADIUS, LEAP = 1.15, 1.3  # metres: of one body, and the most that it moves between passes
LIKELY = 0.6  # score
LOW = 1.15  # metres to the top of someone who lies on a bed, or is slumped on a seat


class Holds:
    def __init__(self) -> None:
        self.all: list[Hold] = []
        self._keys = count()

    def weigh(
        self,
        recall: Recall,
        carried: Array,
        found: list[Piece],
        person: Array,
        floor: Floor,
        elapsed: float,
    ) -> Array:
        """The new owner of each pixel. `person` is the network's probability for each."""
        owners = np.zeros_like(carried)
        cloud, moved = recall.cloud, recall.in_front & recall.known
        matches = dict(self._matches(carried, found))
        for body in found:
            if body not in matches.values():
                lost = (hold for hold in self.all if hold.believed and hold not in matches)
                hold = _left_behind(body, lost, cloud, moved) or self._new(body, recall, moved)
                if hold:
                    matches[hold] = body
        for hold, body in matches.items():
            owners.put(_without_background(hold, body, recall, moved), hold.slot)

        for hold in self.all:
            match = matches.get(hold)
            if hold.believed:
                own = carried == hold.slot
                owners.put(_still_theirs(own, owners, match, moved, recall, floor), hold.slot)
            pixels = np.flatnonzero(owners == hold.slot)
            least = SMALLEST / 3 if hold.proven and match else SMALLEST
            if len(pixels) < FEWEST_POINTS or cloud.area(pixels) < least:
                hold.belief = 0
                continue
            score = _score(match) if match else float(person.take(pixels).mean())
            hold.centre = _centre(pixels, cloud)
            is_low = _top(pixels, recall, floor) < LOW
            hold.weigh(score, elapsed, moved=moved.take(pixels).mean() > MOVED, lying_low=is_low)
        for hold in self.all:
            if hold.forgotten:
                owners[owners == hold.slot] = 0
        self.all = [hold for hold in self.all if not hold.forgotten]
        return owners

    def _matches(self, carried: Array, found: list[Piece]) -> Iterator[tuple[Hold, Piece]]:
        sizes = np.bincount(carried[carried > 0], minlength=MAX_PEOPLE + 1)
        pairs = []
        for body in found:
            shared = np.bincount(carried.take(body.pixels), minlength=MAX_PEOPLE + 1)
            pairs += [
                ((hold.proven, hold.believed, shared[hold.slot]), hold, body)
                for hold in self.all
                if shared[hold.slot] > SAME * min(sizes[hold.slot], len(body.pixels))
            ]
        taken: set[object] = set()
        for _, hold, body in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if not taken & {hold, body}:
                taken |= {hold, body}
                yield hold, body

    def _new(self, body: Piece, recall: Recall, moved: Array) -> Hold | None:
        was_there = (recall.known & ~moved).take(body.pixels).mean() > 1 - MOVED
        belief = _score(body) * (PART_OF_THE_ROOM if was_there else 1)
        slots = set(range(1, MAX_PEOPLE + 1)) - {hold.slot for hold in self.all}
        if belief < FORGOTTEN or not slots:
            return None
        centre = _centre(body.pixels, recall.cloud)
        self.all.append(Hold(next(self._keys), min(slots), belief, not was_there, centre))
        return self.all[-1]


def _left_behind(body: Piece, lost: Iterable[Hold], cloud: Cloud, moved: Array) -> Hold | None:
    """Whose mask did not keep up with a quick movement, such as a fall towards the camera."""
    if _score(body) < LIKELY or moved.take(body.pixels).mean() < MOVED:
        return None
    centre = _centre(body.pixels, cloud)
    gaps = {hold: np.linalg.norm(hold.centre - centre) for hold in lost}
    return min((hold for hold in gaps if gaps[hold] < LEAP), key=gaps.__getitem__, default=None)


def _centre(pixels: Array, cloud: Cloud) -> Array:
    return np.asarray(cloud.points(thinned(pixels)).mean(1))


def _score(body: Piece) -> float:
    return float(body.score * min(1, body.area / FULL_SIZE) ** 0.35)


def _top(pixels: Array, recall: Recall, floor: Floor) -> float:
    return quantiles(floor.up @ recall.cloud.points(pixels[::3]), 0.97)[0] + floor.height


def _still_theirs(
    own: Array, owners: Array, match: Piece | None, moved: Array, recall: Recall, floor: Floor
) -> Array:
    """The pixels of a carried mask that are kept, beside those that the network has found."""
    size, left = int(np.count_nonzero(own)), own & (owners == 0)
    pixels = np.flatnonzero(left & moved if match else left)
    is_needless = (
        _is_whole(match, size, recall, floor) if match else len(pixels) <= NOT_TAKEN * size
    )
    if is_needless:
        return pixels[:0]
    centre = _centre(match.pixels if match else pixels, recall.cloud)[:, None]
    return np.asarray(pixels[((recall.cloud.points(pixels) - centre) ** 2).sum(0) < BODY_RADIUS**2])


def _is_whole(body: Piece, carried_count: int, recall: Recall, floor: Floor) -> bool:
    large = len(body.pixels) > WHOLE * carried_count
    return body.score > TRUSTED and (large or _top(body.pixels, recall, floor) > LOW)


def _without_background(hold: Hold, body: Piece, recall: Recall, moved: Array) -> Array:
    """The network's mask may spill onto a seat that we saw empty."""
    if not hold.proven or body.score > TRUSTED or moved.take(body.pixels).mean() < MOVED:
        return body.pixels
    return np.asarray(body.pixels[recall.in_front.take(body.pixels)])
