from dataclasses import replace

import pytest
from support.scenes import empty_room

from posture_descriptor.floor.axes import OPTICAL_IN_LINK, AxesCheck
from posture_descriptor.geometry import IDENTITY
from posture_descriptor.people.segmenter import floor_in
from training.simulator.video import ON_A_WALL, render_video


def checked(viewpoint, frame=None, link=False, can_see_floor=True):
    warnings = []
    check = AxesCheck(warnings.append, floor_in if can_see_floor else None)
    pose = viewpoint.pose
    pose = pose @ OPTICAL_IN_LINK.inverse if link else pose
    check.update(frame or empty_room()[0], pose, on_floor=True)
    return check, warnings


def test_a_true_pose_is_left_alone():
    check, warnings = checked(ON_A_WALL)
    assert (check.correction, check.contradicted, warnings) == (IDENTITY, False, [])


@pytest.mark.parametrize('can_see_floor', [True, False])
def test_an_x_forward_link_is_corrected_and_named(can_see_floor):
    check, (warning,) = checked(ON_A_WALL, link=True, can_see_floor=can_see_floor)
    assert (check.correction, check.contradicted) == (OPTICAL_IN_LINK, False)
    assert 'camera has x forward' in warning


@pytest.mark.parametrize('pitch', [52, 88])
def test_so_is_one_that_looks_steeply_down(pitch):
    steep = replace(ON_A_WALL, position=(0, 0, 2.4), pitch=pitch)
    check, _ = checked(steep, next(render_video([], viewpoint=steep, seconds=1)), link=True)
    assert check.correction is OPTICAL_IN_LINK


@pytest.mark.parametrize('wrong', [{'pitch': -25}, {'roll': 90}, {'position': (0, 0, 1.2)}])
def test_a_pose_that_the_floor_contradicts_is_not_trusted(wrong):
    check, (warning,) = checked(replace(ON_A_WALL, **wrong))
    assert check.contradicted
    assert 'TF contradicts the floor' in warning


@pytest.mark.parametrize('turn', [{}, {'yaw': 80}, {'pitch': -80}, {'roll': 90}])
def test_a_head_that_sees_no_floor_is_trusted(turn):
    raised = replace(ON_A_WALL, **{'pitch': -30} | turn)
    frame = replace(
        next(render_video([], viewpoint=raised, seconds=1)), frame_id='head_optical_frame'
    )
    check, warnings = checked(raised, frame)
    assert (check.correction, check.contradicted, warnings) == (IDENTITY, False, [])
