import numpy as np
import pytest
from support.bags import calibration, noise, png

from posture_descriptor import InputError, open_recording
from posture_descriptor.recordings import BadFrame

FRAMES = noise(3)


@pytest.fixture
def folder(tmp_path):
    def write(*names, camera='camera_info.yaml'):
        for name, frame in zip(names, FRAMES, strict=False):
            (tmp_path / name).write_bytes(png(frame.depth))
        (tmp_path / camera).write_text(calibration(FRAMES[0].camera))
        return tmp_path

    return write


@pytest.mark.parametrize(
    ('names', 'stamps_ns'),
    [
        (['9.15.png', '9.5.PNG', '10.png'], [9_150_000_000, 9_500_000_000, 10**10]),
        (['1700000000.000000001.png'], [1700000000_000000001]),
        (['1700000000000000001.png'], [1700000000_000000001]),
    ],
)
def test_frames_come_in_stamp_order(folder, names, stamps_ns):
    path = folder(*names, camera='Camera_Info.yml')
    (path / '._9.5.png').write_text('left by macOS')
    frames = list(open_recording(path))
    assert [frame.stamp_ns for frame in frames] == stamps_ns
    assert all(np.array_equal(a.depth, b.depth) for a, b in zip(frames, FRAMES, strict=False))


@pytest.mark.parametrize('names', [('d2.png', 'd9.png', 'd10.png'), ('01.png', '02.png', '03.png')])
def test_numbered_images_need_a_rate(folder, names):
    with pytest.raises(InputError, match='give --fps'):
        open_recording(folder(*names))
    last = list(open_recording(folder(*names), fps=10, depth_unit=0.0002))[-1]
    assert (last.stamp_ns, last.unit) == (200_000_000, 0.0002)
    assert np.array_equal(last.depth, FRAMES[2].depth)


@pytest.mark.parametrize('step', [1, 33])
def test_a_videos_frame_numbers_or_milliseconds_are_not_taken_for_seconds(folder, step):
    for index in range(30):
        path = folder(f'{index * step}.png')
    with pytest.raises(InputError, match='give --fps'):
        open_recording(path)


def test_the_calibration_may_be_given_instead(folder):
    path = folder('0.png', camera='other.yaml')
    with pytest.raises(InputError, match='--camera-info'):
        open_recording(path)
    (frame,) = open_recording(path, camera_info=path / 'other.yaml')
    assert frame.camera == FRAMES[0].camera


def test_a_bad_image_keeps_its_place(folder):
    path = folder('0.png', '1.png', '2.png')
    (path / '1.png').write_bytes(b'')
    _, bad, _ = open_recording(path)
    assert isinstance(bad, BadFrame)
    assert (bad.stamp_ns, bad.error) == (10**9, '1.png: the image is no PNG')


def test_only_8_bit_images_are_refused(folder):
    path = folder()
    (path / '0.png').write_bytes(png(FRAMES[0].depth.astype(np.uint8)))
    with pytest.raises(InputError, match='not 8-bit'):
        list(open_recording(path))


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match='no PNG images and no bag files'):
        open_recording(tmp_path)
