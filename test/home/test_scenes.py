"""From simulated depth to the broker."""

import time
from itertools import cycle

import numpy as np
import pytest
from support.mqtt import sent, settle
from support.rooms import BED_TOP, BEDROOM, blanked, rendered, restamped, watched
from support.scenes import reports

from posture_descriptor import ClassifySettings
from posture_descriptor.home.broker import POLL
from training.simulator.actor import Actor


@pytest.fixture
def shown(broker, start):
    """Hands reports to a bridge, and gives the watcher once it has heard the outcome."""
    watcher, bridge = broker.watcher(), start()

    def shown(seen, pause=0.0):
        for report in seen:
            bridge.report(report)
            for event in report.events:
                bridge.event(event)
            time.sleep(pause)
        settle(bridge, watcher)
        return watcher

    return shown


def test_someone_found_lying_still_occupies_the_room_after_half_an_hour(shown):
    frames = rendered(Actor(heading=100, posture='lying').stay(1))
    watcher = shown(reports(restamped(cycle(frames), np.arange(0, 1801, 3.0))))
    watcher.expect({'occupancy': 'ON', 'posture': 'lying', 'alarm': 'ON'})
    assert int(watcher.latest['time_on_floor']) == pytest.approx(1800, abs=3)
    assert sent(watcher).count('on_floor') == 1


def test_the_alarm_is_off_on_the_bed_and_on_after_rolling_off_it(shown):
    actor = Actor((2.7, 0), heading=90).stay(1).fall(at=BED_TOP).stay(3)
    actor.become('lying', 0.8, at=(3.0, 0, 0.5)).fall(0.4, at=(2.6, 0)).stay(1.5)
    seen = watched(actor, things=BEDROOM)
    shown(seen[:45]).expect({'posture': 'lying', 'time_on_floor': '0', 'alarm': 'OFF'})
    shown(seen[45:]).expect({'alarm': 'ON'})


def test_a_quick_bend_rings_no_alarm(shown):
    actor = Actor((3, 0), heading=120).stay(1).become('bending', 0.4).stay(5).become('standing')
    watcher = shown(watched(actor.stay(1), fps=5))
    watcher.expect({'posture': 'standing', 'availability/alarm': 'online'})
    assert watcher.history('alarm') == ['OFF']


def test_jitter_on_a_zone_edge_and_blank_frames_send_one_transition(shown):
    actor, rng = Actor((3, -0.5)).stay(1).become('standing', 1, (3, 0)), np.random.default_rng(0)
    for _ in range(30):
        actor.become('standing', 0.1, (3, rng.normal(0, 0.03)))
    frames = [blanked(f) if i % 9 == 8 else f for i, f in enumerate(rendered(actor))]
    seen = reports(frames, ClassifySettings(zones=['left: (1, 0) (5, 0) (5, 3) (1, 3)']))
    shown(seen[:10]).heard.clear()
    watcher = shown(seen[10:], pause=POLL)
    assert [item for item in watcher.heard if item[0] not in ('event', 'memory')] == [
        ('zone/left/occupancy', 'ON'),
        ('zone/left/people', '1'),
        ('zone/left/posture', 'standing'),
        ('zone/left/event', '{"event_type": "entered", "people": 1}'),
    ]
