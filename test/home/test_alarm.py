import json
import shutil

import pytest
from support.mqtt import BASE, event, report, sent, settle, until

ON = {'alarm': 'ON', 'availability/alarm': 'online', 'availability/node': 'online'}
OFF = {'alarm': 'OFF', 'availability/node': 'online'}


def test_the_alarm_stays_on_until_acknowledged_and_rings_again_for_a_new_fall(broker, start):
    watcher, bridge, fall = broker.watcher(), start(), event(zones=('hall',))
    for item in (event('posture_changed'), fall, fall):
        bridge.event(item)
    bridge.report(report(seeing=False))
    settle(bridge, watcher)
    watcher.expect(ON)
    assert sent(watcher) == ['fall', 'recovered', 'recovered']
    cause = json.loads(watcher.latest['alarm/cause'])
    assert (cause['id'], cause['event_type'], cause['zones']) == (fall.id, 'fall', ['hall'])
    assert 'event' not in broker.watcher().latest
    watcher.press()
    watcher.expect(OFF)
    bridge.event(event())
    watcher.expect(ON)


@pytest.mark.parametrize(('changes', 'alarm'), [({}, ON), ({'alarm_on': ('Fall',)}, OFF)])
def test_lying_on_the_floor_is_an_alarm_unless_turned_off(broker, start, changes, alarm):
    watcher, bridge = broker.watcher(), start(**changes)
    bridge.event(event('on_floor'))
    settle(bridge, watcher)
    watcher.expect(alarm)
    assert sent(watcher)[0] == 'on_floor'


def test_only_a_fresh_press_acknowledges(broker, start):
    watcher, first = broker.watcher(), start()
    watcher.expect(OFF)
    watcher.press(retain=True)
    first.close()
    bridge = start()
    bridge.event(event())
    broker.watcher().expect(ON)
    bridge.close()
    bridge = start()
    for payload in ('', 'OFF'):
        watcher.publish(BASE + 'acknowledge', payload)
    settle(bridge, watcher)
    watcher.expect(ON)
    watcher.press()
    watcher.expect(OFF)


def test_a_fall_outlives_a_stopped_broker_and_a_restart_of_the_node(stopped_broker, start):
    first = start()
    first.event(event())
    assert until(lambda: 'refused' in first.problem)
    first.close()
    watcher = stopped_broker.start().watcher()
    settle(start(), watcher)
    watcher.expect(ON)
    assert sent(watcher).count('fall') == 1
    assert 'OFF' not in watcher.history('alarm')


def test_a_fall_while_the_broker_restarts_arrives(broker, start):
    bridge = start()
    broker.watcher().expect(OFF)
    broker.stop()
    bridge.event(event())
    broker.start().watcher().expect(ON)


@pytest.mark.parametrize('acknowledged', [False, True])
@pytest.mark.parametrize('lost', ['broker', 'file', 'half of the file'])
def test_either_copy_of_the_memory_is_enough(broker, start, tmp_path, lost, acknowledged):
    folder, fall = tmp_path / 'state', event()
    watcher, first = broker.watcher(), start(state_folder=str(folder))
    first.event(fall)
    watcher.expect(ON)
    if acknowledged:
        watcher.press()
        watcher.expect(OFF)
    first.close()
    if lost == 'broker':
        broker.stop()
        broker.start()
    elif lost == 'file':
        shutil.rmtree(folder)
    else:
        (folder / 'room.json').write_text((folder / 'room.json').read_text()[:40])
    watcher, second = broker.watcher(), start(state_folder=str(folder))
    if acknowledged:
        second.event(fall)  # as ROS does for a late joiner
    settle(second, watcher)
    assert set(watcher.history('alarm')) == {'OFF' if acknowledged else 'ON'}
    assert 'fall' not in sent(watcher)


def test_junk_on_the_broker_or_a_lost_folder_does_not_stop_the_alarm(broker, start, tmp_path):
    watcher = broker.watcher()
    watcher.publish(BASE + 'memory', '[1, 2', retain=True)
    bridge = start(state_folder=str(tmp_path / 'state'))
    watcher.expect(OFF)
    shutil.rmtree(tmp_path / 'state')
    bridge.event(event())
    watcher.expect(ON)


def test_an_unusable_state_folder_is_a_warning_and_the_alarm_still_rings(broker, start, tmp_path):
    (tmp_path / 'file').touch()
    watcher, bridge = broker.watcher(), start(state_folder=str(tmp_path / 'file'))
    assert 'check state_folder' in bridge.disk_problem
    bridge.event(event())
    watcher.expect({'alarm': 'ON'})
