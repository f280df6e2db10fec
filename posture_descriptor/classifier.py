"""The second pipeline stage: descriptors in, labels and events out."""

from dataclasses import dataclass, field, replace

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.people.tracks import ID_KEPT_FOR
from posture_descriptor.postures.events import Watcher
from posture_descriptor.postures.model import Model
from posture_descriptor.postures.steadying import Steadier
from posture_descriptor.postures.zones import Zones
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
class _Memory:
    steadier: Steadier
    spotter: Spotter | None
    watcher: Watcher = field(default_factory=Watcher)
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
        self._people: dict[int, _Memory] = {}
        self._scene: Scene | None = None

    def classify(self, description: Description) -> Report:
        self.model.check_grid(description.grid)
        scene = description.scene
        probabilities = self._probabilities(description.descriptors)
        self._forget(scene)
        postures: list[Posture] = []
        events: list[Event] = []
        for descriptor, chances in zip(description.descriptors, probabilities, strict=True):
            memory = self._memory(descriptor.person, scene)
            if not any(zone.ignored for zone in memory.zones):
                posture = self._posture(descriptor.person, chances, memory)
                events += self._events(posture, memory, scene)
                events += _actions(posture, descriptor.occupancy, memory)
                time_on_floor = memory.watcher.time_on_floor(scene.stamp)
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
                key: memory
                for key, memory in self._people.items()
                if last.stamp - memory.stamp <= ID_KEPT_FOR
            }

    def _memory(self, person: Person, scene: Scene) -> _Memory:
        if person.id not in self._people:
            spotter = Spotter(self._actions) if self._actions else None
            self._people[person.id] = _Memory(Steadier(self.model.labels, self._settings), spotter)
        memory = self._people[person.id]
        x, y, _ = person.position if scene.fixed else person.cylinder.base
        memory.zones, memory.stamp = self._zones.around(x, y, memory.zones), scene.stamp
        return memory

    def _posture(self, person: Person, chances: Array, memory: _Memory) -> Posture:
        frame_label = self.model.labels[int(chances.argmax())]
        if person.seen and person.point_count < SURE_FROM:
            chances = chances * (person.point_count / SURE_FROM)
        label, confidence = memory.steadier.update(chances, memory.stamp)
        return Posture(person, label, confidence, frame_label, tuple(z.name for z in memory.zones))

    def _events(self, posture: Posture, memory: _Memory, scene: Scene) -> list[Event]:
        person, watcher = posture.person, memory.watcher
        previous = watcher.last_label
        types: list[EventType] = ['posture_changed'] if watcher.label_changed(posture.label) else []
        if scene.floor_source == 'assumed':
            watcher.descent.forget()
        elif person.seen:
            height = float(scene.floor_pose.inverse.apply(np.array(person.position))[2])
            resting = any(zone.resting for zone in memory.zones)
            types += watcher.update(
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


def _actions(posture: Posture, occupancy: Array, memory: _Memory) -> list[Event]:
    person, spotter = posture.person, memory.spotter
    return [
        Event('action', person.id, label, posture.label, confidence, person.position, posture.zones)
        for label, confidence in (spotter.update(occupancy, memory.stamp) if spotter else ())
    ]
