"""Someone is on the floor, and much goes wrong meanwhile."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.rooms import WALL, alarms, blanked, held, rendered, restamped
from support.scenes import reports, shipped_model

from posture_descriptor import Classifier, ClassifySettings, Describer
from posture_descriptor.events.incident_state import IncidentState
from posture_descriptor.pipeline.describer import UNMOUNTED, Mounting
from training.simulator import poses
from training.simulator.actor import Actor
from training.simulator.shapes import box
from training.simulator.video import bare_room

SOON = ClassifySettings(on_floor_after=3)
SOFA_BACK = [*bare_room(), box((2.7, 0, 0.42), (0.25, 2.6, 0.84))]


def pose(name):
    return poses.BY_NAME[name](np.random.default_rng(3))


def faller(**options):
    return Actor((3, 0), heading=100, **options).stay(1).fall()


def sinker():
    actor = Actor((3, 0), heading=100).stay(1).become('crouching', 1.5, pose=pose('crawling'))
    return actor.stay(0.5).become('lying', 2)


@cache
def a_fall():
    return tuple(rendered(faller().stay(1.5)))


@cache
def a_slump():
    return tuple(rendered(sinker().stay(1), fps=5))


@pytest.mark.parametrize('name', ['sitting', 'kneeling', 'crawling'])
def test_a_fall_that_ends_in_another_way_down(name):
    actor = Actor((3, 0), heading=100).stay(1).fall(0.5, pose=pose(name)).stay(1.5)
    seen = reports(held(rendered(actor), 12), SOON)
    assert list(alarms(seen)) == ['fall', 'on_floor']
    (incident,) = seen[-1].incidents
    assert (incident.cause, incident.in_sight) == ('fall', True)
    assert incident.start_ns / 1e9 == pytest.approx(1.7, abs=0.5)


@pytest.mark.parametrize('stature', [1.2, 2.0])
def test_short_and_tall_people_fare_alike(stature):
    assert list(alarms(reports(rendered(faller(stature=stature).stay(1.5))))) == ['fall']


@pytest.mark.parametrize(('name', 'after'), [('crawling', 12), ('squatting', None)])
def test_staying_on_hands_and_knees_takes_four_times_as_long_and_a_squat_never_does(name, after):
    actor = Actor((3, 0), heading=100).stay(1).become('crouching', 2, pose=pose(name)).stay(1)
    raised = alarms(reports(held(rendered(actor, fps=5), 14), SOON))
    assert raised == ({'on_floor': pytest.approx(2.7 + after, abs=1.2)} if after else {})


def test_trying_to_get_up_restarts_no_timer_and_is_no_recovery():
    actor = sinker()
    for _ in range(2):
        actor.stay(1).become('crouching', 1, pose=pose('crawling')).stay(1).become('lying', 2)
    seen = reports(rendered(actor, fps=4), ClassifySettings(on_floor_after=10))
    assert alarms(seen) == {'on_floor': pytest.approx(12.5, abs=1)}


def test_a_hidden_landing_is_a_fall_and_coming_up_there_is_a_recovery():
    actor = Actor((3.3, 0.3), heading=90).stay(1).fall().stay(7.5).become('standing', 1.5).stay(2)
    seen = reports(rendered(actor, things=SOFA_BACK, fps=6))
    assert list(alarms(seen)) == ['fall', 'recovered']
    (incident,) = seen[50].incidents
    assert (incident.in_sight, seen[50].postures, seen[-1].incidents) == (False, (), ())


def test_ducking_out_of_sight_for_a_moment_is_none():
    actor = Actor((3.3, 0.3), heading=90).stay(1).fall().stay(2).become('standing').stay(1.5)
    assert alarms(reports(held(rendered(actor, things=SOFA_BACK, fps=6), 8))) == {}


def test_a_helper_who_kneels_in_front_and_rises_is_no_recovery():
    helper = Actor((2.2, 2.4), seed=5).stay(2).walk_to((2.2, 0), 1.5).face(0)
    helper.become('crouching', 1.5, pose=pose('kneeling')).stay(1.5).become('standing').stay(2.5)
    seen = reports(rendered(faller(), helper, fps=6), ClassifySettings(on_floor_after=7))
    assert list(alarms(seen)) == ['fall', 'on_floor']
    assert max(incident.seconds for incident in seen[-1].incidents) > 8


@pytest.mark.parametrize('has_tf', [True, False])
def test_the_timer_runs_while_a_robot_looks_away(has_tf):
    def viewpoint(time):
        return replace(WALL, yaw=np.interp(time, (6, 7.5), (0, 75)))

    describer = Describer(shipped_model().grid)
    classifier, seen = Classifier(shipped_model(), ClassifySettings(on_floor_after=9)), []
    for frame in held(rendered(sinker(), viewpoint=viewpoint, seconds=8, fps=6), 6):
        view = viewpoint(frame.stamp_ns / 1e9)
        mounting = Mounting(view.floor, 'odom', view.pose) if has_tf else UNMOUNTED
        seen.append(classifier.classify(describer.describe(frame, mounting)))
    assert alarms(seen) == {'on_floor': pytest.approx(11.5, abs=1.2)}
    assert [incident.in_sight for incident in seen[-1].incidents] == [False]


def test_a_place_seen_empty_closes_it_and_a_blind_camera_does_not():
    empty = rendered(seconds=3)
    for rest, count in (empty, 0), (map(blanked, empty), 1):
        frames = restamped([*a_slump(), *rest], np.arange(99) / 5)
        seen = reports(frames, ClassifySettings(on_floor_after=60))
        assert len(seen[-1].incidents) == count


@pytest.mark.parametrize('step', [-1.5, -3600, -1e9, 3600])
def test_a_step_of_the_clock_neither_loses_nor_hastens_the_alarm(step):
    frames = held(a_slump(), 8)
    stamps = [1.5e9 + f.stamp_ns / 1e9 + step * (f.stamp_ns > 7e9) for f in frames]
    seen = reports(restamped(frames, stamps), ClassifySettings(on_floor_after=8))
    (time,) = [r.time for r in seen for event in r.events if event.type == 'on_floor']
    assert time == pytest.approx(10.8, abs=1.2)
    assert seen[-1].scene.resets == 0


@pytest.mark.parametrize('index', [13, 15, 28])
@pytest.mark.parametrize('error', [3600, -3600, -0.4])
def test_one_stray_stamp_loses_no_fall_and_invents_nothing(index, error):
    stamps = 1e5 + np.arange(len(a_fall())) / 10
    stamps[index] += error
    assert list(alarms(reports(restamped(a_fall(), stamps)))) == ['fall']


def test_a_slower_fall():
    assert 'fall' in alarms(reports(restamped(a_fall(), np.arange(99) * 0.15)))


def test_each_lap_of_a_looping_fall_raises_it_and_nothing_at_the_seam():
    types = [e.type for report in reports(a_fall() * 3) for e in report.events]
    assert [kind for kind in types if kind != 'posture_changed'] == ['fall'] * 3


def restarted(before, after, path):
    """The reports after both stages have started afresh, and the classifier from its file."""
    model, settings = shipped_model(), ClassifySettings(on_floor_after=6)
    describer, classifier = Describer(model.grid), Classifier(model, settings)
    first = [classifier.classify(describer.describe(frame)) for frame in before]
    classifier.state().save(path)
    describer, classifier = (
        Describer(model.grid),
        Classifier(model, settings, IncidentState.load(path)),
    )
    return first, [classifier.classify(describer.describe(frame)) for frame in after]


def test_an_incident_goes_on_after_a_restart_with_the_time_that_it_took(tmp_path):
    first, seen = restarted(a_fall(), held(a_fall(), 8)[len(a_fall()) + 4 :], tmp_path / 'state')
    assert alarms(seen) == {'on_floor': pytest.approx(7.8, abs=0.6)}
    assert seen[-1].incidents[0].id == first[-1].incidents[0].id


def test_but_not_in_another_view(tmp_path):
    elsewhere = rendered(viewpoint=replace(WALL, yaw=40), seconds=1)
    _, seen = restarted(a_fall(), held(elsewhere, 8), tmp_path / 'state')
    assert not any(report.incidents for report in seen[-4:])
    assert alarms(seen) == {}


def test_a_saved_incident_is_listed_while_the_camera_is_covered(tmp_path):
    first, seen = restarted(a_fall(), map(blanked, a_fall()), tmp_path / 'state')
    (incident,) = seen[-1].incidents
    assert (incident.id, incident.in_sight) == (first[-1].incidents[0].id, False)


def test_someone_first_seen_down_and_found_only_now_and_then_is_alarmed():
    model = shipped_model()
    describer, classifier = Describer(model.grid), Classifier(model)
    frames = held(rendered(Actor((3, 0), heading=100, posture='lying'), seconds=1), 45)
    described = map(describer.describe, frames)
    glimpses = (d if d.scene.stamp % 9 < 2 else replace(d, descriptors=()) for d in described)
    assert list(alarms(map(classifier.classify, glimpses))) == ['on_floor']


def test_walking_out_of_the_image_behind_a_sofa_is_no_fall():
    actor = Actor((3.3, 0), heading=90).stay(2).walk_to((3.3, 3.5), 1.3).stay(1)
    long_sofa = [*bare_room(), box((2.7, 0, 0.42), (0.25, 5, 0.84))]
    assert alarms(reports(held(rendered(actor, things=long_sofa, fps=4), 9))) == {}


@pytest.mark.parametrize('side', [-1, 1])
def test_nor_is_walking_out_close_past_a_tilted_camera(side):
    actor = Actor((3, 0), heading=150 * side).stay(1.5).walk_to((0.3, 2.2 * side), 1.4).stay(0.5)
    assert alarms(reports(held(rendered(actor, fps=8), 9))) == {}


def test_new_settings_restart_no_timer_and_a_resting_zone_ends_it():
    model, frames = shipped_model(), held(a_fall(), 3)
    describer, classifier = Describer(model.grid), Classifier(model)
    for frame in frames[:-2]:
        classifier.classify(describer.describe(frame))
    classifier.configure(model, SOON)
    assert 'on_floor' in alarms([classifier.classify(describer.describe(frames[-2]))])
    mat = {'zones': ['mat: (2, -2) (4, -2) (4, 2) (2, 2)'], 'resting_zones': ['mat']}
    classifier.configure(model, ClassifySettings(**mat))
    assert classifier.classify(describer.describe(frames[-1])).incidents == ()
