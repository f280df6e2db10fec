import json
import time
from dataclasses import replace

import pytest
from support.mqtt import BASE, DISCOVERY, event, report, until

from posture_descriptor.errors import InputError
from posture_descriptor.home.discovery import REPEAT_EVERY
from posture_descriptor.home.removal import remove_device

ONLINE = {f'availability/{part}': 'online' for part in ('node', 'camera', 'falls', 'alarm')}
SITTING = ONLINE | {'occupancy': 'ON', 'people': '1', 'posture': 'sitting', 'alarm': 'OFF'}


def entities(watcher):
    return json.loads(watcher.latest[DISCOVERY])['components']


def test_every_topic_that_discovery_names_is_retained(broker, start):
    start().report(report('lying', 'sitting', zones={'Bed': 'lying'}, time_on_floor=12.7))
    broker.watcher().expect(ONLINE)
    late = broker.watcher()
    states = {
        key: late.latest.get(entity.get('state_topic', '').removeprefix(BASE))
        for key, entity in entities(late).items()
    }
    assert states == {
        'alarm': 'OFF', 'acknowledge': None, 'event': None, 'time_on_floor': '12',
        'status': 'watching', 'occupancy': 'ON', 'people': '2', 'posture': 'lying',
        'zone_bed_occupancy': 'ON', 'zone_bed_people': '1', 'zone_bed_posture': 'lying',
        'zone_bed_event': None, 'last_movement': 'None',
        'today_sitting': 'None', 'today_lying': 'None', 'today_upright': 'None',
    }  # fmt: skip
    needed = {item['topic'] for e in entities(late).values() for item in e['availability']}
    assert needed == {BASE + topic for topic in ONLINE}


def test_only_changes_are_published(broker, start):
    watcher, bridge = broker.watcher(), start()
    bridge.report(report('sitting'))
    watcher.expect(SITTING)
    watcher.publish('mark', 'settled')
    for frame in range(60):
        blank, missed = report(seeing=False), report()
        bridge.report({3: blank, 7: missed}.get(frame % 10, report('sitting')))
        time.sleep(0.01)
    bridge.report(report('standing'))
    watcher.expect({'posture': 'standing'})
    assert watcher.heard[watcher.heard.index(('mark', 'settled')) + 1 :] == [
        ('posture', 'standing')
    ]


def test_every_state_expires_and_is_repeated_in_time(broker, start, monkeypatch):
    monkeypatch.setattr('posture_descriptor.home.bridge.REPEAT_EVERY', 0.2)
    watcher = broker.watcher()
    start().report(report('sitting', zones={'Sofa': 'sitting'}))
    watcher.expect(SITTING)
    watcher.heard.clear()
    for entity in entities(watcher).values():
        if entity['platform'].endswith('sensor'):
            assert entity['expire_after'] > 2 * REPEAT_EVERY
            topic = entity['state_topic'].removeprefix(BASE)
            assert until(lambda topic=topic: len(watcher.history(topic)) >= 2)
    assert watcher.history(DISCOVERY) == watcher.history('memory') == []


def test_all_is_sent_again_to_a_restarted_broker_and_at_each_birth(broker, start):
    start().report(report('sitting'))
    broker.watcher().expect(SITTING)
    broker.stop()
    watcher = broker.start().watcher()
    for _ in range(3):
        watcher.expect(SITTING)
        assert 'sitting' in entities(watcher)['posture']['options']
        watcher.latest.clear()
        watcher.publish('homeassistant/status', 'online')


def test_a_restart_never_shows_the_state_from_before_it(broker, start):
    watcher, first = broker.watcher(), start()
    first.report(report('sitting'))
    watcher.expect(SITTING)
    first.close()
    watcher.expect({'availability/node': 'offline'})
    watcher.heard.clear()
    second = start()
    watcher.expect({'availability/node': 'online'})
    before_online = dict(watcher.heard[: watcher.heard.index(('availability/node', 'online'))])
    assert before_online['availability/camera'] == 'offline'
    assert before_online['occupancy'] == 'None'
    second.report(report())
    watcher.expect(ONLINE | {'occupancy': 'OFF', 'people': '0', 'posture': 'nobody'})


@pytest.mark.parametrize('status', ['blind', 'no_data'])
def test_a_blind_or_dead_camera_is_unavailable_and_never_an_empty_room(broker, start, status):
    watcher, bridge = broker.watcher(), start(unavailable_after=0.4)
    assert until(lambda: bridge.report(report('sitting')) or watcher.latest.get('people') == '1')
    unavailable = dict.fromkeys(ONLINE, 'offline') | {'availability/node': 'online'}
    expected = unavailable | {'status': status, 'occupancy': 'None'}

    def arrived():
        if status == 'blind':
            bridge.report(report(seeing=False))
        return expected.items() <= watcher.latest.copy().items()

    assert until(arrived), watcher.latest
    assert 'OFF' not in watcher.history('occupancy')


def test_an_assumed_floor_gives_postures_but_says_nothing_of_falls(broker, start):
    start().report(report('sitting', floor='assumed'))
    unjudged = {'availability/falls': 'offline', 'availability/alarm': 'offline'}
    broker.watcher().expect(SITTING | unjudged | {'status': 'floor_unknown'})


def test_a_zone_dropped_between_runs_is_removed(broker, start):
    watcher, first = broker.watcher(), start()
    first.report(report(zones={'bed': 'nobody', 'door': 'nobody'}))
    watcher.expect({'zone/bed/people': '0'})
    first.close()
    second = start()
    watcher.expect({'zone/bed/people': 'None'})
    assert 'zone_bed_people' in entities(watcher)
    second.report(report(zones={'door': 'nobody'}))
    watcher.expect({'zone/bed/people': '', 'zone/door/people': '0'})
    *_, farewell, final = (json.loads(text)['components'] for text in watcher.history(DISCOVERY))
    assert farewell['zone_bed_people'] == {'platform': 'sensor'}
    assert 'zone_bed_people' not in final
    assert 'zone_door_people' in final


def test_a_posture_is_never_outside_the_options_when_the_model_changes(broker, start):
    watcher, bridge = broker.watcher(), start()
    bridge.report(report('sitting', 'sitting'))
    watcher.expect({'posture': 'sitting'})
    bridge.report(report('waving', known=('waving',)))
    watcher.expect({'posture': 'waving'})
    options, posture = [], 'None'
    for topic, payload in watcher.heard:
        if topic == DISCOVERY:
            options = json.loads(payload)['components']['posture']['options']
        posture = payload if topic == 'posture' else posture
        assert posture in ('None', *options)


def test_ignored_zones_get_no_entities(broker, start):
    seen = report(zones={'mirror': 'nobody'})
    start().report(replace(seen, zones=(replace(seen.zones[0], ignored=True),)))
    watcher = broker.watcher()
    watcher.expect(ONLINE)
    assert 'mirror' not in str(watcher.heard)


def test_names_stay_text(broker, start):
    name = '../+/#{{ 1 + 1 }}"\n\0ü'
    bridge = start(device_name=name)
    bridge.report(report(name, zones={name: name}, known=(name,)))
    watcher = broker.watcher()
    assert until(lambda: list(watcher.latest.copy().values()).count('online') == len(ONLINE))
    (config,) = (json.loads(text) for key, text in watcher.latest.items() if key.endswith('config'))
    assert config['device']['name'] == name
    assert not [key for e in config['components'].values() for key in e if 'template' in key]
    (zone,) = (e for e in config['components'].values() if e['name'] == f'{name} posture')
    assert zone['state_topic'].count('/') == 4
    assert watcher.latest[zone['state_topic']] == name
    assert name in zone['options']


def test_two_devices_keep_apart(broker, start):
    start(device_name='Hall').event(event())
    start(device_name='Living room')
    broker.watcher().expect({'posture/hall/alarm': 'ON', 'posture/living-room/alarm': 'OFF'})


def test_removal_clears_all_of_ours_and_nothing_else(broker, start, settings):
    watcher, bridge = broker.watcher(), start()
    bridge.report(report('lying', zones={'bed': 'lying'}))
    bridge.event(event())
    watcher.expect(ONLINE | {'alarm': 'ON'})
    watcher.publish(BASE + 'lamp', 'ON', retain=True)
    with pytest.raises(InputError, match='stop the node'):
        remove_device(settings())
    bridge.close()
    assert 'removed' in remove_device(settings())
    watcher.expect({DISCOVERY: ''})
    assert set(broker.watcher().latest) == {'lamp', 'watcher'}


def test_removal_says_when_there_is_no_broker(settings):
    with pytest.raises(InputError, match=r'no connection to the MQTT broker at 127\.0\.0\.1'):
        remove_device(settings())


def test_entering_and_leaving_a_zone_are_events_and_losing_the_view_is_not(broker, start):
    watcher, bridge = broker.watcher(), start(unavailable_after=0.5)
    in_bed, up = (report('lying', zones={'Bed': label}) for label in ('lying', 'nobody'))
    blind = report(seeing=False, zones={'Bed': 'nobody'})
    for seen, people in (in_bed, '1'), (blind, 'None'), (in_bed, '1'), (up, '0'), (in_bed, '1'):
        latest = watcher.latest
        assert until(
            lambda s=seen, n=people, m=latest: bridge.report(s) or m.get('zone/bed/people') == n
        )
    assert until(lambda: len(watcher.history('zone/bed/event')) >= 2)
    assert list(map(json.loads, watcher.history('zone/bed/event'))) == [
        {'event_type': 'left', 'people': 0},
        {'event_type': 'entered', 'people': 1},
    ]
