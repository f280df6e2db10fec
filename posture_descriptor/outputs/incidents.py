"""When the list of incidents is worth sending again."""

from posture_descriptor.results import Report


def is_news(report: Report, sent: Report | None) -> bool:
    """True for a change of any kind but a small one of place or time."""
    return sent is None or _gist(report) != _gist(sent)


def _gist(report: Report) -> object:
    incidents = [(x.id, x.cause, x.in_sight, x.raised, int(x.seconds)) for x in report.incidents]
    return incidents, report.fall_detection
