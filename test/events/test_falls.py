"""Falls and time on the floor, from simulated depth to events."""

from dataclasses import replace
from functools import cache
from itertools import cycle

import numpy as np
import pytest
from support.rooms import BED_TOP, BEDROOM, WALL, alarms, labels, rendered, restamped, watched
from support.scenes import reports

from posture_descriptor import ClassifySettings
from training.simulator.actor import Actor
from training.simulator.shapes import box
from training.simulator.video import bare_room

LANDS_AT = 1.7


@cache
def a_fall(fps=10):
    return rendered(Actor((3, 0), heading=100).stay(1).fall().stay(1.5), fps=fps)


@pytest.mark.parametrize('fps', [5, 15, 60])
def test_a_fall_is_raised_soon_after_landing_at_any_rate(fps):
    raised = alarms(reports(a_fall(60)[:: 60 // fps]))
    assert list(raised) == ['fall']
    assert LANDS_AT <= raised['fall'] <= LANDS_AT + 1.5


def test_a_fall_from_a_chair():
    chair = [box((3.1, 0, 0.2), (0.4, 0.4, 0.4)), box((3.32, 0, 0.6), (0.05, 0.4, 0.5))]
    actor = Actor((3.05, 0), posture='sitting').stay(1).fall(at=(2.5, 0.5)).stay(1.5)
    assert 'fall' in alarms(watched(actor, things=bare_room() + chair))


def test_a_fall_just_after_coming_into_view():
    actor = Actor((3, 2.7), heading=-90).walk_to((3, 1.6), 1.3).fall(at=(3, 0.9)).stay(1.5)
    assert 'fall' in alarms(watched(actor))


def test_a_fall_partly_out_of_view():
    seen = watched(Actor((2.3, 0), heading=20).stay(1).fall().stay(1.5))
    assert seen[-1].postures[0].person.cut
    assert 'fall' in alarms(seen)


def test_dropping_onto_a_bed_is_no_fall_but_rolling_off_it_is():
    actor = Actor((2.7, 0), heading=90).stay(1).fall(at=BED_TOP).stay(3)
    actor.become('lying', 0.8, at=(3.0, 0, 0.5)).fall(0.4, at=(2.6, 0)).stay(1.5)
    seen = watched(actor, things=BEDROOM)
    (in_bed,), (on_floor,) = seen[40].postures, seen[-1].postures
    assert (in_bed.label, on_floor.label) == ('lying', 'lying')
    assert in_bed.person.support_height == pytest.approx(0.5, abs=0.12)
    assert (in_bed.time_on_floor, on_floor.person.support_height) == (0, 0)
    assert alarms(seen)['fall'] > 5.5


@pytest.mark.parametrize('posture', ['bending', 'crouching', 'sitting'])
def test_going_down_quickly_without_lying_is_no_fall(posture):
    actor = Actor((3, 0), heading=120).stay(1).become(posture, 0.4).stay(5).become('standing')
    seen = watched(actor, fps=5)
    assert labels(seen[20]) == [posture]
    assert alarms(seen) == {}


def test_lying_down_slowly_is_no_fall_but_counts_as_on_the_floor():
    actor = Actor((3, 0), heading=100).stay(1).become('crouching', 1.5).become('lying', 2).stay(3)
    actor.become('crouching').become('standing').stay(1)
    seen = reports(rendered(actor, fps=5), ClassifySettings(on_floor_after=2))
    assert list(alarms(seen)) == ['on_floor', 'recovered']
    assert seen[-1].postures[0].time_on_floor == 0


@pytest.mark.parametrize(('gap', 'raised'), [(1, ['fall']), (2.5, ['fall']), (6, []), (3600, [])])
def test_upright_before_a_gap_and_down_after_it_is_a_fall_if_the_gap_is_short(gap, raised):
    stamps = np.r_[0:0.75:0.1, 0.7 + gap + np.arange(14) / 10]
    seen = reports(restamped(a_fall()[:8] + a_fall()[18:], stamps))
    assert labels(seen[-1]) == ['lying']
    assert list(alarms(seen)) == raised


def test_a_looping_clip_gives_the_same_labels_and_no_fall_at_the_seam():
    clip = rendered(Actor(heading=100, posture='lying').stay(1.5).become('standing', 2).stay(1))
    seen = reports(clip * 3)
    laps = [seen[start : start + len(clip)] for start in range(0, len(seen), len(clip))]
    assert [lap[0].scene.resets for lap in laps] == [0, 1, 2]
    assert (labels(laps[0][10]), labels(laps[0][-1])) == (['lying'], ['standing'])
    assert all(list(map(labels, lap)) == list(map(labels, laps[0])) for lap in laps)
    assert alarms(seen) == {}


def test_someone_found_lying_stays_for_half_an_hour_with_the_counter_running():
    frames = rendered(Actor(heading=100, posture='lying').stay(1))
    seen = reports(restamped(cycle(frames), np.arange(0, 1801, 3.0)))
    assert all(labels(report) == ['lying'] for report in seen[1:])
    assert alarms(seen) == {'on_floor': pytest.approx(30, abs=3)}
    assert seen[-1].postures[0].time_on_floor == pytest.approx(1800, abs=3)


def test_no_alarm_where_lying_is_normal():
    zones = ['mat: (2, -2) (4, -2) (4, 2) (2, 2)']
    seen = reports(a_fall(), ClassifySettings(zones=zones, resting_zones=['mat'], on_floor_after=0))
    assert (seen[-1].zones[0].people, seen[-1].zones[0].label) == (1, 'lying')
    assert alarms(seen) == {}


def test_falls_are_not_judged_on_an_assumed_floor():
    actor = Actor((3, 0), heading=100).stay(1).fall().stay(1.5)
    level = replace(WALL, position=(0, 0, 1), pitch=0)
    seen = reports(rendered(actor, viewpoint=level, segmented=True), segmented=True)
    assert labels(seen[-1]) == ['lying']
    assert seen[-1].fall_detection.status != 'watching'
    assert alarms(seen) == {}
