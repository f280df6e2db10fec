"""Runs the network the right way up, and keeps the floor."""

from itertools import cycle
from math import atan2, pi

from posture_descriptor.depth.frame import Cloud
from posture_descriptor.people.floor import Floor
from posture_descriptor.people.floor_finder import FloorFinder
from posture_descriptor.people.network import Network, Prediction
from posture_descriptor.results import FloorSource

PIXELS = 160 * 120  # of the cloud that the network is given
SURELY_TURNED = 0.9
STEEP = 0.9  # sine of the pitch past which an image has no way up


class Surveyor:
    def __init__(self) -> None:
        self.floors = FloorFinder()
        self._network = Network()
        self._quarters = 0
        self._mirrors = cycle((False, True))  # so that beliefs average two opinions

    def floor(self, given: Floor | None) -> tuple[Floor, FloorSource]:
        if given:
            return given, 'given'
        return self.floors.best_guess(self._quarters), self.floors.source

    def survey(self, cloud: Cloud, given: Floor | None, now: float) -> Prediction:
        if given is None and self.floors.floor is None:
            prediction = self._without_floor(cloud)
            self.floors.search(cloud, prediction.floor, now)
            if self.floors.floor is None:
                return prediction
        floor, _ = self.floor(given)
        if abs(floor.up[2]) < STEEP:
            self._quarters = round(atan2(floor.up[0], -floor.up[1]) / (pi / 2)) % 4
        prediction = self._network.predict(cloud, floor, self._quarters, next(self._mirrors))
        if given is None:
            self.floors.search(cloud, prediction.floor, now)
        return prediction

    def _without_floor(self, cloud: Cloud) -> Prediction:
        prediction = self._network.predict(cloud, None, self._quarters)
        if prediction.turns[1:].sum() > SURELY_TURNED:
            quarters = (self._quarters + int(prediction.turns.argmax())) % 4
            turned = self._network.predict(cloud, None, quarters)
            if turned.turns[0] > SURELY_TURNED:
                self._quarters, prediction = quarters, turned
        return prediction
