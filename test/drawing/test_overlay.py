from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image
from support.scenes import holding, reports
from support.watch import demo_shots

from posture_descriptor import ClassifySettings, InputError
from posture_descriptor.descriptor import Grid
from posture_descriptor.drawing import shapes
from posture_descriptor.drawing.overlay import drawn_camera, overlay
from posture_descriptor.drawing.video import open_video
from posture_descriptor.results import Description


def where(image, colour):
    """The box round the pixels of about that colour, as x, y, width and height."""
    return cv2.boundingRect((np.abs(image - np.array(colour)).max(2) < 25).view(np.uint8))


def test_a_person_is_drawn_where_they_are_in_their_labels_colour():
    frame, report = holding()[-1], reports(holding())[-1]
    x, _, width, height = where(overlay(frame, report), shapes.colour_of('standing'))
    assert x + width / 2 == pytest.approx(320, abs=15)
    assert height > 250
    assert not any(
        where(overlay(frame, replace(report, postures=())), shapes.colour_of('standing'))
    )


def test_the_floor_has_a_metre_grid_and_shows_where_a_fall_would_be_seen():
    shot = demo_shots()[-1]
    plain, marked = (
        overlay(shot.frame, shot.report, free_space=x) for x in (None, shot.free_space)
    )
    across = np.array([np.full(200, 2.5), np.linspace(-1.2, 1.2, 200), np.zeros(200)])
    u, v = drawn_camera(shot.frame).pixels(shot.report.scene.floor_pose.apply(across))[1].T
    row = plain[v[100], u.min() : u.max(), 0].astype(int)
    assert np.count_nonzero(np.diff(row) > 25) == 3  # at -1, 0 and 1 m
    is_marked = (plain != marked).any(2)
    assert is_marked[v, u].mean() > 0.95  # all but the lines
    assert not is_marked[:200].any()  # the walls


def test_a_zone_is_drawn_on_its_side_even_if_it_reaches_behind_the_camera():
    settings = ClassifySettings(zones=['left: (-1, 0.5) (4, 0.5) (4, 2) (-1, 2)'])
    report = replace(reports(holding(), settings)[-1], postures=())
    image = overlay(holding()[-1], report)
    x, y, width, _ = where(image, shapes.colour_of_zone(report.zones[0]))
    assert (width > 100, x + width < 320, y > 240) == (True, True, True)


def test_videos_keep_the_time_of_the_stamps(tmp_path):
    for name in ('video.gif', 'video.MP4'):
        with open_video(tmp_path / name) as video:
            for frame, report in zip(holding(), reports(holding()), strict=True):
                video.add(frame, report, Description(report.scene, Grid(), ()))
    with Image.open(tmp_path / 'video.gif') as gif:
        assert (gif.size, gif.n_frames * gif.info['duration']) == ((640, 480), 1000)
    mp4 = cv2.VideoCapture(str(tmp_path / 'video.MP4'))
    seconds = mp4.get(cv2.CAP_PROP_FRAME_COUNT) / mp4.get(cv2.CAP_PROP_FPS)
    assert seconds == pytest.approx(1, abs=0.1)


def test_a_video_without_frames_leaves_the_old_file(tmp_path):
    path = tmp_path / 'video.gif'
    path.write_text('old')
    with pytest.raises(InputError, match='no frames'), open_video(path):
        pass
    assert [item.read_text() for item in tmp_path.iterdir()] == ['old']
