"""The second pipeline stage: descriptors in, labels and events out."""

from dataclasses import dataclass, field, replace

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.events.falls import FallDetector
from posture_descriptor.events.zones import Zones
from posture_descriptor.people.tracks import ID_KEPT_FOR
from posture_descriptor.postures.model import Model
from posture_descriptor.postures.smoothing import LabelSmoother
from posture_descriptor.results import (
    Description,
    Descriptor,
    Event,
    EventType,
    Person,
    Posture,
    Report,
    Scene,
    Zone,
)
from posture_descriptor.sequences.actions import ActionModel, check_action_grid
from posture_descriptor.sequences.spotting import Spotter
from posture_descriptor.settings import ClassifySettings

SURE_FROM = 60  # points; with fewer, the model's confidence is discounted
RESTART = 0.45  # seconds back in time


@dataclass
class _Track:
    smoother: LabelSmoother
    spotter: Spotter | None
    detector: FallDetector = field(default_factory=FallDetector)
    zones: list[Zone] = field(default_factory=list)
    stamp: float = 0.0


class Classifier:
    def __init__(self, model: Model, settings: ClassifySettings | None = None) -> None:
        self.model = model
        self._settings = settings or ClassifySettings()
        self._zones = Zones(self._settings)
        self._actions = None
        if self._settings.action_model:
            self._actions = ActionModel.load(self._settings.action_model)
            check_action_grid(model.grid)
        self._people: dict[int, _Track] = {}
        self._scene: Scene | None = None

    def classify(self, description: Description) -> Report:
        self.model.check_grid(description.grid)
        scene = description.scene
        probabilities = self._probabilities(description.descriptors)
        self._forget(scene)
        postures: list[Posture] = []
        events: list[Event] = []
        for descriptor, chances in zip(description.descriptors, probabilities, strict=True):
            track = self._track(descriptor.person, scene)
            if not any(zone.ignored for zone in track.zones):
                posture = self._posture(descriptor.person, chances, track)
                events += self._events(posture, track, scene)
                events += _actions(posture, descriptor.occupancy, track)
                time_on_floor = track.detector.time_on_floor(scene.stamp)
                postures.append(replace(posture, time_on_floor=time_on_floor))
        zones = self._zones.occupied_by(postures)
        return Report(scene, self.model.labels, tuple(postures), zones, tuple(events))

    def _probabilities(self, descriptors: tuple[Descriptor, ...]) -> Array:
        """People x labels, in one batch, so that the model's weights are read once a frame."""
        if not descriptors:
            return np.empty((0, len(self.model.labels)))
        cells = np.array([item.occupancy for item in descriptors])
        sound = (cells.min((1, 2, 3)) >= 0) & (abs(cells.sum((1, 2, 3)) - 1) < 0.01)
        if not sound.all():
            person = descriptors[int(sound.argmin())].person
            raise InputError(f'the occupancy of person {person.id} is not shares that sum to 1')
        return self.model.probabilities(cells)

    def _forget(self, scene: Scene) -> None:
        last, self._scene = self._scene, scene
        if last is None or last.resets != scene.resets or scene.stamp < last.stamp - RESTART:
            self._people.clear()
        else:
            self._people = {
                key: track
                for key, track in self._people.items()
                if last.stamp - track.stamp <= ID_KEPT_FOR
            }

    def _track(self, person: Person, scene: Scene) -> _Track:
        if person.id not in self._people:
            spotter = Spotter(self._actions) if self._actions else None
            self._people[person.id] = _Track(
                LabelSmoother(self.model.labels, self._settings), spotter
            )
        track = self._people[person.id]
        x, y, _ = person.position if scene.fixed else person.cylinder.base
        track.zones, track.stamp = self._zones.around(x, y, track.zones), scene.stamp
        return track

    def _posture(self, person: Person, chances: Array, track: _Track) -> Posture:
        frame_label = self.model.labels[int(chances.argmax())]
        if person.seen and person.point_count < SURE_FROM:
            chances = chances * (person.point_count / SURE_FROM)
        label, confidence = track.smoother.update(chances, track.stamp)
        return Posture(person, label, confidence, frame_label, tuple(z.name for z in track.zones))

    def _events(self, posture: Posture, track: _Track, scene: Scene) -> list[Event]:
        person, detector = posture.person, track.detector
        previous = detector.last_label
        types: list[EventType] = (
            ['posture_changed'] if detector.label_changed(posture.label) else []
        )
        if scene.floor_source == 'assumed':
            detector.descent.forget()
        elif person.seen:
            height = float(scene.floor_pose.inverse.apply(np.array(person.position))[2])
            resting = any(zone.resting for zone in track.zones)
            types += detector.update(
                posture, height, scene.stamp, resting, self._settings.on_floor_after
            )
        return [
            Event(
                kind,
                person.id,
                posture.label,
                previous,
                posture.confidence,
                person.position,
                posture.zones,
            )
            for kind in types
        ]


def _actions(posture: Posture, occupancy: Array, track: _Track) -> list[Event]:
    person, spotter = posture.person, track.spotter
    return [
        Event('action', person.id, label, posture.label, confidence, person.position, posture.zones)
        for label, confidence in (spotter.update(occupancy, track.stamp) if spotter else ())
    ]
