"""Videos at 160x120, the size that the pipeline thins rooms to, since they render quickly."""

from dataclasses import replace
from itertools import cycle

import numpy as np
from support.scenes import reports

from training.simulator.shapes import box, cushion
from training.simulator.snapshots import pinhole
from training.simulator.video import ON_A_WALL, bare_room, render_video

WALL = replace(ON_A_WALL, camera=pinhole(160, 120, 70))
BED_TOP = (3.6, 0.0, 0.5)
BEDROOM = [
    *bare_room(),
    cushion((3.6, 0, 0.35), (1.1, 2.1, 0.3), 0.2),
    box((3.6, 0, 0.1), (1.05, 2.05, 0.2)),
    box((3.6, -1.1, 0.45), (1.1, 0.06, 0.9)),
]


def rendered(*actors, viewpoint=WALL, fps=10, **options):
    return list(render_video(actors, viewpoint=viewpoint, fps=fps, **options))


def watched(*actors, **options):
    return reports(rendered(*actors, **options))


def restamped(frames, stamps):
    return [replace(f, stamp_ns=round(s * 1e9)) for f, s in zip(frames, stamps, strict=False)]


def held(frames, seconds, fps=2):
    """The last two frames go on in turn, so that the sensor's noise stays alive."""
    stamps = frames[-1].stamp_ns / 1e9 + np.arange(1, round(seconds * fps) + 1) / fps
    return [*frames, *restamped(cycle(frames[-2:]), stamps)]


def blanked(frame):
    return replace(frame, depth=np.zeros_like(frame.depth))


def labels(report):
    return [posture.label for posture in report.postures]


def ids(seen):
    return {posture.person.id for report in seen for posture in report.postures}


def alarms(seen):
    """The stamp of each kind of event but changes of posture; none may be raised twice."""
    events = [
        (event.type, report.scene.stamp)
        for report in seen
        for event in report.events
        if event.type != 'posture_changed'
    ]
    assert len(dict(events)) == len(events), events
    return dict(events)
