from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import yaml
from hypothesis import given
from support.bags import calibration, info
from support.damage import damages
from support.scenes import holding, reports

from posture_descriptor import Camera, Frame, InputError
from posture_descriptor.depth.camera_info import (
    camera_from_info,
    camera_from_yaml,
    info_topic,
    is_rectified,
)
from training.simulator.actor import Actor
from training.simulator.video import LEVEL, render_video

CAMERA = Camera(640, 480, 520.5, 521.0, 318.25, 241.5)
RATIONAL = (0.55, -0.02, 0.0001, -0.0001, -0.002, 0.89, 0.1, -0.012)  # like an Azure Kinect's


def top_height(frames):
    return reports(frames, segmented=True)[-1].postures[0].person.top_height


@pytest.mark.parametrize('suffix', ['', '/compressedDepth', '/compressed', '/zstd'])
def test_topic_names(suffix):
    assert info_topic(f'/a/depth/image_raw{suffix}') == '/a/depth/camera_info'
    assert is_rectified(f'/a/depth/image_rect_raw{suffix}')
    assert not is_rectified(f'/a/depth/image_rect_raw{suffix}', 'raw')
    assert not is_rectified(f'/a/depth/image_raw{suffix}')
    assert is_rectified(f'/a/depth/image_raw{suffix}', 'rectified')


def test_a_rectified_image_takes_p_without_its_last_column_and_no_distortion():
    message = info(CAMERA, d=RATIONAL, p=[400, 0, 300, -25000, 0, 401, 200, 7, 0, 0, 1, 3])
    assert camera_from_info(message, rectified=True) == Camera(640, 480, 400, 401, 300, 200)
    assert camera_from_info(message) == replace(CAMERA, distortion=RATIONAL)


def test_k_serves_when_p_is_zero():
    assert camera_from_info(info(CAMERA, p=[0] * 12), rectified=True) == CAMERA


@pytest.mark.parametrize(
    'changes',
    [
        {'k': [0] * 9, 'p': [0] * 12},
        {'k': [np.nan] * 9},
        {'k': np.eye(3).ravel()},
        {'k': [1e200] * 9},
        {'k': [500, 0, np.nan, 0, 500, 240, 0, 0, 1]},
        {'d': [0.1] * 15},
        {'d': [np.inf]},
    ],
)
def test_an_uncalibrated_camera_is_refused(changes):
    with pytest.raises(InputError):
        camera_from_info(info(CAMERA, **changes))


def test_p_stands_in_for_an_empty_k():
    assert camera_from_info(info(CAMERA, k=[0] * 9)).matrix == pytest.approx(CAMERA.matrix)


@pytest.mark.parametrize(('terms', 'is_fisheye'), [(4, True), (5, True), (8, False)])
def test_equidistant_is_a_fisheye_unless_it_has_rational_terms(terms, is_fisheye):
    d = RATIONAL if terms == 8 else [*RATIONAL[:4], 0][:terms]
    assert camera_from_info(info(CAMERA, d=d, distortion_model='equidistant')).fisheye == is_fisheye


def test_binning_and_an_offset_roi_give_the_same_height():
    frames = holding(segmented=True)[:3]
    roi = SimpleNamespace(x_offset=80, y_offset=20, width=200, height=220)
    camera = camera_from_info(info(frames[0].camera, roi=roi, binning_x=2, binning_y=2))
    cropped = [Frame(x.depth[20:240:2, 80:280:2], camera, x.stamp_ns) for x in frames]
    assert top_height(cropped) == pytest.approx(top_height(frames), abs=0.03)


@pytest.mark.parametrize('model', ['rational_polynomial', 'plumb_bob'])
def test_eight_distortion_terms_give_the_same_height_at_the_edge(model):
    frames = list(render_video([Actor((3, 1.6)).stay(0.2)], viewpoint=LEVEL, segmented=True))
    ideal = frames[0].camera
    # OpenCV says which ideal pixel each pixel behind the lens shows.
    pixels = np.dstack(np.meshgrid(np.arange(320.0), np.arange(240.0))).reshape(-1, 1, 2)
    source = cv2.undistortPoints(pixels, ideal.matrix, np.array(RATIONAL), P=ideal.matrix)
    source = source.reshape(240, 320, 2).astype(np.float32)

    def height(camera):
        bent = (cv2.remap(x.depth, source, None, cv2.INTER_NEAREST) for x in frames)
        return top_height([Frame(depth, camera, n * 10**8) for n, depth in enumerate(bent)])

    true = top_height(frames)
    lens = camera_from_info(info(ideal, d=RATIONAL, distortion_model=model))
    assert height(lens) == pytest.approx(true, abs=0.03)
    assert abs(height(ideal) - true) > 0.08


@pytest.fixture(scope='module')
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp('calibration') / 'camera.yaml'

    def read(content, *arguments):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return camera_from_yaml(path, *arguments)

    return read


def echoed(message):
    fields = {name: np.array(value).tolist() for name, value in vars(message).items()}
    return yaml.safe_dump(fields | {'roi': vars(message.roi)}) + '---\n'


TEXT = calibration(CAMERA)


@pytest.mark.parametrize(
    'content',
    [
        TEXT,
        TEXT.replace('\n', '\r\n').encode('utf-8-sig'),
        TEXT.encode('utf-16'),
        TEXT.upper(),
        TEXT.replace('520.5', '5.205e2').replace('640', '"640"'),
        TEXT[: TEXT.index('distortion_model')],
        '%YAML:1.0\n---\n' + TEXT.replace('matrix:', 'matrix: !!opencv-matrix'),
        echoed(info(CAMERA)) * 2,
        f'{{"width": 640, "height": 480, "K": {CAMERA.matrix.tolist()}}}',
    ],
    ids=range(9),
)
def test_files_as_they_are_saved_or_typed(read, content):
    assert read(content) == CAMERA


def test_a_file_has_p_binning_and_distortion_too(read):
    message = info(CAMERA, d=RATIONAL, p=np.arange(301, 313), binning_x=2, binning_y=2)
    for rectified in (False, True):
        assert read(echoed(message), rectified) == camera_from_info(message, rectified)


@pytest.mark.parametrize(
    ('content', 'cause'),
    [
        ('', 'no camera_matrix'),
        (TEXT.replace('image_width', 'wide'), 'lacks image_width'),
        (TEXT.replace('520.5', '520,5'), 'camera_matrix has 10 numbers, not 9'),
        (TEXT.replace('520.5', 'fx'), 'camera_matrix must hold numbers'),
        (TEXT.replace('  rows', '\trows'), 'line 5'),
        (TEXT + 'image_width: 320\n', 'line 13: image_width is repeated'),
        (f'width: 640\nheight: 480\nk: {CAMERA.matrix.T.tolist()}', r'must be \[fx, 0, cx'),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf'camera\.yaml.*{cause}'):
        read(content)


@given(damage=damages())
def test_a_damaged_file_gives_our_error_or_a_camera(read, damage):
    with suppress(InputError):
        assert read(damage(TEXT.encode())).fx > 0


def test_an_echo_with_notices_of_lost_messages(tmp_path):
    notice = 'A message was lost!!!\n\ttotal count change:2\n\ttotal count: 2---\n'
    message = 'height: 48\nwidth: 64\nk: [50, 0, 32, 0, 50, 24, 0, 0, 1]\n---\n'
    (tmp_path / 'a.yaml').write_text(2 * notice + message + notice + message)
    assert camera_from_yaml(tmp_path / 'a.yaml').fx == 50
