"""Associates what the network has found with the propagated masks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth.frame import Cloud
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.background import BackgroundDifference
from posture_descriptor.people.detections import FEWEST_POINTS, MAX_PEOPLE
from posture_descriptor.people.fragments import Fragment
from posture_descriptor.people.mask_tracks import (
    FORGOTTEN,
    PART_OF_THE_ROOM,
    PROVEN_AFTER,
    MaskTrack,
)
from posture_descriptor.people.measures import quantiles, thinned

SAME = 0.25  # share of the smaller of two masks that one person's have in common
MOVED = 0.4  # share of a mask that is in front of the background
TRUSTED, WHOLE = 0.88, 0.65  # the score and the share of the propagated mask that make it needless
SMALLEST, FULL_SIZE = 0.03, 0.14  # square metres
NOT_TAKEN = 0.5  # share of a mask that others leave, or it was a part of one of them
BODY_RADIUS, LEAP = 1.15, 1.3  # metres: of one body, and the most that it moves between passes
LIKELY = 0.6  # score
LOW = 1.15  # metres to the top of someone who lies on a bed, or is slumped on a seat


class MaskTracker:
    def __init__(self) -> None:
        self.all: list[MaskTrack] = []
        self._keys = count()

    def resume(self, cloud: Cloud, masks: Sequence[Array]) -> Array:
        """Tracks of people who were proven before a restart. Gives their label image."""
        label_image = np.zeros(cloud.depth.shape, np.uint8)
        for slot, pixels in enumerate(masks, 1):
            centre = _centre(pixels, cloud)
            self.all.append(
                MaskTrack(next(self._keys), slot, 1.0, False, centre, True, PROVEN_AFTER)
            )
            label_image.put(pixels, slot)
        return label_image

    def update(
        self,
        difference: BackgroundDifference,
        propagated: Array,
        found: list[Fragment],
        person: Array,
        floor: Floor,
        elapsed: float,
    ) -> Array:
        """The new label image. `person` is the network's probability for each."""
        label_image = np.zeros_like(propagated)
        cloud, moved = difference.cloud, difference.in_front & difference.known
        matches = dict(self._matches(propagated, found))
        for body in found:
            if body not in matches.values():
                lost = (track for track in self.all if track.confirmed and track not in matches)
                track = _left_behind(body, lost, cloud, moved) or self._new(body, difference, moved)
                if track:
                    matches[track] = body
        for track, body in matches.items():
            label_image.put(_without_background(track, body, difference, moved), track.slot)

        for track in self.all:
            match = matches.get(track)
            if track.confirmed:
                own = propagated == track.slot
                label_image.put(
                    _still_theirs(own, label_image, match, moved, difference, floor), track.slot
                )
            pixels = np.flatnonzero(label_image == track.slot)
            least = SMALLEST / 3 if track.proven and match else SMALLEST
            if len(pixels) < FEWEST_POINTS or cloud.area(pixels) < least:
                track.existence = 0
                continue
            score = _score(match) if match else float(person.take(pixels).mean())
            track.centre = _centre(pixels, cloud)
            is_low = _top(pixels, difference, floor) < LOW
            track.update(score, elapsed, moved=moved.take(pixels).mean() > MOVED, lying_low=is_low)
        for track in self.all:
            if track.forgotten:
                label_image[label_image == track.slot] = 0
        self.all = [track for track in self.all if not track.forgotten]
        return label_image

    def _matches(
        self, propagated: Array, found: list[Fragment]
    ) -> Iterator[tuple[MaskTrack, Fragment]]:
        sizes = np.bincount(propagated[propagated > 0], minlength=MAX_PEOPLE + 1)
        pairs = []
        for body in found:
            shared = np.bincount(propagated.take(body.pixels), minlength=MAX_PEOPLE + 1)
            pairs += [
                ((track.proven, track.confirmed, shared[track.slot]), track, body)
                for track in self.all
                if shared[track.slot] > SAME * min(sizes[track.slot], len(body.pixels))
            ]
        taken: set[object] = set()
        for _, track, body in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if not taken & {track, body}:
                taken |= {track, body}
                yield track, body

    def _new(
        self, body: Fragment, difference: BackgroundDifference, moved: Array
    ) -> MaskTrack | None:
        was_there = (difference.known & ~moved).take(body.pixels).mean() > 1 - MOVED
        existence = _score(body) * (PART_OF_THE_ROOM if was_there else 1)
        slots = set(range(1, MAX_PEOPLE + 1)) - {track.slot for track in self.all}
        if existence < FORGOTTEN or not slots:
            return None
        centre = _centre(body.pixels, difference.cloud)
        self.all.append(MaskTrack(next(self._keys), min(slots), existence, not was_there, centre))
        return self.all[-1]


def _left_behind(
    body: Fragment, lost: Iterable[MaskTrack], cloud: Cloud, moved: Array
) -> MaskTrack | None:
    """Whose mask did not keep up with a quick movement, such as a fall towards the camera."""
    if _score(body) < LIKELY or moved.take(body.pixels).mean() < MOVED:
        return None
    centre = _centre(body.pixels, cloud)
    gaps = {track: np.linalg.norm(track.centre - centre) for track in lost}
    return min((track for track in gaps if gaps[track] < LEAP), key=gaps.__getitem__, default=None)


def _centre(pixels: Array, cloud: Cloud) -> Array:
    return np.asarray(cloud.points(thinned(pixels)).mean(1))


def _score(body: Fragment) -> float:
    return float(body.score * min(1, body.area / FULL_SIZE) ** 0.35)


def _top(pixels: Array, difference: BackgroundDifference, floor: Floor) -> float:
    return quantiles(floor.up @ difference.cloud.points(pixels[::3]), 0.97)[0] + floor.height


def _still_theirs(
    own: Array,
    label_image: Array,
    match: Fragment | None,
    moved: Array,
    difference: BackgroundDifference,
    floor: Floor,
) -> Array:
    """The pixels of a propagated mask that are kept, beside those that the network has found."""
    size, left = int(np.count_nonzero(own)), own & (label_image == 0)
    pixels = np.flatnonzero(left & moved if match else left)
    is_needless = (
        _is_whole(match, size, difference, floor) if match else len(pixels) <= NOT_TAKEN * size
    )
    if is_needless:
        return pixels[:0]
    centre = _centre(match.pixels if match else pixels, difference.cloud)[:, None]
    return np.asarray(
        pixels[((difference.cloud.points(pixels) - centre) ** 2).sum(0) < BODY_RADIUS**2]
    )


def _is_whole(
    body: Fragment, propagated_count: int, difference: BackgroundDifference, floor: Floor
) -> bool:
    large = len(body.pixels) > WHOLE * propagated_count
    return body.score > TRUSTED and (large or _top(body.pixels, difference, floor) > LOW)


def _without_background(
    track: MaskTrack, body: Fragment, difference: BackgroundDifference, moved: Array
) -> Array:
    """The network's mask may spill onto a seat that we saw empty."""
    if not track.proven or body.score > TRUSTED or moved.take(body.pixels).mean() < MOVED:
        return body.pixels
    return np.asarray(body.pixels[difference.in_front.take(body.pixels)])
