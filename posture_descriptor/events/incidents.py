"""Somebody is on the floor. That belongs to a place, and outlasts their id and their label."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from uuid import uuid4

from posture_descriptor.events.bodies import Body
from posture_descriptor.events.coverage import HEIGHTS
from posture_descriptor.events.places import Place, Sight
from posture_descriptor.results import Cause, Event, EventType, Incident, Posture

REACH = 1.2  # metres from the place within which a new id may be the same person
# All in seconds.
UPRIGHT_FOR, RISEN_FOR = 1.0, 5.0  # that end an incident: standing, or on a seat or crouched
EMPTY_FOR = 1.5
COMES_UP_WITHIN = 6.0  # after a landing that was hidden
LAIN_FOR, CONFIRMED_AFTER, GLIMPSE_KEPT_FOR = 1.5, 2.0, 4.0
LOST_FOR = 600.0  # after which an alarmed place that cannot be located any more is given up
PATIENCE = 4  # times on_floor_after, for someone who only sat or knelt down
RISE = 0.12  # share of stature that someone who fell must gain to be on a seat


@dataclass(eq=False)
class OpenIncident:
    facts: Incident
    place: Place
    label: str  # the person's last
    down_for: float = 0.0  # seconds that they were seen down, and of those, lying
    lain_for: float = 0.0
    lowest_top: float = inf
    company: int = 0  # others in view when they were last seen down
    # The rest is of the present tracks, and is not saved.
    person: int | None = None
    bystanders: dict[int, bool] = field(default_factory=dict)  # and whether last seen near
    unseen_for: float = 0.0
    empty_for: float = 0.0
    risen: float = 0.0  # at 1 they are up
    left_upright: bool = False  # when last seen

    @property
    def is_confirmed(self) -> bool:
        return bool(self.facts.raised) or self.down_for >= CONFIRMED_AFTER

    def event(self, kind: EventType, posture: Posture | None) -> Event:
        facts = self.facts
        label, confidence = (posture.label, posture.confidence) if posture else (self.label, 0.0)
        return Event(
            kind,
            posture.person.id if posture else facts.person_id,
            label,
            self.label,
            confidence,
            posture.person.position if posture else facts.position,
            posture.zones if posture else facts.zones,
            facts.event_id(kind),
        )


@dataclass(frozen=True)
class Moment:
    """One frame, as incidents see it."""

    stamp_ns: int
    time: float
    elapsed: float  # seconds since the last
    seen: Mapping[int, Body]  # by id
    vanished: Collection[Body]  # unseen for just long enough to judge why
    sight: Sight


class Incidents:
    def __init__(self) -> None:
        self.open: list[OpenIncident] = []

    def forget_ids(self) -> None:
        for incident in self.open:
            incident.person, incident.bystanders = None, {}

    def resume(self, saved: Iterable[OpenIncident], missed: float) -> None:
        """They stand in for any that were opened since the restart."""
        self.open = [
            replace(item, facts=replace(item.facts, seconds=item.facts.seconds + missed))
            for item in saved
        ]
        self.forget_ids()

    def update(
        self, moment: Moment, on_floor_after: float, is_exempt: Callable[[float, float], bool]
    ) -> list[Event]:
        """`is_exempt` says of a place whether lying there is normal."""
        for incident in self.open:
            incident.facts = replace(
                incident.facts, seconds=incident.facts.seconds + moment.elapsed
            )
        self._associate(moment)
        events: list[Event] = []
        for incident in list(self.open):
            body = None if incident.person is None else moment.seen.get(incident.person)
            _observe(incident, body, moment)
            if is_exempt(*incident.place.xy.tolist()):
                self.open.remove(incident)
            elif ending := _ending(incident, body, moment):
                self.open.remove(incident)
                events += ending[0]
            else:
                events += _alarms(incident, body, on_floor_after)
        return events

    def _associate(self, moment: Moment) -> None:
        """Gives each incident its person, and each further person who is down an incident."""
        seen, sight = moment.seen, moment.sight
        for incident in sorted(self.open, key=lambda item: item.unseen_for):
            taken = {other.person for other in self.open if other is not incident}
            _find_person(incident, {k: body for k, body in seen.items() if k not in taken}, sight)
            for key, body in seen.items():
                is_near = body.place.distance_to(incident.place) < REACH
                is_known = key in incident.bystanders or incident.person in seen or not is_near
                if key != incident.person and is_known and sight.can_locate(incident.place):
                    incident.bystanders[key] = is_near
        taken = {incident.person for incident in self.open}
        dropped = [body for body in moment.vanished if body.dropped_out_of_sight(sight)]
        for body in (
            *(x for x in seen.values() if x.is_down and not x.is_below_the_floor),
            *dropped,
        ):
            if body.posture.person.id not in taken:
                self.open.append(_opened(body, moment, 'fall' if body in dropped else 'low'))
            elif body in dropped:
                (own,) = (item for item in self.open if item.person == body.posture.person.id)
                own.facts = replace(own.facts, cause='fall')


def _opened(body: Body, moment: Moment, cause: Cause) -> OpenIncident:
    person = body.posture.person
    seconds = moment.time - (body.seen_at if body.down_since is None else body.down_since)
    start_ns = moment.stamp_ns - round(seconds * 1e9)
    facts = Incident(
        str(uuid4()), person.position, start_ns, seconds, cause, True, person.id, body.posture.zones
    )
    place = body.place
    # Whoever has turned up since may be the same person under a new id.
    others = {
        key: other.place.distance_to(place) < REACH
        for key, other in moment.seen.items()
        if other is not body and other.first_seen_at <= body.seen_at
    }
    return OpenIncident(
        facts, place, body.posture.label, company=len(others), person=person.id, bystanders=others
    )


def _find_person(incident: OpenIncident, seen: Mapping[int, Body], sight: Sight) -> None:
    own = None if incident.person is None else seen.get(incident.person)
    if own and not own.is_up:
        return
    located = sight.can_locate(incident.place)
    gaps = {key: body.place.distance_to(incident.place) for key, body in seen.items()}
    strangers = [
        key
        for key in sorted(gaps, key=gaps.__getitem__)
        if key != incident.person and key not in incident.bystanders
    ]
    # Where the camera has moved, whoever is down may be them, and must not wait all over again.
    anywhere = not located and 'on_floor' not in incident.facts.raised
    down = [k for k in strangers if not seen[k].is_up and (anywhere or gaps[k] < REACH)]
    up = [k for k in strangers if seen[k].is_up and located and gaps[k] < REACH]
    # A helper whose mask merged with theirs, or who knelt out of sight, rises under any id.
    missing = [key for key, is_near in incident.bystanders.items() if is_near and key not in seen]
    if down:
        if own and incident.person is not None:
            incident.bystanders[incident.person] = True
        incident.person, incident.risen = down[0], 0.0
    elif missing and (own or up):
        del incident.bystanders[missing[0]]
        incident.bystanders[up[0] if up else own.posture.person.id] = True  # type: ignore[union-attr]
        incident.person = incident.person if up else None
    elif up and not own and sight.lowest_seen(incident.place) > HEIGHTS[0]:
        # In the open there is no need to guess: the place will be seen empty.
        incident.person = up[0]


def _observe(incident: OpenIncident, body: Body | None, moment: Moment) -> None:
    elapsed, facts = moment.elapsed, incident.facts
    incident.unseen_for = 0.0 if body else incident.unseen_for + elapsed
    located = body is None and moment.sight.can_locate(incident.place)
    is_empty = located and moment.sight.is_empty(incident.place)
    incident.empty_for = incident.empty_for + min(elapsed, EMPTY_FOR / 2) if is_empty else 0.0
    if body is None:
        incident.facts = replace(facts, in_sight=False)
        if located:  # so that the signature follows a room that slowly changes
            incident.place = moment.sight.place(incident.place.xy)
        return
    posture, cause = body.posture, facts.cause
    has_risen = body.is_up and (cause != 'fall' or body.top > min(incident.lowest_top, 0.5) + RISE)
    incident.left_upright = body.is_upright
    if body.is_upright or has_risen:
        # What is still in doubt takes no longer to end than it has lasted.
        needed = UPRIGHT_FOR if body.is_upright else RISEN_FOR
        needed = needed if facts.raised else min(needed, incident.down_for + 0.3)
        incident.risen += min(elapsed / needed, 0.6)
        incident.facts = replace(facts, in_sight=True)
        return
    incident.risen = max(incident.risen - elapsed / RISEN_FOR, 0.0)
    incident.company = len(moment.seen) - 1
    incident.down_for += elapsed
    incident.lain_for += elapsed * body.is_lying
    incident.lowest_top = min(incident.lowest_top, body.top)
    incident.place, incident.label = body.place, posture.label
    if body.has_fallen:
        cause = 'fall'
    elif cause == 'low' and incident.lain_for >= LAIN_FOR:
        cause = 'lying'
    incident.facts = replace(
        facts,
        position=posture.person.position,
        cause=cause,
        in_sight=True,
        person_id=posture.person.id,
        zones=posture.zones,
    )


def _ending(incident: OpenIncident, body: Body | None, moment: Moment) -> tuple[list[Event]] | None:
    """None while it goes on."""
    facts, risen = incident.facts, body.posture if body else None
    if incident.risen >= 1 or (incident.left_upright and incident.unseen_for > UPRIGHT_FOR):
        return ([incident.event('recovered', risen)] if facts.raised else [],)
    if incident.empty_for >= EMPTY_FOR:
        up = [other for other in moment.seen.values() if other.is_up]
        if not facts.raised or len(up) <= incident.company:
            return ([],)
        nearest = min(up, key=lambda other: other.place.distance_to(incident.place))
        return ([incident.event('recovered', nearest.posture)],)
    if body and body.is_below_the_floor and facts.cause != 'fall':  # on their way downstairs
        return ([],)
    was_a_glimpse = not incident.is_confirmed and facts.cause != 'fall'
    if was_a_glimpse and incident.unseen_for > GLIMPSE_KEPT_FOR:
        return ([],)
    is_lost = incident.unseen_for > LOST_FOR and not moment.sight.can_locate(incident.place)
    return ([],) if is_lost and 'on_floor' in facts.raised else None


def _alarms(incident: OpenIncident, body: Body | None, on_floor_after: float) -> Iterator[Event]:
    facts = incident.facts
    if body and body.is_up and incident.risen:
        return
    has_landed = bool(body and body.has_fallen) or facts.seconds >= COMES_UP_WITHIN
    due: dict[EventType, bool] = {
        'fall': facts.cause == 'fall' and has_landed,
        'on_floor': facts.seconds >= on_floor_after * (PATIENCE if facts.cause == 'low' else 1),
    }
    for kind, is_due in due.items():
        if is_due and kind not in facts.raised:
            incident.facts = replace(incident.facts, raised=(*incident.facts.raised, kind))
            yield incident.event(kind, body.posture if body else None)
