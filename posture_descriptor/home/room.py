"""What to say of the room, from the reports that have arrived and those that have not."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from posture_descriptor.events.fall_detection import BLIND, trouble_with
from posture_descriptor.home.device import zone_key
from posture_descriptor.results import NOBODY, WATCHING, FallDetection, Incident, Report, Status

NOT_KNOWN = 'None'  # Home Assistant's word for it
STATUSES = get_args(Status)
STILL_COUNTING = 'watching', 'floor_unknown', 'too_slow'  # statuses in which people are seen
QUANTITIES = ('occupancy', 'people', 'posture')
DAY_KEYS = ('today/sitting', 'today/lying', 'today/upright', 'last_movement')
LEFT_AFTER = 1.0  # seconds for which someone who goes missing is still counted
SILENCE = FallDetection('no_data', 'no postures arrive: check the camera and the other nodes')


def on_or_off(on: bool) -> str:
    return 'ON' if on else 'OFF'


@dataclass(frozen=True)
class Layout:
    """What decides the device's entities."""

    labels: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()
    snapshot: bool = False

    @property
    def zone_keys(self) -> list[str]:
        return [zone_key(zone, quantity) for zone in self.zones for quantity in QUANTITIES]


class Room:
    """Times are seconds on a steady clock, since a dead camera sends no stamps."""

    def __init__(self, unavailable_after: float) -> None:
        self.layout: Layout | None = None
        self._unavailable_after = unavailable_after
        self._heard_at = self._seen_at = self._shown_at = -math.inf
        self._shown: Report | None = None
        self._told: tuple[FallDetection, float] | None = None
        self._incidents: Sequence[Incident] = ()

    def update(self, report: Report, now: float) -> None:
        zones = tuple(zone.name for zone in report.zones if not zone.ignored)
        layout = Layout(report.labels, zones)
        if layout != self.layout:  # the old view may hold labels that are no longer allowed
            self._shown = None
        self.layout, self._heard_at = layout, now
        if report.scene.seeing:
            shown, self._seen_at = self._current(now), now
            fewer = shown is not None and len(report.postures) < len(shown.postures)
            if not fewer or now - self._shown_at >= LEFT_AFTER:
                self._shown, self._shown_at = report, now

    def update_incidents(
        self, fall_detection: FallDetection, incidents: Sequence[Incident], now: float
    ) -> None:
        self._told, self._incidents = (fall_detection, now), incidents

    def fall_detection(self, now: float) -> FallDetection:
        """The classifier's word, unless we have heard nothing, or nothing of the room."""
        told, when = self._told or (WATCHING, now)
        if told != WATCHING and now - when < self._unavailable_after:
            return told
        if now - self._heard_at >= self._unavailable_after:
            return SILENCE
        if (report := self._current(now)) is None:
            return BLIND
        return trouble_with(report.scene)

    def payloads(self, layout: Layout, now: float) -> dict[str, str]:
        """By topic key. Without a view every value is NOT_KNOWN, never that of an empty room."""
        report, found = self._current(now), self.fall_detection(now)
        payloads = dict.fromkeys([*QUANTITIES, 'time_on_floor', *layout.zone_keys], NOT_KNOWN)
        payloads['status'] = found.status
        payloads['status/advice'] = json.dumps({'advice': found.advice})
        if report is None or found.status not in STILL_COUNTING:
            return payloads

        # Not the nearest: two people side by side would take turns from frame to frame.
        first = min(report.postures, key=lambda posture: posture.person.id, default=None)
        payloads |= _presence(len(report.postures), first.label if first else NOBODY)
        for zone in report.zones:
            if zone.name in layout.zones:
                values = _presence(zone.people, zone.label)
                payloads |= {zone_key(zone.name, key): value for key, value in values.items()}
        if found.status != 'floor_unknown':
            times = [p.time_on_floor for p in report.postures if math.isfinite(p.time_on_floor)]
            times += [item.seconds for item in self._incidents if math.isfinite(item.seconds)]
            payloads['time_on_floor'] = str(int(max(times, default=0)))
        return payloads

    def _current(self, now: float) -> Report | None:
        return self._shown if now - self._seen_at < self._unavailable_after else None


def _presence(people: int, label: str) -> dict[str, str]:
    return {'occupancy': on_or_off(people > 0), 'people': str(people), 'posture': label}
