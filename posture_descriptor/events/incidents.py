"""Opens and closes incidents, and decides whose each one is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from uuid import uuid4

from posture_descriptor.events.bodies import Body
from posture_descriptor.events.coverage import HEIGHTS
from posture_descriptor.events.incident import Moment, OpenIncident
from posture_descriptor.events.places import Sight
from posture_descriptor.results import Cause, Event, Incident

REACH = 1.2  # metres from the place within which a new id may be the same person


class Incidents:
    def __init__(self) -> None:
        self.open: list[OpenIncident] = []

    def forget_ids(self) -> None:
        for incident in self.open:
            incident.person, incident.bystanders = None, {}

    def resume(self, saved: Iterable[OpenIncident], missed: float) -> None:
        """They stand in for any that were opened since the restart."""
        self.open = [replace(item) for item in saved]
        self._age(missed)
        self.forget_ids()

    def update(
        self, moment: Moment, on_floor_after: float, is_exempt: Callable[[float, float], bool]
    ) -> list[Event]:
        """`is_exempt` says of a place whether lying there is normal."""
        self._age(moment.elapsed)
        for incident in sorted(self.open, key=lambda item: item.unseen_for):
            taken = {other.person for other in self.open if other is not incident}
            free = {key: body for key, body in moment.seen.items() if key not in taken}
            _find_person(incident, free, moment.sight)
            _note_bystanders(incident, moment)
        self._open_new(moment)
        events: list[Event] = []
        for incident in list(self.open):
            incident.observe(moment)
            if is_exempt(*incident.place.xy.tolist()) or incident.is_over(moment):
                self.open.remove(incident)
                events += incident.last_events(moment)
            else:
                events += incident.new_alarms(moment, on_floor_after)
        return events

    def _age(self, seconds: float) -> None:
        for incident in self.open:
            incident.facts = replace(incident.facts, seconds=incident.facts.seconds + seconds)

    def _open_new(self, moment: Moment) -> None:
        theirs = {incident.person: incident for incident in self.open}
        for key, body in moment.seen.items():
            if body.is_down and not body.is_below_the_floor and key not in theirs:
                self.open.append(_opened(body, moment, 'low'))
        for body in moment.vanished:
            if body.dropped_out_of_sight(moment.sight):
                if own := theirs.get(body.posture.person.id):
                    own.facts = replace(own.facts, cause='fall')
                else:
                    self.open.append(_opened(body, moment, 'fall'))


def _opened(body: Body, moment: Moment, cause: Cause) -> OpenIncident:
    posture, person = body.posture, body.posture.person
    seconds = moment.time - (body.seen_at if body.down_since is None else body.down_since)
    start_ns = moment.stamp_ns - round(seconds * 1e9)
    facts = Incident(
        str(uuid4()), person.position, start_ns, seconds, cause, True, person.id, posture.zones
    )
    # Whoever has turned up since may be the same person under a new id.
    others = {
        key: other.place.distance_to(body.place) < REACH
        for key, other in moment.seen.items()
        if other is not body and other.first_seen_at <= body.seen_at
    }
    return OpenIncident(
        facts, body.place, posture.label, company=len(others), person=person.id, bystanders=others
    )


def _find_person(incident: OpenIncident, seen: Mapping[int, Body], sight: Sight) -> None:
    own = incident.person if incident.person in seen else None
    if own is not None and not seen[own].is_up:
        return
    is_located = sight.can_locate(incident.place)
    gaps = {key: body.place.distance_to(incident.place) for key, body in seen.items()}
    strangers = sorted(set(seen) - {own, *incident.bystanders}, key=gaps.__getitem__)
    # Where the camera has moved, whoever is down may be them, and must not wait all over again.
    anywhere = not is_located and 'on_floor' not in incident.facts.raised
    down = [key for key in strangers if not seen[key].is_up and (anywhere or gaps[key] < REACH)]
    up = [key for key in strangers if seen[key].is_up and is_located and gaps[key] < REACH]
    risen = up[0] if up else own
    # A helper whose mask merged with theirs, or who knelt out of sight, rises under any id.
    missing = [key for key, is_near in incident.bystanders.items() if is_near and key not in seen]
    if down:
        incident.bystanders |= {} if own is None else {own: True}
        incident.person, incident.risen = down[0], 0.0
    elif missing and risen is not None:
        incident.bystanders[risen] = incident.bystanders.pop(missing[0])
        incident.person = None if risen == own else incident.person
    elif up and own is None and sight.lowest_seen(incident.place) > HEIGHTS[0]:
        # In the open there is no need to guess: the place will be seen empty.
        incident.person = up[0]


def _note_bystanders(incident: OpenIncident, moment: Moment) -> None:
    """Those who were seen beside the person, or too far from the place to be them."""
    for key, body in moment.seen.items() if moment.sight.can_locate(incident.place) else ():
        is_near = body.place.distance_to(incident.place) < REACH
        is_other = key in incident.bystanders or incident.person in moment.seen or not is_near
        if key != incident.person and is_other:
            incident.bystanders[key] = is_near
