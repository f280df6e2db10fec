"""Small simulated recordings and examples to teach postures with."""

from dataclasses import replace
from functools import cache

import numpy as np
from support.rooms import WALL
from support.scenes import shipped_model

from posture_descriptor import Describer, DescribeSettings
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.label_table import Row
from posture_descriptor.learning.labelled_frames import gather
from training.simulator.actor import Actor
from training.simulator.skeleton import Pose
from training.simulator.video import LEVEL, render_video

DOWN, OUT = [7.0, 80, 10, 12], [90.0, 90, 0, 5]
# Postures that the shipped model does not know, for actors to hold.
NEW_POSES = {
    'arms_out': Pose(arms=np.array([OUT, OUT])),
    'left_out': Pose(arms=np.array([OUT, DOWN])),
    'right_out': Pose(arms=np.array([DOWN, OUT])),
}
FRAMES = 4  # of each take, a tenth of a second apart


@cache
def take(posture, person=0, *, segmented=True):
    """One of several people holds a posture, and turns a little from frame to frame."""
    viewpoint = replace(LEVEL, camera=WALL.camera) if segmented else WALL
    frames = []
    for index in range(FRAMES):
        heading = 180 + 6 * (index - 1.5) * (-1) ** person
        stature, pose = 1.62 + 0.06 * person, NEW_POSES.get(posture)
        actor = Actor((3, 0), heading, posture, stature, person, pose).stay(0.1)
        (frame,) = render_video(
            [actor], fps=10, seed=index, viewpoint=viewpoint, segmented=segmented
        )
        frames.append(replace(frame, stamp_ns=index * 10**8))
    return tuple(frames)


def in_turn(postures, person=0, **options):
    """The takes as one recording."""
    frames = [frame for posture in postures for frame in take(posture, person, **options)]
    return [replace(frame, stamp_ns=index * 10**8) for index, frame in enumerate(frames)]


@cache
def examples(postures, people=(0, 1), grid=None):
    parts = []
    for person in people:
        for posture in postures:
            describer = Describer(grid or shipped_model().grid, DescribeSettings(segmented=True))
            row = Row(None, posture, str(person))
            parts.append(gather(take(posture, person), [row], describer, {posture: 99}).examples)
    return Examples.joined(parts)


def answers(model, cells):
    return np.array(model.labels)[model.probabilities(cells).argmax(-1)].tolist()
