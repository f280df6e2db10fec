"""Reports as rows of plain values."""

from collections.abc import Iterable, Iterator
from math import isfinite
from typing import Any

from posture_descriptor.pipeline.playback import Step
from posture_descriptor.results import Event, Incident, Posture, TrackedPerson
from posture_descriptor.storage.spreadsheet import as_text

CSV_COLUMNS = (
    'recording', 'frame', 'stamp', 'status', 'floor', 'id', 'label', 'confidence', 'frame_label',
    'x', 'y', 'z', 'top_height', 'support_height', 'seen', 'cut', 'zones', 'time_on_floor',
    'events', 'error', 'fall_detection',
)  # fmt: skip


def json_row(recording: str, result: Step) -> dict[str, Any]:
    row = {'recording': recording, 'frame': result.index, 'stamp': round(result.stamp_ns / 1e9, 6)}
    if (report := result.report) is None:
        return row | {
            'status': 'unreadable',
            'fall_detection': result.fall_detection.status,
            'incidents': [],
            'people': [],
            'events': [],
            'error': result.error,
        }
    motions = {person.id: _motion(person) for person in result.people}
    return row | {
        'status': 'seeing' if report.scene.seeing else 'blind',
        'floor': report.scene.floor_source,
        'fall_detection': result.fall_detection.status,
        'people': [_person(item) | motions.get(item.person.id, {}) for item in report.postures],
        'incidents': [_incident(incident) for incident in report.incidents],
        'events': [_event(event) for event in report.events],
    }


def csv_rows(recording: str, result: Step) -> Iterator[list[Any]]:
    """One for each person, or one without a person."""
    frame = json_row(recording, result)
    people: dict[Any, dict[str, Any]] = {person['id']: person for person in frame['people']}
    # An action may end after its person has left, and an alarm come while they are hidden.
    people |= {e['id']: {'id': e['id']} for e in frame['events'] if e['id'] not in people}
    for key, person in (people or {None: {}}).items():
        row = frame | person | dict(zip('xyz', person.get('position', ()), strict=False))
        row['zones'] = '|'.join(person.get('zones', ()))
        row['events'] = '|'.join(
            f'action:{event["label"]}' if event['type'] == 'action' else event['type']
            for event in frame['events']
            if event['id'] == key
        )
        yield [as_text(row.get(column)) for column in CSV_COLUMNS]


def _person(posture: Posture) -> dict[str, Any]:
    person = posture.person
    return {
        'id': person.id,
        'label': posture.label,
        'confidence': _rounded(posture.confidence),
        'frame_label': posture.frame_label,
        'position': [_rounded(value) for value in person.position],
        'top_height': _rounded(person.top_height),
        'support_height': _rounded(person.support_height),
        'seen': bool(person.seen),
        'cut': bool(person.cut),
        'zones': list(posture.zones),
        'time_on_floor': _rounded(posture.time_on_floor),
    }


def _event(event: Event) -> dict[str, Any]:
    row: dict[str, Any] = {'type': event.type, 'id': event.person_id, 'label': event.label}
    if action := event.action:
        start, end = (round(stamp / 1e9, 6) for stamp in (action.start_ns, action.end_ns))
        row |= {'start': start, 'end': end, 'count': action.count}
    return row


def _motion(person: TrackedPerson) -> dict[str, Any]:
    def listed(values: Iterable[float]) -> list[float]:
        return [round(value, 3) for value in values]

    return {
        'filtered_position': listed(person.pose.position.tolist()),
        'position_spread': round(person.spread, 3),
        'velocity': listed(person.velocity),
        'facing': listed(person.pose.rotation[:, 0].tolist()),
        'facing_confidence': round(person.facing_confidence, 3),
        'box': {
            'centre': listed(person.box_centre.position.tolist()),
            'orientation': listed(person.box_centre.quaternion),
            'size': listed(person.box_size),
        },
    }


def _incident(incident: Incident) -> dict[str, Any]:
    return {
        'position': [_rounded(value) for value in incident.position],
        'start': round(incident.start_ns / 1e9, 6),
        'seconds': _rounded(incident.seconds),
        'cause': incident.cause,
        'in_sight': incident.in_sight,
    }


def _rounded(value: float) -> float | None:
    return round(float(value), 3) if isfinite(value) else None
