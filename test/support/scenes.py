"""Small simulated scenes, each rendered once. Tuples of Frames, 320x240, stamped from 0."""

from functools import cache

from posture_descriptor import Classifier, Describer, DescribeSettings, Model
from training.simulator.actor import Actor
from training.simulator.video import LEVEL, ON_A_WALL, render_video

shipped_model = cache(Model.load)


@cache
def holding(posture='standing', *, segmented=False, seconds=1.0, fps=10, seed=0):
    """One person 3 m away who holds a posture."""
    actor = Actor((3, 0), heading=125, posture=posture, seed=seed).stay(seconds)
    viewpoint = LEVEL if segmented else ON_A_WALL
    return tuple(
        render_video([actor], viewpoint=viewpoint, segmented=segmented, fps=fps, seed=seed)
    )


@cache
def changing(*postures, segmented=False, fps=10, seed=0):
    """One person who holds each posture for a second, and takes a second between them."""
    actor = Actor((3, 0), heading=125, posture=postures[0], seed=seed).stay(1)
    for posture in postures[1:]:
        actor.become(posture).stay(1)
    viewpoint = LEVEL if segmented else ON_A_WALL
    return tuple(
        render_video([actor], viewpoint=viewpoint, segmented=segmented, fps=fps, seed=seed)
    )


@cache
def falling(fps=10):
    """Someone stands for a second, lands at 1.7 s and lies for two seconds."""
    return tuple(render_video([Actor((3, 0), heading=100).stay(1).fall().stay(2)], fps=fps))


@cache
def empty_room(seconds=1.0, fps=10):
    return tuple(render_video([], seconds=seconds, fps=fps))


def reports(frames, classify_settings=None, **describe_settings):
    """What the pipeline makes of the frames, from fresh state."""
    describer = Describer(shipped_model().grid, DescribeSettings(**describe_settings))
    classifier = Classifier(shipped_model(), classify_settings)
    return [classifier.classify(describer.describe(frame)) for frame in frames]
