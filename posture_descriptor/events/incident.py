"""Somebody is on the floor. That belongs to a place, and outlasts their id and their label."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf

from posture_descriptor.events.bodies import Body
from posture_descriptor.events.places import Place, Sight
from posture_descriptor.results import Event, EventType, Incident, Posture

# All in seconds.
UPRIGHT_FOR, RISEN_FOR = 1.0, 5.0  # that end an incident: standing, or on a seat or crouched
EMPTY_FOR = 1.5
COMES_UP_WITHIN = 6.0  # after a landing that was hidden
LAIN_FOR, CONFIRMED_AFTER, GLIMPSE_KEPT_FOR = 1.5, 2.0, 4.0
GLIMPSES_ADD_UP = 20.0  # for someone first seen down, who may be found only now and then
LOST_FOR = 600.0  # after which an alarmed place that cannot be located any more is given up
PATIENCE = 4  # times on_floor_after, for someone who only sat or knelt down
ON_THE_SPOT = 0.5  # metres
RISE = 0.12  # share of stature that someone who fell must gain to be on a seat


@dataclass(frozen=True)
class Moment:
    """One frame, as incidents see it."""

    stamp_ns: int
    time: float
    elapsed: float  # seconds since the last
    seen: Mapping[int, Body]  # by id
    vanished: Collection[Body]  # unseen for just long enough to judge why
    sight: Sight


@dataclass(eq=False)
class OpenIncident:
    facts: Incident
    place: Place
    label: str  # the person's last
    down_for: float = 0.0  # seconds that they were seen down, and of those, lying
    lain_for: float = 0.0
    lowest_top: float = 0.5
    came_down: bool = False  # they were seen up, so are no thing that is taken for a person
    company: int = 0  # others in view when they were last seen down
    # The rest is of the present tracks, and is not saved.
    person: int | None = None
    bystanders: dict[int, bool] = field(default_factory=dict)  # and whether last seen near
    unseen_for: float = 0.0
    missed_for: float = 0.0  # of those, in plain view, and without having come down
    empty_for: float = 0.0
    risen: float = 0.0  # at 1 they are up
    is_rising: bool = False  # when last seen; and then whether they stood
    was_upright: bool = False

    @property
    def is_confirmed(self) -> bool:
        return self.facts.cause == 'fall' or self.down_for >= CONFIRMED_AFTER

    def observe(self, moment: Moment) -> None:
        body = self._body(moment)
        self.facts = replace(self.facts, in_sight=body is not None)
        if body is None:
            self._observe_the_place(moment)
            return
        self.unseen_for = self.missed_for = self.empty_for = 0.0
        # When the image's edge hides their underside, someone on the floor seems to be on a bed.
        must_gain = 'fall' in self.facts.raised or body.posture.person.cut
        has_gained = not must_gain or body.top > self.lowest_top + RISE
        self.is_rising, self.was_upright = body.is_up and has_gained, body.is_upright
        if self.is_rising:
            needed = UPRIGHT_FOR if body.is_upright else RISEN_FOR
            if not self.facts.raised:  # what is in doubt takes no longer to end than it has lasted
                needed = min(needed, self.down_for + 0.3)
            self.risen += min(moment.elapsed / needed, 0.6)  # so never by one frame alone
        else:
            self._observe_them_down(body, moment)

    def is_over(self, moment: Moment) -> bool:
        if self._has_risen or self.empty_for >= EMPTY_FOR:
            return True
        if self.facts.raised:
            is_lost = self.unseen_for > LOST_FOR and not moment.sight.can_locate(self.place)
            return is_lost and 'on_floor' in self.facts.raised
        if self.down_for < CONFIRMED_AFTER and self._is_attended(moment):
            return True
        body = self._body(moment)
        kept_for = GLIMPSE_KEPT_FOR if self.came_down else GLIMPSES_ADD_UP
        return (
            bool(body and body.is_below_the_floor)  # on their way downstairs
            or self.missed_for > max(2 * self.down_for, kept_for)
            or (self.unseen_for > kept_for and not self.is_confirmed)
        )

    def last_events(self, moment: Moment) -> Iterator[Event]:
        """An empty place is a recovery only if one more is up than was before."""
        up = [body for body in moment.seen.values() if body.is_up]
        if self.facts.raised and self._has_risen:
            body = self._body(moment)
            yield self._event('recovered', body.posture if body else None)
        elif self.facts.raised and self.empty_for and len(up) > self.company:
            nearest = min(up, key=lambda body: body.place.distance_to(self.place))
            yield self._event('recovered', nearest.posture)

    def new_alarms(self, moment: Moment, on_floor_after: float) -> Iterator[Event]:
        facts, body = self.facts, self._body(moment)
        if (body and self.is_rising) or self.missed_for or not (body or self.is_confirmed):
            return
        has_landed = bool(body and body.has_fallen) or facts.seconds >= COMES_UP_WITHIN
        due: dict[EventType, bool] = {
            'fall': facts.cause == 'fall' and has_landed,
            'on_floor': facts.seconds >= on_floor_after * (PATIENCE if facts.cause == 'low' else 1),
        }
        for kind, is_due in due.items():
            if is_due and kind not in facts.raised:
                self.facts = replace(self.facts, raised=(*self.facts.raised, kind))
                yield self._event(kind, body.posture if body else None)

    @property
    def _has_risen(self) -> bool:
        return self.risen >= 1 or (self.was_upright and self.unseen_for > UPRIGHT_FOR)

    def _is_attended(self, moment: Moment) -> bool:
        """Someone is up on the very spot where they vanished: most likely they, with a new id."""
        is_unseen = self._body(moment) is None and self.facts.cause == 'fall'
        return is_unseen and any(
            body.is_up and body.place.distance_to(self.place) < ON_THE_SPOT
            for body in moment.seen.values()
        )

    def _body(self, moment: Moment) -> Body | None:
        return None if self.person is None else moment.seen.get(self.person)

    def _observe_the_place(self, moment: Moment) -> None:
        sight, elapsed = moment.sight, moment.elapsed
        self.unseen_for += elapsed
        is_located = sight.can_locate(self.place)
        is_empty = is_located and sight.is_empty(self.place)
        self.empty_for = self.empty_for + min(elapsed, EMPTY_FOR / 2) if is_empty else 0.0
        is_doubted = is_located and not self.came_down and self.facts.cause != 'fall'
        is_missed = is_doubted and sight.lowest_seen(self.place) < inf
        self.missed_for = self.missed_for + elapsed if is_missed else 0.0
        if is_located:  # so that the signature follows a room that slowly changes
            self.place = sight.place(self.place.xy)

    def _observe_them_down(self, body: Body, moment: Moment) -> None:
        posture, cause = body.posture, self.facts.cause
        self.risen = max(self.risen - moment.elapsed / RISEN_FOR, 0.0)
        self.down_for += moment.elapsed
        self.lain_for += moment.elapsed * body.is_lying
        self.came_down |= body.was_up
        self.lowest_top = min(self.lowest_top, body.top)
        self.place, self.label, self.company = body.place, posture.label, len(moment.seen) - 1
        if body.has_fallen:
            cause = 'fall'
        elif cause == 'low' and self.lain_for >= LAIN_FOR:
            cause = 'lying'
        person = posture.person
        self.facts = replace(
            self.facts,
            position=person.position,
            cause=cause,
            person_id=person.id,
            zones=posture.zones,
        )

    def _event(self, kind: EventType, posture: Posture | None) -> Event:
        facts, key = self.facts, self.facts.event_id(kind)
        if posture is None:
            label = self.label
            return Event(kind, facts.person_id, label, label, 0.0, facts.position, facts.zones, key)
        person, what = posture.person, (posture.label, self.label, posture.confidence)
        return Event(kind, person.id, *what, person.position, posture.zones, key)
