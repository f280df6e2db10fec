"""What one pass of the network tells of a candidate."""

from math import dist

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.background import BackgroundDifference
from posture_descriptor.people.candidates import Candidate
from posture_descriptor.people.detections import Cues
from posture_descriptor.people.measures import quantiles, spread
from posture_descriptor.people.network import Prediction

SAMPLE = 200


def cues_of(
    found: list[Candidate],
    difference: BackgroundDifference,
    prediction: Prediction,
    floor: Floor,
    rim: Array,
) -> list[Cues]:
    cloud, result, centres = difference.cloud, [], []
    for candidate in found:
        pixels = candidate.pixels[:: 1 + len(candidate.pixels) // SAMPLE]
        optical, scores = cloud.points(pixels), prediction.person.take(pixels)
        points = floor.camera_pose.apply(optical)
        votes = optical + prediction.offsets_at(pixels)
        known, in_front, changed = (
            image.take(pixels)
            for image in (difference.known, difference.in_front, difference.changed)
        )
        bottom, top = quantiles(points[2], 0.03, 0.97)
        centres.append([cv2.mean(row)[0] for row in points])
        result.append(Cues(
            cv2.mean(scores)[0], quantiles(scores, 0.75)[0],
            candidate.found / len(candidate.pixels),
            _share(known & in_front), _share(known & ~in_front), _share(changed & known),
            cloud.area(candidate.pixels) ** 0.5, top, bottom,
            spread(points[:2]), float(optical[2, 0]),
            spread(votes),
            float(rim.take(candidate.pixels).any()), 0.0,
        ))  # fmt: skip
    clearances = (
        min([1.5] + [
            dist(centre, place)
            for other, place in zip(result, centres, strict=True)
            if other.size > own.size and other.score > 0.5
        ])
        for own, centre in zip(result, centres, strict=True)
    )  # fmt: skip
    return [own._replace(clearance=gap) for own, gap in zip(result, clearances, strict=True)]


def _share(marked: Array) -> float:
    return np.count_nonzero(marked) / len(marked)
