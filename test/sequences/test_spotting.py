from dataclasses import replace

import pytest
from support.movements import SMALL, gesture_model, gesturing, performed
from support.rooms import restamped
from support.scenes import reports

from posture_descriptor import ClassifySettings, InputError, train_actions
from posture_descriptor.sequences.spotting import spot_all
from training.simulator.actor import Actor
from training.simulator.video import render_video

SCRIPT = 'clockwise', 'left_up', 'anticlockwise', 'anticlockwise', 'right_up'


@pytest.fixture(scope='module')
def spot(tmp_path_factory):
    path = tmp_path_factory.mktemp('model') / 'actions.npz'
    gesture_model().save(path)

    def spotted(frames):
        seen = reports(frames, ClassifySettings(action_model=str(path)), segmented=True)
        return [(e.label, r.scene.stamp) for r in seen for e in r.events if e.type == 'action']

    return spotted


@pytest.mark.parametrize('fps', [10, 30])
def test_each_action_is_reported_once_soon_after_its_end(spot, fps):
    found = spot(gesturing(*SCRIPT, rest=0.7, fps=fps, seed=8))
    assert [label for label, _ in found] == list(SCRIPT)
    assert all(-0.2 < time - 2.3 * number < 0.7 for number, (_, time) in enumerate(found, 1))


def test_repetitions_are_timed_and_counted_and_other_movements_are_not():
    model = train_actions([performed(gesturing('left_up', seed=n)) for n in (0, 1)], ['up'] * 2)
    script = 'left_up', 'left_up', 'clockwise', 'right_up', 'left_up'
    performance = performed(gesturing(*script, rest=0.4, seed=8))
    found = spot_all(model, performance)
    assert [action.repetition for action in found] == [1, 2, 3]
    times = [time for action in found for time in (action.start, action.end)]
    assert times == pytest.approx([0.4, 2, 2.4, 4, 8.4, 10], abs=0.3)
    later = replace(performance, times=performance.times + 70 * (performance.times > 7))
    assert [action.repetition for action in spot_all(model, later)] == [1, 2, 1]


def test_quiet_while_the_person_keeps_still(spot):
    assert spot(gesturing(rest=4)) == []


def test_quiet_while_the_person_does_other_things(spot):
    actor = Actor((3, 0)).stay(0.5).become('crouching').become('standing').stay(0.5)
    actor.walk_to((3, 1)).face(180).stay(0.5).become('sitting').stay(1)
    assert spot(render_video([actor], viewpoint=SMALL, segmented=True, fps=10)) == []


def test_a_twitch_is_no_action(spot):
    part = gesturing('left_up')[6:11]
    frames = [*part, *part[-2:0:-1]] * 5
    assert spot(restamped(frames, [index / 15 for index in range(len(frames))])) == []


def test_halves_on_either_side_of_a_gap_make_no_action(spot):
    frames = gesturing('left_up', rest=1.5)
    stamps = [frame.stamp_ns / 1e9 for frame in frames]
    assert len(spot(frames)) == 1
    assert spot(restamped(frames, [stamp + 3 * (stamp > 2.3) for stamp in stamps])) == []


def test_a_missing_model_is_named():
    with pytest.raises(InputError, match='no action model file'):
        reports([], ClassifySettings(action_model='missing.npz'))
