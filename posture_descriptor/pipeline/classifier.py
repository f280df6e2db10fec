"""The second pipeline stage: descriptors in, labels and events out."""

from copy import copy
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.clock import LONGEST_GAP, Clock
from posture_descriptor.errors import InputError
from posture_descriptor.events.bodies import Body
from posture_descriptor.events.fall_detection import FallDetectionMonitor
from posture_descriptor.events.incident import Moment
from posture_descriptor.events.incident_state import IncidentState
from posture_descriptor.events.incidents import Incidents
from posture_descriptor.events.places import Sight
from posture_descriptor.events.stance import stance_probabilities
from posture_descriptor.events.zones import Zones
from posture_descriptor.people.motion_gate import is_due
from posture_descriptor.people.thresholds import ID_KEPT_FOR
from posture_descriptor.postures.doubt import doubted
from posture_descriptor.postures.model import Model
from posture_descriptor.postures.smoothing import LabelSmoother
from posture_descriptor.results import (
    UNKNOWN,
    WATCHING,
    Action,
    Description,
    Event,
    EventType,
    Incident,
    Person,
    Posture,
    Report,
    Scene,
    Zone,
)
from posture_descriptor.sequences.actions import ActionModel, check_action_grid
from posture_descriptor.sequences.spotting import Spotted, Spotter
from posture_descriptor.settings import ClassifySettings

SURE_FROM = 60  # points; with fewer, the model's confidence is discounted
GONE_AFTER = 0.9  # seconds unseen, by when the coverage shows the place without them
RESUMED_WITHIN = 5.0  # seconds of a sound view, which may at first be blocked by someone


@dataclass
class _Track:
    smoother: LabelSmoother
    spotter: Spotter | None
    zones: list[Zone] = field(default_factory=list)
    label: str = UNKNOWN  # the last one that was known
    time: float = 0.0


class Classifier:
    def __init__(
        self,
        model: Model,
        settings: ClassifySettings | None = None,
        saved: IncidentState | None = None,
    ) -> None:
        """`saved` is an earlier `state()`, which is taken up if the view is the same."""
        self._saved = saved if saved and saved.incidents else None
        self._saved_waits = 0.0
        self._clock, self._monitor, self._incidents = Clock(), FallDetectionMonitor(), Incidents()
        self._bodies: dict[int, Body] = {}
        self._last: tuple[Report, Sight] | None = None
        self.configure(model, settings or ClassifySettings())

    def configure(self, model: Model, settings: ClassifySettings) -> None:
        """Labels start afresh, and incidents go on. On an error nothing changes."""
        zones, actions = Zones(settings), None
        if settings.action_model:
            actions = ActionModel.load(settings.action_model)
            check_action_grid(model.grid)
        self.model, self._settings, self._zones, self._actions = model, settings, zones, actions
        self._tracks: dict[int, _Track] = {}
        self._gist: object = None

    def state(self) -> IncidentState | None:
        """What is worth keeping across a restart."""
        if self._last is None or (self._saved and not self._incidents.open):
            return self._saved
        report, sight = self._last
        incidents = tuple(map(copy, self._incidents.open))
        return IncidentState(report.scene.stamp_ns, sight.place(np.zeros(2)), incidents)

    @property
    def incidents(self) -> tuple[Incident, ...]:
        """Saved ones count as open until the view shows that they are of another place."""
        saved = self._saved.incidents if self._saved else ()
        return tuple(item.facts for item in self._incidents.open or saved)

    def classify(self, description: Description) -> Report:
        self.model.check_grid(description.grid)
        scene, last = description.scene, self._last and self._last[0]
        is_reset = last is not None and last.scene.resets != scene.resets
        now, kind = self._clock.tick(scene.stamp_ns, lambda: is_reset)
        if kind == 'late' and last and not is_reset:
            return replace(last, scene=scene, events=(), time=now)
        before, gist = last.time if last else now, _gist(description)
        is_repeat = kind == 'next' and gist == self._gist
        if last and is_repeat and not is_due(before, now, self._clock.period):
            return _repeated(last, description, now)
        cells = _occupancies(description)
        self._gist = gist
        if kind == 'restart':
            self._incidents, self._monitor = Incidents(), FallDetectionMonitor()
        self._forget(before, is_reset)
        postures, events = self._label(description, cells, now)
        sight = Sight(scene, description.coverage)
        self._resume(description, sight, now - before)
        for body in self._bodies.values() if kind == 'jump' else ():
            body.descent.note_a_jump()
        seen = self._see(postures, cells, sight)
        vanished = [b for b in self._bodies.values() if before < b.seen_at + GONE_AFTER <= now]
        moment = Moment(scene.stamp_ns, now, now - before, seen, vanished, sight)
        events += self._incidents.update(
            moment, self._settings.on_floor_after, self._zones.is_lying_normal_at
        )
        seconds = {item.person: item.facts.seconds for item in self._incidents.open}
        timed = [replace(p, time_on_floor=seconds.get(p.person.id, 0.0)) for p in postures.values()]
        trouble = description.coverage.trouble if description.coverage else WATCHING
        report = Report(
            scene,
            self.model.labels,
            tuple(timed),
            self._zones.occupied_by(timed),
            tuple(events),
            self.incidents,
            self._monitor.update(scene, trouble, self._clock),
            now,
        )
        self._last = report, sight
        return report

    def _forget(self, last_time: float, is_reset: bool) -> None:
        """By the last frame, not this one: nobody has left merely because the camera paused."""
        oldest = np.inf if is_reset else last_time - ID_KEPT_FOR
        self._tracks = {key: item for key, item in self._tracks.items() if item.time >= oldest}
        self._bodies = {key: item for key, item in self._bodies.items() if item.seen_at >= oldest}
        if is_reset:
            self._incidents.forget_ids()

    def _resume(self, description: Description, sight: Sight, elapsed: float) -> None:
        saved, coverage = self._saved, description.coverage
        if saved is None or coverage is None or not description.scene.seeing:
            return
        self._saved_waits += elapsed
        if saved.applies_to(sight.place(np.zeros(2)), coverage):
            missed = (description.scene.stamp_ns - saved.stamp_ns) / 1e9 - elapsed
            self._incidents.resume(saved.incidents, missed if 0 < missed < 6 * LONGEST_GAP else 0.0)
            self._saved = None
        elif self._saved_waits > RESUMED_WITHIN:
            self._saved = None

    def _label(
        self, description: Description, cells: Array, now: float
    ) -> tuple[dict[int, Posture], list[Event]]:
        """By index into the descriptors, without those in ignored zones."""
        postures, events = {}, []
        error = description.coverage.floor_error if description.coverage else 0.0
        # In one batch, so that the model's weights are read once a frame.
        for index, chances in enumerate(self.model.probabilities(cells) if len(cells) else ()):
            person = description.descriptors[index].person
            track = self._track(person, description.scene, now)
            if any(zone.ignored for zone in track.zones):
                continue
            best = self.model.labels[int(chances.argmax())]
            if error and description.scene.floor_source == 'assumed':
                chances = doubted(self.model, cells[index], chances, error, person.cylinder.height)
            postures[index] = posture = self._posture(person, best, chances, track)
            if posture.label not in (UNKNOWN, track.label):
                change = posture.label, posture.confidence
                events.append(_event('posture_changed', posture, *change, track.label))
                track.label = posture.label
            for spotted in track.spotter.update(cells[index], now) if track.spotter else ():
                events.append(_action(spotted, posture, description.scene.stamp_ns, now))
        return postures, events

    def _track(self, person: Person, scene: Scene, now: float) -> _Track:
        if person.id not in self._tracks:
            smoother = LabelSmoother(self.model.labels, self._settings)
            spotter = Spotter(self._actions) if self._actions else None
            self._tracks[person.id] = _Track(smoother, spotter)
        track = self._tracks[person.id]
        track.zones, track.time = self._zones.around(*scene.place_of(person), track.zones), now
        return track

    def _posture(self, person: Person, frame_label: str, chances: Array, track: _Track) -> Posture:
        if person.seen and person.point_count < SURE_FROM:
            chances = chances * (person.point_count / SURE_FROM)
        label, confidence = track.smoother.update(chances, track.time)
        return Posture(person, label, confidence, frame_label, tuple(z.name for z in track.zones))

    def _see(self, postures: dict[int, Posture], cells: Array, sight: Sight) -> dict[int, Body]:
        """Those whose height above the floor is known, by id."""
        indices = [index for index, posture in postures.items() if posture.person.seen]
        if sight.scene.floor_source == 'assumed':
            self._bodies = {}
            return {}
        seen, now, before = {}, self._clock.time, self._last[0].time if self._last else 0.0
        together = {key for key, body in self._bodies.items() if body.seen_at == before}
        for own, other in permutations([postures[index].person for index in indices], 2):
            if own.id in self._bodies and not {own.id, other.id} <= together:
                self._bodies[own.id].meet(other)
        stances = stance_probabilities(cells[indices]) if indices else ()
        for index, chances in zip(indices, stances, strict=True):
            posture = postures[index]
            key = posture.person.id
            seen[key] = self._bodies[key] = self._bodies.get(key) or Body(posture, now)
            seen[key].see(posture, cells[index], chances, sight, now)
        return seen


def _gist(description: Description) -> object:
    """What stays the same while the first stage only moves people on."""
    scene, coverage = description.scene, description.coverage
    people = [
        (x.person.id, x.person.seen, x.person.top_height, x.occupancy.tobytes())
        for x in description.descriptors
    ]
    return people, scene.seeing, scene.floor_source, scene.resets, coverage and coverage.stamp_ns


def _repeated(last: Report, description: Description, now: float) -> Report:
    people = {item.person.id: item.person for item in description.descriptors}
    postures = tuple(replace(item, person=people[item.person.id]) for item in last.postures)
    return replace(last, scene=description.scene, postures=postures, events=(), time=now)


def _occupancies(description: Description) -> Array:
    cells = np.array([item.occupancy for item in description.descriptors], np.float32)
    cells = cells.reshape(-1, *description.grid.shape)
    sound = (cells.min((1, 2, 3), initial=0) >= 0) & (abs(cells.sum((1, 2, 3)) - 1) < 0.01)
    if not sound.all():
        person = description.descriptors[int(sound.argmin())].person
        raise InputError(f'the occupancy of person {person.id} is not shares that sum to 1')
    return cells


def _action(spotted: Spotted, posture: Posture, stamp_ns: int, now: float) -> Event:
    start_ns, end_ns = (stamp_ns - round((now - t) * 1e9) for t in (spotted.start, spotted.end))
    event = _event('action', posture, spotted.label, spotted.confidence, posture.label)
    return replace(event, action=Action(start_ns, end_ns, spotted.repetition))


def _event(
    kind: EventType, posture: Posture, label: str, confidence: float, previous: str
) -> Event:
    person = posture.person
    return Event(kind, person.id, label, previous, confidence, person.position, posture.zones)
