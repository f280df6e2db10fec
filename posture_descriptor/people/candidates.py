"""The masks that may be people: what the network has found, and what it has lost but is still
there. The tracker decides who they are."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people import thresholds as t
from posture_descriptor.people.background import BackgroundDifference
from posture_descriptor.people.detections import FEWEST_POINTS, MAX_PEOPLE
from posture_descriptor.people.fragments import Fragment
from posture_descriptor.people.measures import quantiles, thinned


class Candidate(NamedTuple):
    pixels: Array
    found: int  # how many of them, from the first, are the network's


def candidates(
    difference: BackgroundDifference,
    propagated: Array,
    bodies: list[Fragment],
    trusted: Mapping[int, bool],
    floor: Floor,
) -> list[Candidate]:
    """`trusted` has the labels in `propagated` that are people's, and for each whether that person
    has been seen apart from all others."""
    cloud, moved = difference.cloud, difference.in_front & difference.known
    sizes = np.bincount(propagated[propagated > 0], minlength=MAX_PEOPLE + 1)
    distinct = [label for label, alone in trusted.items() if alone]
    found = [
        (part, body.score) for body in bodies for part in _parted(body, propagated, sizes, distinct)
    ]
    heirs = _heirs([pixels for pixels, _ in found], propagated, sizes, trusted)
    left = propagated.copy()
    for index, (pixels, score) in enumerate(found):
        if index in heirs or score > t.FAINTEST:
            left.put(pixels, 0)

    result = []
    for index, (pixels, score) in enumerate(found):
        extra = pixels[:0]
        if index in heirs:
            label = heirs[index]
            if score < t.PLAIN and moved.take(pixels).mean() > 1 - t.MOSTLY:
                # The mask may have spilled onto a seat that we saw empty.
                pixels = pixels[difference.in_front.take(pixels)]
            # The network seldom misses part of someone upright, but does of someone who lies.
            points = cloud.points(thinned(pixels))
            is_whole = len(pixels) > t.MOSTLY * sizes[label] or _top(points, floor) > t.LOW
            if score < t.PLAIN or not is_whole:
                extra = np.flatnonzero((left == label) & moved)
                extra = extra[_within_a_body(cloud.points(extra), points)]
        elif score <= t.FAINTEST or cloud.area(pixels) < t.SMALLEST:
            continue
        result.append(Candidate(np.append(pixels, extra), len(pixels)))
    for label in trusted.keys() - heirs.values():
        pixels = np.flatnonzero(left == label)
        if len(pixels) > sizes[label] / 2 and cloud.area(pixels) > t.SMALLEST:
            points = cloud.points(pixels)
            result.append(Candidate(pixels[_within_a_body(points, points)], 0))
    return [item for item in result if len(item.pixels) >= FEWEST_POINTS][:MAX_PEOPLE]


def _parted(body: Fragment, propagated: Array, sizes: Array, distinct: list[int]) -> list[Array]:
    """Two people do not become one by touching, as when a helper kneels beside someone."""
    if len(distinct) < 2:
        return [body.pixels]
    labels = propagated.take(body.pixels)
    shared = np.bincount(labels, minlength=len(sizes))
    inside = [n for n in distinct if shared[n] > max(t.MOSTLY * sizes[n], FEWEST_POINTS)]
    if len(inside) < 2:
        return [body.pixels]
    centres = np.array([body.points[:, labels == n].mean(1) for n in inside])
    nearest = ((body.points - centres[..., None]) ** 2).sum(1).argmin(0)
    labels = np.where(np.isin(labels, inside), labels, np.take(inside, nearest))
    return [body.pixels[labels == n] for n in inside]


def _heirs(
    masks: list[Array], propagated: Array, sizes: Array, trusted: Mapping[int, bool]
) -> dict[int, int]:
    """By a mask's index, the label whose other pixels may be added to it."""
    pairs = []
    for index, pixels in enumerate(masks):
        shared = np.bincount(propagated.take(pixels), minlength=len(sizes))
        pairs += [
            (shared[n], index, n)
            for n in trusted
            if shared[n] > t.SAME * min(sizes[n], len(pixels))
        ]
    heirs: dict[int, int] = {}
    for _, index, label in sorted(pairs, reverse=True):
        if label not in heirs.values():
            heirs.setdefault(index, label)
    return heirs


def _top(points: Array, floor: Floor) -> float:
    return quantiles(floor.up @ points, 0.97)[0] + floor.height


def _within_a_body(points: Array, body: Array) -> Array:
    return np.asarray(((points - body.mean(1, keepdims=True)) ** 2).sum(0) < t.BODY_RADIUS**2)
