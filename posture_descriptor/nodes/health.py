"""What is wrong with a node, for its log and for /diagnostics."""

from collections.abc import Mapping
from time import monotonic
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

LASTS = 3.0  # seconds that a problem is reported after it last occurred
MOST = 6  # problems of one level at once, so that a stream of bad messages cannot flood the log
LONGEST = 600  # characters


class Health:
    """Report a problem as often as it occurs: it is logged once, and lapses when it stops."""

    def __init__(self, logger: Any) -> None:
        self._logger = logger
        self._warnings: dict[str, float] = {}
        self._errors: dict[str, float] = {}
        self._last_error = ''

    def warn(self, text: str) -> None:
        if _note(self._warnings, text := text[:LONGEST]):
            self._logger.warning(text)

    def error(self, text: str) -> None:
        self._last_error = text = text[:LONGEST]
        if _note(self._errors, text):
            self._logger.error(text)

    def status(self, name: str, state: str, values: Mapping[str, object]) -> Any:
        self._errors, self._warnings = (
            {text: time for text, time in problems.items() if monotonic() - time < LASTS}
            for problems in (self._errors, self._warnings)
        )
        level = DiagnosticStatus.WARN if self._warnings else DiagnosticStatus.OK
        values = {**values, 'last_error': self._last_error}
        return DiagnosticStatus(
            level=DiagnosticStatus.ERROR if self._errors else level,
            name=name,
            message='; '.join([*self._errors, *self._warnings]) or state,
            hardware_id='none',
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )


def _note(problems: dict[str, float], text: str) -> bool:
    """Whether the problem is to be logged."""
    is_new = text not in problems and len(problems) < MOST
    if is_new or text in problems:
        problems[text] = monotonic()
    return is_new
