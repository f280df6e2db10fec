"""Both pipeline stages over a whole recording."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from posture_descriptor.arrays import Array
from posture_descriptor.classifier import Classifier
from posture_descriptor.depth import Frame
from posture_descriptor.describer import Describer
from posture_descriptor.recordings.recording import BadFrame
from posture_descriptor.results import Description, Report

LOG = logging.getLogger(__name__)
Watcher = Callable[[Frame, Report, Mapping[int, Array]], None]


@dataclass(frozen=True)
class Labelled:
    """What became of one input frame. A bad one has an error in place of the results."""

    frame: int
    stamp_ns: int
    description: Description | None = None
    report: Report | None = None
    error: str = ''


def labelled(
    frames: Iterable[Frame],
    describer: Describer,
    classifier: Classifier,
    watch: Watcher | None = None,
) -> Iterator[Labelled]:
    """Like the nodes, the stages never see a bad frame."""
    for index, frame in enumerate(frames):
        if isinstance(frame, BadFrame):
            yield Labelled(index, frame.stamp_ns, error=frame.error)
            continue
        description = describer.describe(frame)
        report = classifier.classify(description)
        if watch:
            watch(frame, report, describer.points)
        yield Labelled(index, frame.stamp_ns, description, report)
    if describer.complaint:
        LOG.warning(f'Warning: {describer.complaint}.')
