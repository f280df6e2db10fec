"""Named areas of the floor, and who is in them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from posture_descriptor.errors import InputError
from posture_descriptor.results import NOBODY, Posture, Zone
from posture_descriptor.settings import ClassifySettings

MAX_ZONES = 64
MARGIN = 0.1  # metres past its edge before someone has left a zone
NUMBER = r'\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*'
CORNER = re.compile(rf'[(\[]{NUMBER}[,;]{NUMBER}[)\]]')
EXAMPLE = "'bed: (1, 0) (3, 0) (3, 1.5) (1, 1.5)'"


class Zones:
    def __init__(self, settings: ClassifySettings) -> None:
        if len(settings.zones) > MAX_ZONES:
            raise InputError(f'zones has {len(settings.zones)} entries; the limit is {MAX_ZONES}')
        zones: dict[str, Zone] = {}
        for zone in map(_parsed, settings.zones):
            if zones.setdefault(zone.name.casefold(), zone) is not zone:
                raise InputError(f'zones names {zone.name!r} twice')
        for kind, names in (
            ('ignored', settings.ignored_zones),
            ('resting', settings.resting_zones),
        ):
            for name in names:
                key = name.strip().casefold()
                if key not in zones:
                    raise InputError(f'{kind}_zones names {name!r}, which is not in zones')
                zones[key] = replace(zones[key], **{kind: True})  # type: ignore[arg-type]
        self._outlines = {zone: np.array(zone.corners, np.float32) for zone in zones.values()}

    def around(self, x: float, y: float, before: Sequence[Zone]) -> list[Zone]:
        """The zones that hold someone at x, y who was last in the zones `before`."""
        return [
            zone
            for zone, outline in self._outlines.items()
            if cv2.pointPolygonTest(outline, (x, y), True) >= (-MARGIN if zone in before else 0)
        ]

    def is_lying_normal_at(self, x: float, y: float) -> bool:
        return any(zone.resting or zone.ignored for zone in self.around(x, y, ()))

    def occupied_by(self, postures: Sequence[Posture]) -> tuple[Zone, ...]:
        """Each zone with its count, and the label of whoever has the lowest id there."""
        zones, by_id = [], sorted(postures, key=lambda posture: posture.person.id)
        for zone in self._outlines:
            labels = [posture.label for posture in by_id if zone.name in posture.zones]
            zones.append(replace(zone, people=len(labels), label=labels[0] if labels else NOBODY))
        return tuple(zones)


def _parsed(text: str) -> Zone:
    name, _, outline = text.rpartition(':')
    corners = tuple((float(x), float(y)) for x, y in CORNER.findall(outline))
    if not name.strip() or len(corners) < 3 or CORNER.sub('', outline).strip(' ,;[]\t\n'):
        raise InputError(
            f'zones entry {text!r} must be a name and three or more corners in metres, with '
            f'decimal points, such as {EXAMPLE}'
        )
    points = np.array(corners, np.float32)
    if cv2.contourArea(points) < 0.01 or _crosses_itself(corners):
        raise InputError(f'zones entry {text!r} must list its corners in order round an area')
    return Zone(name.strip(), corners)


def _crosses_itself(corners: Sequence[tuple[float, float]]) -> bool:
    starts = np.array(corners) @ (1, 1j)
    edges = np.roll(starts, -1) - starts
    # The side of edge i that corner j lies on; an edge is straddled if that changes at j + 1.
    sides = ((starts - starts[:, None]) * edges[:, None].conj()).imag
    straddled = sides * np.roll(sides, -1, 1) < -1e-9
    return bool((straddled & straddled.T).any())
