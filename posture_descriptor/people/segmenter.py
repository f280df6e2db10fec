"""Runs the network the right way up, and keeps the floor."""

from functools import cache
from itertools import cycle
from math import inf

import numpy as np

from posture_descriptor.depth.frame import Cloud, Frame
from posture_descriptor.floor.finder import FloorFinder
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.detections import Detection, View
from posture_descriptor.people.network import Network, Prediction
from posture_descriptor.results import FloorSource

SURELY_UPRIGHT = 0.98
# Votes for the present way up, for a square metre of person, and for an image full of floor.
KEPT, PER_AREA, PER_FLOOR = 5.0, 8.0, 16.0
DOUBTED_EVERY = 0.9  # seconds


class Segmenter:
    def __init__(self, network: Network | None = None) -> None:
        self.floors = FloorFinder()
        self._network = network or Network()
        self._quarters = 0
        self._doubted = -inf
        self._mirrors = cycle((False, True))  # so that existence scores average two opinions

    def floor(self, given: Floor | None) -> tuple[Floor, FloorSource]:
        if given:
            return given, 'given'
        return self.floors.best_guess(self._quarters), self.floors.source

    def view(
        self, cloud: Cloud, given: Floor | None, detections: list[Detection], *, seeing: bool = True
    ) -> View:
        error = 0.0 if given else self.floors.error
        return View(cloud, *self.floor(given), detections, seeing, error)

    def segment(self, cloud: Cloud, given: Floor | None, now: float) -> Prediction:
        mirrored = next(self._mirrors)
        if given is None and self.floors.needs_survey(now):
            unaided = self._without_floor(cloud, mirrored, now)
            if unaided.guess:
                self.floors.survey(cloud, unaided.floor, unaided.person > 0.5, unaided.guess, now)
            if self.floors.floor is None:
                return unaided
        floor, _ = self.floor(given)
        if floor.quarters is not None:
            self._quarters = floor.quarters
        prediction = self._network.predict(cloud, floor, self._quarters, mirrored)
        if given is None:
            self.floors.follow(cloud, prediction.floor)
        return prediction

    def _without_floor(self, cloud: Cloud, mirrored: bool, now: float) -> Prediction:
        prediction = self._network.predict(cloud, None, self._quarters, mirrored)
        # Each doubt costs three further passes, so there is one in a while at most.
        if prediction.turns[0] > SURELY_UPRIGHT or now - self._doubted < DOUBTED_EVERY:
            return prediction
        self._doubted = now
        # Each way up has an opinion on all four, and people and floors show best when upright.
        views = [
            prediction if k == self._quarters else self._network.predict(cloud, None, k)
            for k in range(4)
        ]
        votes = sum(np.roll(np.log(view.turns + 0.01), k) for k, view in enumerate(views))
        areas = np.array([cloud.area(np.flatnonzero(view.person > 0.9)) for view in views])
        votes = votes + PER_AREA * areas.clip(0, 0.6) + KEPT * (np.arange(4) == self._quarters)
        votes += PER_FLOOR * np.minimum([view.floor.mean() for view in views], 0.3)
        self._quarters = int(votes.argmax())
        return views[self._quarters]


_spare_network = cache(Network)


def floor_in(frame: Frame) -> Floor | None:
    """From one frame alone."""
    segmenter = Segmenter(_spare_network())
    segmenter.segment(frame.coarse, None, 0.0)
    return segmenter.floors.floor
