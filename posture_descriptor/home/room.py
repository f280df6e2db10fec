"""What to say of the room, from the reports that have arrived and those that have not."""

import math
from dataclasses import dataclass

from posture_descriptor.home.device import zone_key
from posture_descriptor.results import NOBODY, Report

NOT_KNOWN = 'None'  # Home Assistant's word for it
STATUSES = WATCHING, FLOOR_UNKNOWN, BLIND, NO_DATA = 'watching', 'floor_unknown', 'blind', 'no_data'
QUANTITIES = ('occupancy', 'people', 'posture')
LEFT_AFTER = 1.0  # seconds for which someone who goes missing is still counted


def on_or_off(on: bool) -> str:
    return 'ON' if on else 'OFF'


@dataclass(frozen=True)
class Layout:
    """What decides the device's entities."""

    labels: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()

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

    def status(self, now: float) -> str:
        report = self._current(now)
        if report is None:
            return BLIND if now - self._heard_at < self._unavailable_after else NO_DATA
        return WATCHING if report.judges_falls else FLOOR_UNKNOWN

    def payloads(self, layout: Layout, now: float) -> dict[str, str]:
        """By topic key. Without a view every value is NOT_KNOWN, never that of an empty room."""
        report, status = self._current(now), self.status(now)
        payloads = dict.fromkeys([*QUANTITIES, 'time_on_floor', *layout.zone_keys], NOT_KNOWN)
        payloads['status'] = status
        if report is None:
            return payloads

        # Not the nearest: two people side by side would take turns from frame to frame.
        first = min(report.postures, key=lambda posture: posture.person.id, default=None)
        payloads |= _presence(len(report.postures), first.label if first else NOBODY)
        for zone in report.zones:
            if zone.name in layout.zones:
                values = _presence(zone.people, zone.label)
                payloads |= {zone_key(zone.name, key): value for key, value in values.items()}
        if status == WATCHING:
            times = [p.time_on_floor for p in report.postures if math.isfinite(p.time_on_floor)]
            payloads['time_on_floor'] = str(int(max(times, default=0)))
        return payloads

    def _current(self, now: float) -> Report | None:
        return self._shown if now - self._seen_at < self._unavailable_after else None


def _presence(people: int, label: str) -> dict[str, str]:
    return {'occupancy': on_or_off(people > 0), 'people': str(people), 'posture': label}
