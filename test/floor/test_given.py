from dataclasses import replace

import pytest
from support.rooms import BEDROOM, WALL, alarms, rendered
from support.scenes import shipped_model

from posture_descriptor import Classifier, Describer, DescribeSettings
from posture_descriptor.pipeline.playback import play
from training.simulator.actor import Actor


def played(frames, height, pitch):
    settings = DescribeSettings(camera_height=height, camera_pitch=pitch)
    model = shipped_model()
    return list(play(frames, Describer(model.grid, settings), Classifier(model)))


@pytest.mark.parametrize(
    ('height', 'pitch', 'is_wrong'),
    [(1.62, 14.5, False), (1.8, 14, True), (1.4, 14, True), (2.2, 14, True), (1.6, 0, True)],
)
def test_a_floor_in_plain_view_overrules_a_wrong_one_and_the_user_is_told(height, pitch, is_wrong):
    steps = played(rendered(Actor((3, 0), heading=100).stay(1.2).fall().stay(1)), height, pitch)
    last = steps[-1].description
    assert last.scene.floor_source == ('seen' if is_wrong else 'given')
    assert ('It has camera_height 1.' in ''.join(last.warnings)) == is_wrong
    assert last.camera_pose.position[2] == pytest.approx(1.6, abs=0.04)
    assert list(alarms(step.report for step in steps)) == ['fall']


@pytest.mark.parametrize('change', [{'pitch': 18}, {'pitch': 10}, {'position': (0, 0, 1.2)}])
def test_also_within_two_seconds_when_the_camera_moves_later(change):
    moved = replace(WALL, **change)
    frames = rendered(viewpoint=lambda time: WALL if time < 1.1 else moved, seconds=3.1)
    steps = played(frames, 1.6, 14)
    assert steps[10].description.scene.floor_source == 'given'
    pose = steps[-1].description.camera_pose
    assert pose.position[2] == pytest.approx(moved.position[2], abs=0.04)
    assert pose.rotation[2] == pytest.approx(moved.floor.up, abs=0.02)


def test_a_bed_that_fills_the_view_does_not():
    viewpoint = replace(WALL, position=(3.6, 0, 1.25), pitch=89, roll=90)
    frames = rendered(things=BEDROOM, viewpoint=viewpoint, seconds=1)
    assert played(frames, 1.25, 89)[-1].description.scene.floor_source == 'given'
