"""Which topics are read, and how their messages become frames."""

import struct
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pytest
from support.bags import (
    DEPTH,
    INFO,
    calibration,
    compressed,
    driven,
    entry,
    info,
    noise,
    raw,
    write_bag,
)
from support.scenes import holding, reports

from posture_descriptor import Camera, InputError, open_recording
from posture_descriptor.recordings import BadFrame

FRAMES = noise(4)
CAMERA = FRAMES[0].camera
PNG = partial(compressed, form='16UC1; compressedDepth png')
JPEG = partial(compressed, form='16UC1; jpeg compressed ')
VIEWER = '/device_0/sensor_0'


@pytest.fixture
def bag(tmp_path):
    return lambda *groups, kind='mcap', **options: write_bag(
        tmp_path / 'bag', chain(*groups), kind, **options
    )


def images(topic, encode=raw):
    return driven(FRAMES, topic, None, encode)


def test_colour_infrared_and_other_transports_are_passed_over(bag):
    path = bag(
        images('/camera/color/image_raw', partial(raw, encoding='rgb8')),
        images('/camera/color/image_raw/compressed', JPEG),
        images('/camera/ir/image_raw', partial(raw, encoding='mono16')),
        images('/camera/confidence/confidence_map', partial(raw, encoding='32FC1')),
        images(f'{DEPTH}/compressedDepth', PNG),
        [entry('/camera/color/camera_info', info(replace(CAMERA, fx=99)))],
        driven(FRAMES),
    )
    recording = open_recording(path)
    assert (recording.depth_topic, recording.info_topic) == (DEPTH, INFO)


def test_several_cameras_are_listed_and_can_be_chosen(bag):
    other = noise(2, 32, 24)
    path = bag(driven(FRAMES), driven(other, '/b/depth/compressedDepth', '/b/camera_info', PNG))
    with pytest.raises(InputError, match=f'--depth-topic.* /b/depth/compressedDepth, {DEPTH}'):
        open_recording(path)
    for name in ('/b/depth/compressedDepth', 'b/depth'):
        assert [x.camera for x in open_recording(path, depth_topic=name)] == [other[0].camera] * 2
    with pytest.raises(InputError, match=f'no image topic /c, only .*{DEPTH}'):
        open_recording(path, depth_topic='/c')


@pytest.mark.parametrize(
    ('entries', 'cause'),
    [
        ([entry('/chatter', 'hello')], 'no image topic, only /chatter'),
        (images('/ir/image'), 'no depth topic, only /ir/image'),
        (driven(FRAMES, f'{DEPTH}/compressed', encode=JPEG), f'topic {DEPTH}/compressedDepth'),
        (images(DEPTH), 'no camera_info .* give --camera-info FILE'),
        ([*images(DEPTH), entry(INFO, info(CAMERA, k=[0] * 9, p=[0] * 12))], 'not calibrated'),
        ([*images(DEPTH), entry(INFO, info(replace(CAMERA, height=20)))], '64x48 .* 64x20'),
    ],
)
def test_refusals_name_the_cause(bag, entries, cause):
    with pytest.raises(InputError, match=cause):
        list(open_recording(bag(entries)))


def test_a_file_gives_or_overrides_the_intrinsics(bag, tmp_path):
    camera = replace(CAMERA, fx=70.0)
    (tmp_path / 'camera.yaml').write_text(calibration(camera))
    frames = open_recording(bag(driven(FRAMES)), camera_info=tmp_path / 'camera.yaml')
    assert {frame.camera for frame in frames} == {camera}


def test_camera_info_from_elsewhere_is_taken_only_in_the_same_frame(bag):
    colour = entry('/colour/camera_info', info(replace(CAMERA, fx=99)), frame_id='colour')
    path = bag(images(DEPTH), [colour, entry('/intrinsics', info(CAMERA))])
    assert open_recording(path).info_topic == '/intrinsics'
    assert next(iter(open_recording(path, info_topic='/colour/camera_info'))).camera.fx == 99


def test_the_colour_cameras_info_is_offered_and_not_taken(bag):
    path = bag(images(DEPTH), [entry('/colour/camera_info', info(CAMERA), frame_id='colour')])
    with pytest.raises(InputError, match='--info-topic and one of /colour/camera_info'):
        open_recording(path)


def test_info_sent_once_and_late_on_another_clock_serves_all_frames(bag):
    infos = [entry(INFO, info(CAMERA, k=[0] * 9)), entry(INFO, info(CAMERA), 77 * 10**9)]
    assert [frame.camera for frame in open_recording(bag(images(DEPTH), infos))] == [CAMERA] * 4


def test_new_info_counts_from_then_on(bag):
    zoomed = [replace(frame, camera=replace(CAMERA, fx=99)) for frame in FRAMES]
    found = [frame.camera.fx for frame in open_recording(bag(driven(FRAMES), driven(zoomed)))]
    assert found == [CAMERA.fx] * 5 + [99] * 3


def test_p_is_for_rectified_topics_unless_overridden(bag):
    message = info(CAMERA, p=[60, 0, 30, 0, 0, 60, 20, 0, 0, 0, 1, 0])
    path = bag(images('/camera/depth/image_rect_raw'), [entry(INFO, message)])
    assert next(iter(open_recording(path))).camera.fx == 60
    assert next(iter(open_recording(path, intrinsics='raw'))).camera == CAMERA


def test_a_smaller_image_with_stale_info_is_rescaled_with_one_warning(bag, caplog):
    frames = holding(segmented=True)
    smaller = driven(
        frames[5:], info_topic=None, encode=lambda depth: raw(depth[1::2, 1::2].copy())
    )
    found = reports(open_recording(bag(driven(frames[:5]), smaller)), segmented=True)
    heights = [report.postures[0].person.top_height for report in found]
    assert np.ptp(heights) < 0.08
    assert 'fall' not in [event.type for report in found for event in report.events]
    assert caplog.text.count('320x240 are rescaled to images of 160x120') == 1


@pytest.mark.parametrize('kind', ['mcap', 'bag'])
def test_bad_frames_keep_their_places_and_are_counted(bag, caplog, kind):
    entries = list(driven(FRAMES, f'{DEPTH}/compressedDepth', encode=PNG))
    entries[0].fields.data = entries[0].fields.data[:50]
    entries[4].spoil = lambda data: data[:30]
    frames = list(open_recording(bag(entries, kind=kind)))
    assert [isinstance(frame, BadFrame) for frame in frames] == [True, False, True, False]
    assert frames[0].stamp_ns == FRAMES[0].stamp_ns
    assert not frames[0].depth.any()
    assert np.array_equal(frames[3].depth, FRAMES[3].depth)
    assert 'skipped 2 of 4 frames, first frame 0: the PNG is cut short' in caplog.text


def test_stamps_left_at_zero_are_replaced_by_the_times_of_recording(bag):
    frames = open_recording(bag(driven([replace(frame, stamp_ns=0) for frame in FRAMES])))
    assert np.diff([frame.stamp_ns for frame in frames]).tolist() == [20_000_000] * 3


def viewer_images(**options):
    for frame in FRAMES:
        yield entry(f'{VIEWER}/Infrared_1/image/data', raw(frame.depth), frame.stamp_ns)
        image = raw(frame.depth, 'mono16')
        yield entry(f'{VIEWER}/Depth_0/image/data', image, frame.stamp_ns, **options)


def check_tenths_of_millimetres(path):
    frames = list(open_recording(path))
    assert [(frame.unit, frame.camera) for frame in frames] == [(0.0001, CAMERA)] * 4
    assert frames[0].metres().max() == pytest.approx(FRAMES[0].depth.max() / 10000)


VIEWER_INFO = entry(
    f'{VIEWER}/Depth_0/info/camera_info',
    info(CAMERA, p=[0] * 12, distortion_model='Brown Conrady'),
    frame_id='',
)


@pytest.mark.parametrize('option', ['Depth_Units', 'Depth Units'])
def test_viewer_bag_with_the_unit_as_an_option(bag, option):
    start = [VIEWER_INFO, entry(f'{VIEWER}/option/{option}/value', 0.0001)]
    check_tenths_of_millimetres(bag(start, viewer_images(frame_id='0'), kind='bag'))


def test_viewer_bag_with_the_unit_after_the_pixels(bag):
    depth = viewer_images(frame_id='1', spoil=lambda data: data + struct.pack('<f', 0.0001))
    check_tenths_of_millimetres(bag([VIEWER_INFO], depth, kind='bag', compression='lz4'))


def test_viewer_db3(bag):
    text = (
        'width=64;height=48;fx=51.2;ppx=31.5;fy=51.2;ppy=23.5;model=Brown Conrady;'
        'coeffs=0.000000,0.000000,0.000000,0.000000,0.000000'
    )
    start = [entry(f'{VIEWER}/Depth_0/camera_info', text)]
    metadata = [entry(f'{VIEWER}/Depth_0/image/metadata', 'Frame number=1;depth_units=0.000100;')]
    path = bag(start, viewer_images(), metadata, kind='db3', compression='message')
    check_tenths_of_millimetres(path / 'bag.db3')


def test_a_real_viewer_bag(real_data):
    first, second = open_recording(real_data / 'messages' / 'realsense_viewer.bag')
    assert (first.camera.width, round(first.camera.fx), first.unit) == (640, 390, 0.001)
    assert 360e9 < first.stamp_ns < second.stamp_ns < 361e9


def test_a_real_drivers_raw_and_compressed_bags_agree(real_data, tmp_path):
    (tmp_path / 'camera.yaml').write_text(calibration(Camera(424, 240, 215, 215, 212, 120)))
    (plain,), (packed,) = (
        open_recording(real_data / 'messages' / name, camera_info=tmp_path / 'camera.yaml')
        for name in ('spot_raw.bag', 'spot_compressed_depth.bag')
    )
    assert plain.depth.any()
    assert np.array_equal(np.where(plain.depth > 10000, 0, plain.depth), packed.depth)
