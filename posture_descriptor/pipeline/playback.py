"""The one loop that plays a recording through the two stages."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from posture_descriptor.depth.frame import BadFrame, Frame
from posture_descriptor.errors import NotYetError
from posture_descriptor.events.fall_detection import NO_DATA, SILENT_FOR
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.describer import UNMOUNTED, Describer, Mounting, OtherCamera
from posture_descriptor.pipeline.kinematics import Kinematics
from posture_descriptor.results import (
    Description,
    FallDetection,
    Report,
    TrackedPerson,
    with_labels,
)

LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """What became of one input frame. A bad one has an error in place of the rest."""

    index: int
    stamp_ns: int
    frame: Frame | None = None
    description: Description | None = None
    report: Report | None = None
    people: tuple[TrackedPerson, ...] = ()
    error: str = ''
    carried_over: FallDetection = NO_DATA  # for a bad frame

    @property
    def fall_detection(self) -> FallDetection:
        return self.report.fall_detection if self.report else self.carried_over


def play(
    frames: Iterable[Frame],
    describer: Describer,
    classifier: Classifier | None = None,
    kinematics: Kinematics | None = None,
    place: Callable[[Frame], tuple[Mounting, tuple[OtherCamera, ...]]] | None = None,
) -> Iterator[Step]:
    """Like the nodes, the stages never see a bad frame, nor one that TF cannot `place`. Each
    warning is logged once."""
    warned: set[str] = set()

    def warn(text: str) -> None:
        if text not in warned:
            warned.add(text)
            LOG.warning(f'Warning: {text}.')

    found, answered_ns = NO_DATA, 0
    for index, frame in enumerate(frames):
        error = frame.error if isinstance(frame, BadFrame) else ''
        placement: tuple[Mounting, tuple[OtherCamera, ...]] = UNMOUNTED, ()
        try:
            placement = place(frame) if place and not error else placement
        except NotYetError as lack:
            warn(error := str(lack))
        if error:
            found = found if abs(frame.stamp_ns - answered_ns) < SILENT_FOR * 1e9 else NO_DATA
            yield Step(index, frame.stamp_ns, error=error, carried_over=found)
            continue
        description = describer.describe(frame, *placement)
        for warning in description.warnings:
            warn(warning)
        report = classifier.classify(description) if classifier else None
        people = (
            with_labels(kinematics.update(description), report) if kinematics and report else ()
        )
        found, answered_ns = report.fall_detection if report else NO_DATA, frame.stamp_ns
        yield Step(index, frame.stamp_ns, frame, description, report, people)
