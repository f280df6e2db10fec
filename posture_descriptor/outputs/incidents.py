"""When the list of incidents is worth sending again."""

from posture_descriptor.results import Report


class IncidentFeed:
    def __init__(self) -> None:
        self._sent: object = None

    def is_due(self, report: Report) -> bool:
        """True for a change of any kind but a small one of place or time."""
        gist = [(x.id, x.cause, x.in_sight, x.raised, int(x.seconds)) for x in report.incidents]
        is_new, self._sent = (
            (gist, report.fall_detection) != self._sent,
            (gist, report.fall_detection),
        )
        return is_new
