import base64
import json
import os
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime

import cv2
import numpy as np
import pytest
from support.mqtt import DISCOVERY, event, report, until
from support.watch import FakeTime, demo_shots

from posture_descriptor import open_recording
from posture_descriptor.home.journal import Journal
from posture_descriptor.settings import KeepSettings

MIDNIGHT = datetime(2027, 1, 5).timestamp()


@pytest.fixture
def journal_of(start):
    with ExitStack() as stack:

        def journal_of(now, snapshot=False, **keep):
            clock = FakeTime(now)
            journal = Journal(start(snapshot=snapshot), KeepSettings(**keep), clock)
            stack.callback(journal.bridge.close)
            return journal, clock

        yield journal_of


def live(journal, clock, seconds, *labels, shots=False, **more):
    """A report a second."""
    for _ in range(seconds):
        clock.now += 1
        seen = report(*labels, **more)
        postures = tuple(
            replace(item, zones=tuple(more.get('zones', ()))) for item in seen.postures
        )
        journal.report(replace(seen, postures=postures, time=clock.now))
        if shots:
            shot = demo_shots()[-1]
            journal.show(replace(shot, report=replace(shot.report, time=clock.now)))
        journal.tick().result()


def summed(day, key):
    return sum(slot[key] for slot in day['slots'].values())


def test_days_add_up_with_their_gaps_and_outlast_a_restart(journal_of, broker, tmp_path):
    watcher, (journal, clock) = broker.watcher(), journal_of(MIDNIGHT - 301)
    with closing(journal):
        live(journal, clock, 420, 'lying', zones={'Bed': 'lying'})
        live(journal, clock, 100, seeing=False)
        live(journal, clock, 60)
        live(journal, clock, 61, 'sitting')
    watcher.expect({'today/lying': '2', 'today/sitting': '1', 'today/upright': '0'})
    journal.bridge.close()
    journal, clock = journal_of(clock.now + 3600)
    live(journal, clock, 62, 'standing')
    watcher.expect({'today/lying': '2', 'today/upright': '1'})
    today, yesterday, *rest = journal.diary.week()
    assert (today['start'], summed(today, 'empty')) == (MIDNIGHT, 60)
    assert (summed(yesterday, 'watched'), summed(today, 'watched')) == (299, 120 + 60 + 61 + 61)
    assert [slot['zones'] for slot in yesterday['slots'].values()] == [{'Bed': 299}]
    assert [day['slots'] for day in rest] == [{}] * 6
    files = list((tmp_path / 'room' / 'history').iterdir())
    assert {
        (file.stat().st_mode & 0o777, json.loads(file.read_text())['version']) for file in files
    } == {(0o600, 1)}
    journal.erase('history')
    journal.close()
    assert not (tmp_path / 'room' / 'history').exists()


def test_the_last_movement_is_not_that_of_someone_who_sits_still(journal_of, broker):
    watcher, (journal, clock) = broker.watcher(), journal_of(MIDNIGHT)
    live(journal, clock, 20, 'sitting')
    watcher.expect({'last_movement': 'None'})
    (posture,) = report('standing').postures
    moved = replace(posture, person=replace(posture.person, position=(3.5, 0.0, 0.9)))
    journal.report(replace(report(), postures=(moved,), time=clock.now))
    live(journal, clock, 30)
    assert until(lambda: watcher.latest['last_movement'] != 'None')
    assert datetime.fromisoformat(watcher.latest['last_movement']).timestamp() == MIDNIGHT + 20


def test_a_clip_is_private_and_spans_the_alarm_even_if_the_camera_then_dies(journal_of):
    (journal, clock), fall = journal_of(1000), event()
    live(journal, clock, 30, 'standing', shots=True)
    journal.bridge.event(fall)
    live(journal, clock, 6, 'lying', shots=True)
    assert journal.clips.listed() == []
    live(journal, clock, 4)
    (about,), path = journal.clips.listed(), journal.clips.path(fall.id)
    assert (about['id'], about['times']) == (fall.id, list(range(-10, 7)))
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    first, original = (
        next(iter(open_recording(path))).cloud(19200),
        demo_shots()[-1].frame.cloud(19200),
    )
    assert np.allclose(first.rays * first.depth, original.rays * original.depth, atol=1e-4)


def test_switched_off_nothing_is_kept(journal_of, tmp_path):
    journal, clock = journal_of(MIDNIGHT - 5, clips=False, history=False)
    journal.bridge.event(event())
    live(journal, clock, 12, 'lying', shots=True)
    journal.keep(KeepSettings())
    journal.close()
    assert not (tmp_path / 'room').exists()


def test_clips_and_history_are_capped_in_age_and_size(journal_of, tmp_path):
    files = {'clips/a.npz': 0, 'clips/b.npz': 1, 'clips/c.npz': 2, 'history/d': 2, 'history/e': 4}
    for name, days in files.items():
        path = tmp_path / 'room' / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.truncate(path, 8 * 10**6)
        os.utime(path, (time.time() - 86400 * days,) * 2)
    journal, _ = journal_of(time.time(), keep_days=3, clips_megabytes=20)
    journal.tick().result()
    assert sorted(path.name for path in tmp_path.glob('room/*/*')) == ['a.npz', 'b.npz', 'd']
    assert journal.clips.listed() == []  # they are no clips


def test_a_disk_that_cannot_be_written_is_a_problem_and_the_alarm_rings(
    journal_of, broker, tmp_path
):
    (tmp_path / 'room').write_text('in the way')
    journal, clock = journal_of(1000)
    journal.bridge.event(event())
    live(journal, clock, 11, 'lying', shots=True)
    assert 'cannot keep clips' in journal.problem
    broker.watcher().expect({'alarm': 'ON'})


def test_a_picture_is_sent_only_if_asked_for_and_while_the_alarm_is_on(journal_of, broker):
    watcher, (journal, clock) = broker.watcher(), journal_of(1000)
    bridge = journal.bridge
    live(journal, clock, 1, 'lying', shots=True)
    bridge.event(event())
    watcher.expect({'alarm': 'ON'})
    assert 'snapshot' not in watcher.latest and '"image"' not in watcher.latest[DISCOVERY]
    bridge.reconnect(replace(bridge.settings, snapshot=True))
    bridge.event(event())
    jpeg = base64.b64decode(until(lambda: watcher.latest.get('snapshot')))
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), 1).shape == (480, 640, 3)
    bridge.acknowledge([notice.id for notice in bridge.alarms])
    watcher.expect({'snapshot': '', 'alarm': 'OFF'})
    bridge.reconnect(replace(bridge.settings, snapshot=False))
    assert until(lambda: '"image"' not in watcher.latest[DISCOVERY])
    assert '"snapshot": {"platform": "image"}' in watcher.history(DISCOVERY)[-2]
