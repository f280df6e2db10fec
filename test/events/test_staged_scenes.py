"""Hard scenes from the alarm benchmark, each of which needs one of the rules."""

from itertools import takewhile

import pytest
from support.rooms import alarms

from bench.alarms import events_of, played
from training.simulator import scenarios


@pytest.mark.parametrize('seed', [1006, 1026])
def test_rolling_off_the_far_side_of_a_bed_is_a_fall(seed):
    events, _ = events_of(scenarios.fall_from_a_bed_or_chair, seed)
    assert events == ['fall', 'on_floor']


@pytest.mark.parametrize('seed', [4007, 5009])
def test_landing_just_behind_low_furniture_is_not_lying_on_it(seed):
    events, _ = events_of(scenarios.hidden_landing, seed)
    assert events == ['fall', 'on_floor']


def test_dropping_onto_furniture_is_none():
    events, _ = events_of(scenarios.drop_onto_a_sofa_chair_or_bed, 1032)
    assert events == []


def test_someone_on_the_floor_has_not_risen_when_a_robot_drives_up_close():
    events, _ = events_of(scenarios.robot_looks_away_or_drives_up, 1016)
    assert events == ['on_floor']


def test_legs_that_are_taken_for_a_person_of_their_own_have_not_fallen():
    reports = played(scenarios.staged(scenarios.ordinary_life, 3068), rest=0)
    assert alarms(takewhile(lambda report: report.time < 32, reports)) == {}
