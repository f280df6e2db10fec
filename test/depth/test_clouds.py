import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from support.scenes import holding, reports

from posture_descriptor import Frame, InputError
from posture_descriptor.depth.camera import rays
from posture_descriptor.depth.clouds import Projector


def organised(frame):
    return rays(frame.camera, 1) * np.where(frame.depth > 0, frame.metres(), np.nan)


def unorganised(frame):
    points = organised(frame)[:, frame.depth > 0]
    return np.random.default_rng(0).permutation(points, axis=1)[:, None]


def x_forward(frame):
    x, y, z = organised(frame)
    return z, -x, -y


def test_an_organised_cloud_gives_back_its_image_and_camera():
    frame = holding()[0]
    depth, camera = Projector().image_of(tuple(organised(frame)))
    assert camera.matrix == pytest.approx(frame.camera.matrix, abs=0.01)
    assert Frame(depth, camera).metres() == pytest.approx(frame.metres())


@pytest.mark.parametrize('segmented', [True, False])
@pytest.mark.parametrize('manner', [organised, unorganised, x_forward])
def test_a_cloud_gives_the_person_that_its_image_gives(manner, segmented):
    frames, projector = holding(segmented=segmented), Projector()
    projected = [Frame(*projector.image_of(tuple(manner(f))), f.stamp_ns) for f in frames]
    assert len({frame.camera for frame in projected}) == 1
    (got,), (expected,) = (
        reports(f, segmented=segmented)[-1].postures for f in (projected, frames)
    )
    assert got.label == expected.label
    assert got.person.position == pytest.approx(expected.person.position, abs=0.08)


def test_a_cloud_in_a_world_frame_is_refused():
    with pytest.raises(InputError, match="camera's own frame"):
        Projector().image_of(tuple(np.random.default_rng(0).normal(0, 2, (3, 1, 500))))


@given(
    st.data(),
    array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=12),
    st.sampled_from([st.floats(width=32), st.floats(0, 4, width=32)]),
)
def test_any_cloud_gives_a_frame_or_our_error(data, shape, numbers):
    points = data.draw(arrays(np.float32, (3, *shape), elements=numbers))
    try:
        frame = Frame(*Projector().image_of(tuple(points)))
    except InputError:
        return
    assert np.isfinite(frame.metres()).all()
