"""Finds the floor and the people in a whole room."""

from posture_descriptor.depth import Frame
from posture_descriptor.people.floor import Floor
from posture_descriptor.people.floor_finder import FloorFinder
from posture_descriptor.people.instances import instances
from posture_descriptor.people.network import Network
from posture_descriptor.people.sightings import Sighting, View, image_rim

PIXELS = 160 * 120


class RoomFinder:
    def __init__(self) -> None:
        self._network = Network()
        self._floors = FloorFinder()

    def find(self, frame: Frame, given: Floor | None) -> View:
        cloud = frame.cloud(PIXELS)
        prediction = self._network.predict(cloud, given or self._floors.floor, 0)
        self._floors.search(cloud, prediction.floor, frame.stamp_ns / 1e9)
        found = [
            item for item in instances(cloud, prediction) if item.score > 0.7 and item.area > 0.06
        ]
        rim = image_rim(cloud.depth.shape)
        sightings = [Sighting.of(id(item), cloud, item.pixels, rim) for item in found]
        floor = given or self._floors.best_guess(0)
        return View(cloud, floor, 'given' if given else self._floors.source, sightings)
