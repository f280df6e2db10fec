import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from posture_descriptor import InputError
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import Pose

poses = st.integers(0, 2**32).map(
    lambda seed: Pose.from_quaternion(*np.split(np.random.default_rng(seed).normal(size=7), [4]))
)


def test_a_quarter_turn_about_z_takes_x_to_y():
    pose = Pose.from_quaternion((0, 0, 1, 1), (0, 0, 2))
    assert_allclose(pose.apply(np.array([1.0, 0, 0])), (0, 1, 2), atol=1e-12)


@given(poses)
def test_a_pose_survives_its_quaternion(pose):
    again = Pose.from_quaternion(pose.quaternion, pose.position)
    assert_allclose(again.rotation, pose.rotation, atol=1e-4)


@given(poses, poses)
def test_poses_compose_and_invert(first, second):
    points = np.arange(12.0).reshape(3, 4)
    assert_allclose((first @ second).apply(points), first.apply(second.apply(points)), atol=1e-9)
    assert_allclose(first.inverse.apply(first.apply(points)), points, atol=1e-9)


@pytest.mark.parametrize('quaternion', [(0, 0, 0, 0), (np.nan, 0, 0, 1)])
def test_a_bad_quaternion_is_refused(quaternion):
    with pytest.raises(InputError, match='no pose'):
        Pose.from_quaternion(quaternion, (0, 0, 0))


@given(st.floats(0.1, 5), st.floats(-90, 90), st.floats(-180, 180))
def test_the_floor_frame_is_under_the_camera_with_z_up(height, pitch, roll):
    floor = Floor.under(height, pitch, roll)
    pose = floor.camera_pose
    assert_allclose(pose.rotation @ pose.rotation.T, np.eye(3), atol=1e-9)
    assert np.linalg.det(pose.rotation) == pytest.approx(1)
    assert_allclose(pose.apply(-height * floor.up), 0, atol=1e-9)
    assert pose.rotation[2, 2] == pytest.approx(-np.sin(np.radians(pitch)))
