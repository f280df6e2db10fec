"""Frames without news are answered from the last, and nothing that matters waits."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.rooms import WALL
from support.scenes import shipped_model

from posture_descriptor import Classifier, Describer, DescribeSettings, Grid, Performance
from posture_descriptor.pipeline.playback import play
from training.simulator.actor import Actor
from training.simulator.video import render_video


@cache
def frames():
    """Still until 1 s, walking until 2 s, and falling at once."""
    actor = Actor((3, -0.5), heading=90).stay(1).walk_to((3, 0.3), 0.8).fall(0.7).stay(1.5)
    return list(render_video([actor], viewpoint=WALL, fps=30))


@cache
def steps(every=1, **settings):
    model = shipped_model()
    describer = Describer(model.grid, DescribeSettings(**settings))
    return list(play(frames()[::every], describer, Classifier(model)))


def measured(played):
    points = [step.description.points for step in played]
    return np.array([a is not b for a, b in zip([None, *points], points, strict=False)])


def test_a_still_room_is_measured_ten_times_a_second_and_the_height_of_a_fall_in_each_frame():
    assert measured(steps())[:30].sum() == 10
    assert measured(steps())[74:78].all()


@pytest.mark.parametrize('settings', [{'every': 2}, {'every_frame': True}])
def test_all_is_measured_at_15_fps_or_if_asked(settings):
    assert measured(steps(**settings)).all()


def test_a_turning_camera_is_measured_ten_times_a_second():
    def viewpoint(time):
        return replace(WALL, yaw=30 * (time - 0.5))

    turning = render_video([Actor((3, 0))], viewpoint=viewpoint, seconds=1, fps=30)
    played = list(play(turning, Describer(Grid())))
    assert measured(played)[15:].sum() == 5
    assert len(played[-1].description.descriptors) == 1


def test_each_frame_has_its_own_stamp_and_a_walker_keeps_moving():
    assert [step.report.scene.stamp_ns for step in steps()] == [f.stamp_ns for f in frames()]
    ours, exact = (
        np.array([step.report.postures[0].person.position for step in played[40:56]])
        for played in (steps(), steps(every_frame=True))
    )
    assert not measured(steps())[40:56].all()
    assert (np.diff(ours[:, 0]) < 0).all()
    assert np.abs(ours - exact).mean() < 0.015


def test_the_fall_is_raised_once_and_hardly_later():
    (ours,), (exact,) = (
        [step.report.time for step in played for e in step.report.events if e.type == 'fall']
        for played in (steps(), steps(every_frame=True))
    )
    assert ours < exact + 0.15


def test_a_covered_camera_shows_at_once():
    describer, (*seeing, last) = Describer(Grid()), frames()[:11]
    for frame in seeing:
        describer.describe(frame)
    assert not describer.describe(replace(last, depth=0 * last.depth)).scene.seeing


def test_the_analysis_of_movement_measures_every_frame():
    cells = Performance.of(frames()[:20]).occupancy
    assert np.diff(cells, axis=0).any((1, 2, 3)).all()
