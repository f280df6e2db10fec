"""The finder for depth that holds one person and nothing else."""

import numpy as np

from posture_descriptor.depth import Frame
from posture_descriptor.people.floor import ASSUMED_HEIGHT, Floor
from posture_descriptor.people.measures import quantiles
from posture_descriptor.people.sightings import FEWEST_POINTS, Sighting, View, image_rim

PIXELS = 320 * 240


class SegmentedFinder:
    def __init__(self) -> None:
        self._floor = Floor.under(ASSUMED_HEIGHT)

    def find(self, frame: Frame, given: Floor | None) -> View:
        cloud = frame.cloud(PIXELS)
        pixels = np.flatnonzero(cloud.valid)
        sightings = []
        if len(pixels) >= FEWEST_POINTS:
            sightings.append(Sighting.of(0, cloud, pixels, image_rim(cloud.depth.shape)))
            # A level camera, and a floor at the person's lowest point unless that is out of view.
            (lowest,) = quantiles(sightings[0].points[1], 0.995)
            feet_cut = np.count_nonzero(cloud.valid[-1]) > 2
            self._floor = Floor.under(max(lowest, self._floor.height) if feet_cut else lowest)
        return View(cloud, given or self._floor, 'given' if given else 'assumed', sightings)
