"""`watching` is a promise."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.rooms import WALL, alarms, blanked, held, rendered, restamped
from support.scenes import reports

from posture_descriptor import ClassifySettings, Frame
from training.simulator.actor import Actor
from training.simulator.shapes import box
from training.simulator.snapshots import pinhole
from training.simulator.video import bare_room

CEILING = box((2, 0, 2.8), (12, 12, 0.1))


@cache
def a_fall():
    return tuple(rendered(Actor((3, 0), heading=100).stay(1).fall().stay(1.5)))


def statuses(seen):
    return [report.fall_detection.status for report in seen]


def with_depth(change):
    return lambda: [replace(frame, depth=change(frame.depth)) for frame in a_fall()[:4]]


def before(things=(), **changes):
    viewpoint = replace(WALL, **changes)
    return lambda: rendered(things=[*bare_room(), *things], viewpoint=viewpoint, seconds=0.4)


TROUBLES = {
    'covered': (with_depth(np.zeros_like), {'blind'}),
    'one frame again and again': (lambda: a_fall()[5:6] * 4, {'frozen'}),
    'a wall': (before([box((0.65, 0, 1.5), (0.1, 4, 3))]), {'blocked'}),
    'a door': (before([box((1.4, 0, 1.5), (0.1, 4, 3))]), {'blocked', 'floor_unknown'}),
    'the ceiling': (before([CEILING], pitch=-65), {'blocked', 'floor_unknown'}),
    'steps of a tenth of a millimetre': (with_depth(lambda depth: depth * 10), {'misconfigured'}),
}


@pytest.mark.parametrize('name', TROUBLES)
def test_it_leaves_watching_within_five_seconds_says_what_to_do_and_comes_back(name):
    make, expected = TROUBLES[name]
    sound = a_fall()[:5]
    seen = reports(restamped([*sound, *make() * 7, *sound * 2], np.arange(99) / 5))
    assert statuses(seen[:5]) == ['watching'] * 5
    assert set(statuses(seen[29:33])) <= expected
    assert seen[32].fall_detection.advice
    assert statuses(seen)[-1] == 'watching'


def test_someone_who_walks_close_past_the_camera_changes_nothing():
    actor = Actor((0.45, -1.2), stature=1.9).stay(0.5).walk_to((0.45, 1.2), 0.7).stay(0.5)
    assert set(statuses(reports(rendered(actor, fps=6)))) == {'watching'}


def test_at_one_frame_a_second_it_says_so_and_on_floor_still_works():
    seen = reports(held(a_fall()[::10], 6, fps=1), ClassifySettings(on_floor_after=4))
    assert set(statuses(seen[3:])) == {'too_slow'}
    assert 'on_floor' in alarms(seen)


def test_stamps_in_milliseconds_are_named():
    last = reports(restamped(a_fall()[:4], np.arange(4) * 100))[-1].fall_detection
    assert last.status == 'too_slow'
    assert 'stamps are seconds' in last.advice


def test_a_stamp_that_never_changes_is_named_and_the_fall_still_raised():
    seen = reports(restamped(held(a_fall(), 5), [7] * 99))
    assert statuses(seen)[-1] == 'frozen'
    assert 'fall' in alarms(seen)


@pytest.mark.parametrize('factor', [0.5, 2, 6])
def test_intrinsics_of_another_size_are_named(factor):
    camera = WALL.camera
    scaled = {name: factor * getattr(camera, name) for name in ('fx', 'fy', 'cx', 'cy')}
    (report,) = reports([replace(a_fall()[0], camera=replace(camera, **scaled))])
    assert report.fall_detection.status == 'misconfigured'
    assert 'camera_info' in report.fall_detection.advice


def test_an_image_too_small_to_show_anyone():
    (report,) = reports([Frame(a_fall()[0].depth[::4, ::4], pinhole(40, 30, 70))])
    assert '40x30 are too small' in report.fall_detection.advice


def test_float_depth_in_millimetres_is_read_as_that():
    seen = reports([replace(frame, depth=frame.depth.astype('f4')) for frame in a_fall()])
    assert (list(alarms(seen)), statuses(seen)[-1]) == (['fall'], 'watching')


def test_nothing_is_promised_before_a_sound_frame():
    assert statuses(reports([blanked(a_fall()[0])])) == ['blind']
