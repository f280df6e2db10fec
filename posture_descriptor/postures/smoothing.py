"""Keeps one person's label from flickering."""

from math import exp

from posture_descriptor.arrays import Array
from posture_descriptor.results import UNKNOWN
from posture_descriptor.settings import ClassifySettings

LEAD = 0.2  # by which another label must beat the current one
KEPT_DOWN_TO = 0.6  # share of min_confidence


class LabelSmoother:
    def __init__(self, labels: tuple[str, ...], settings: ClassifySettings) -> None:
        self._labels, self._settings = labels, settings
        self._smoothed: Array | None = None
        self._time = 0.0
        self._current: int | None = None

    def update(self, probabilities: Array, time: float) -> tuple[str, float]:
        """The label and its confidence; for `unknown`, the confidence of the best guess."""
        elapsed, self._time = time - self._time, time
        if self._smoothed is not None and self._settings.steadying:
            kept = exp(-elapsed / self._settings.steadying)
            probabilities = kept * self._smoothed + (1 - kept) * probabilities
        self._smoothed = probabilities

        best, needed = int(probabilities.argmax()), self._settings.min_confidence
        held = 0.0 if self._current is None else float(probabilities[self._current])
        if held < KEPT_DOWN_TO * needed:
            self._current, held = None, -LEAD
        if probabilities[best] >= max(needed, held + LEAD):
            self._current = best
        if self._current is None:
            return UNKNOWN, float(probabilities[best])
        return self._labels[self._current], float(probabilities[self._current])
