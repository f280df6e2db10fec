"""Reports as rows of plain values."""

from math import isfinite
from typing import Any

from posture_descriptor.results import Posture, Report


def json_row(recording: str, frame: int, report: Report) -> dict[str, Any]:
    return {
        'recording': recording,
        'frame': frame,
        'stamp': round(report.scene.stamp, 6),
        'status': 'seeing' if report.scene.seeing else 'blind',
        'floor': report.scene.floor_source,
        'people': [_person(posture) for posture in report.postures],
        'events': [{'type': e.type, 'id': e.person_id, 'label': e.label} for e in report.events],
    }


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
        'seen': person.seen,
        'cut': person.cut,
        'zones': list(posture.zones),
        'time_on_floor': _rounded(posture.time_on_floor),
    }


def _rounded(value: float) -> float | None:
    return round(value, 3) if isfinite(value) else None
