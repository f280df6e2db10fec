"""The open incidents as a file, so that they go on after a restart."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from posture_descriptor.events.coverage import is_same_view
from posture_descriptor.events.incident import OpenIncident
from posture_descriptor.events.places import Place
from posture_descriptor.results import Coverage, Incident
from posture_descriptor.storage.archives import open_archive, save_archive

KIND, VERSION = 'incident state', 1
KEPT = 'label', 'down_for', 'lain_for', 'lowest_top', 'came_down', 'company'
SAME_RUN = 60.0  # seconds of stamps within which a fixed frame has not started afresh


@dataclass(frozen=True, eq=False)
class IncidentState:
    stamp_ns: int
    view: Place  # where the camera was: only the frame and the signature count
    incidents: tuple[OpenIncident, ...]

    def applies_to(self, view: Place, coverage: Coverage) -> bool:
        """A robot may have turned meanwhile, and then its fixed frame says where things are."""
        is_same_run = 0 <= (coverage.stamp_ns - self.stamp_ns) / 1e9 < SAME_RUN
        if view.fixed_frame and view.fixed_frame == self.view.fixed_frame and is_same_run:
            return True
        known = [self.view, *(incident.place for incident in self.incidents)]
        return any(
            place.signature is not None and is_same_view(place.signature, coverage.signature)
            for place in known
        )

    def is_like(self, other: 'IncidentState') -> bool:
        """Whether saving one in place of the other would gain nothing. Stamps make up the time."""
        ours, theirs = (
            [(x.facts.id, x.facts.cause, x.facts.raised, x.is_confirmed) for x in state.incidents]
            for state in (self, other)
        )
        return ours == theirs and (not ours or abs(self.stamp_ns - other.stamp_ns) < 2e9)

    @classmethod
    def load(cls, path: Path) -> 'IncidentState':
        with open_archive(path, KIND, VERSION) as arrays:
            stored = json.loads(str(arrays['json']))
            incidents = tuple(map(_incident, stored['incidents']))
            return cls(int(stored['stamp_ns']), _place(stored['view']), incidents)

    def save(self, path: Path) -> None:
        incidents = [
            {'facts': asdict(x.facts), 'place': vars(x.place)} | {n: getattr(x, n) for n in KEPT}
            for x in self.incidents
        ]
        content = {'stamp_ns': self.stamp_ns, 'view': vars(self.view), 'incidents': incidents}
        save_archive(path, KIND, VERSION, {'json': json.dumps(content, default=np.ndarray.tolist)})


def _incident(stored: dict[str, Any]) -> OpenIncident:
    facts: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in stored['facts'].items()
    }
    kept = {name: stored[name] for name in KEPT}
    return OpenIncident(replace(Incident(**facts), in_sight=False), _place(stored['place']), **kept)


def _place(stored: dict[str, Any]) -> Place:
    signature = stored['signature'] and np.array(stored['signature'], np.float32)
    return Place(np.array(stored['xy'], float), stored['fixed_frame'], signature)
