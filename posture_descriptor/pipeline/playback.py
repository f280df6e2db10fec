"""The one loop that plays a recording through the two stages."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from posture_descriptor.depth.frame import BadFrame, Frame
from posture_descriptor.events.fall_detection import NO_DATA, SILENT_FOR
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.results import Description, FallDetection, Report

LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """What became of one input frame. A bad one has an error in place of the rest."""

    index: int
    stamp_ns: int
    frame: Frame | None = None
    description: Description | None = None
    report: Report | None = None
    error: str = ''
    carried_over: FallDetection = NO_DATA  # for a bad frame

    @property
    def fall_detection(self) -> FallDetection:
        return self.report.fall_detection if self.report else self.carried_over


def play(
    frames: Iterable[Frame], describer: Describer, classifier: Classifier | None = None
) -> Iterator[Step]:
    """Like the nodes, the stages never see a bad frame. Each warning is logged once."""
    warned: set[str] = set()
    found, answered_ns = NO_DATA, 0
    for index, frame in enumerate(frames):
        if isinstance(frame, BadFrame):
            if abs(frame.stamp_ns - answered_ns) >= SILENT_FOR * 1e9:
                found = NO_DATA
            yield Step(index, frame.stamp_ns, error=frame.error, carried_over=found)
            continue
        description = describer.describe(frame)
        for warning in description.warnings:
            if warning not in warned:
                warned.add(warning)
                LOG.warning(f'Warning: {warning}.')
        report = classifier.classify(description) if classifier else None
        found, answered_ns = report.fall_detection if report else NO_DATA, frame.stamp_ns
        yield Step(index, frame.stamp_ns, frame, description, report)
