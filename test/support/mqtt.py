"""A real Mosquitto on a free loopback port, a client that watches it, and reports to send."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import time

import pytest
from paho.mqtt import client as paho

from posture_descriptor.descriptor import Cylinder
from posture_descriptor.geometry import IDENTITY
from posture_descriptor.home.broker import STYLE
from posture_descriptor.results import NOBODY, Event, Person, Posture, Report, Scene, Zone

LABELS = ('standing', 'sitting', 'lying')
BASE, DISCOVERY = 'posture/room/', 'homeassistant/device/posture_room/config'


def until(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result


def program(name):
    path = shutil.which(name, path=f'{os.environ["PATH"]}:/usr/sbin')
    return path or pytest.skip(f'needs {name} (apt install mosquitto openssl)')


class Mosquitto:
    """It has no persistence, so a restart empties it."""

    def __init__(self, folder):
        self._program, self._folder = program('mosquitto'), folder
        self._process, self._watchers = None, []
        with socket.socket() as probe:
            probe.bind(('127.0.0.1', 0))
            self.port = probe.getsockname()[1]

    def start(self, *options):
        config = self._folder / 'mosquitto.conf'
        lines = f'user {getpass.getuser()}', f'listener {self.port} 127.0.0.1', 'log_dest none'
        config.write_text('\n'.join([*lines, *(options or ['allow_anonymous true']), '']))
        self._process = subprocess.Popen([self._program, '-c', config])
        assert until(self._listens)
        return self

    def stop(self):
        while self._watchers:
            self._watchers.pop().close()
        if self._process:
            self._process.kill()
            self._process.wait()

    def watcher(self):
        self._watchers.append(Watcher(self.port))
        return self._watchers[-1]

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(('127.0.0.1', self.port)) == 0


class Watcher:
    """Hears everything. Topics of the default device lose their common start."""

    def __init__(self, port):
        self.heard, self.latest, subscribed = [], {}, []
        self._client = paho.Client(*STYLE)
        self._client.on_message = self._hear
        self._client.on_subscribe = lambda *_: subscribed.append(True)
        self._client.connect('127.0.0.1', port)
        self._client.loop_start()
        self._client.subscribe('#', 1)
        assert until(lambda: subscribed)
        self.publish('watcher', 'the retained messages come before this')

    def publish(self, topic, payload, retain=False):
        before = len(self.heard)
        self._client.publish(topic, payload, 1, retain)
        assert until(lambda: (topic.removeprefix(BASE), payload) in self.heard[before:])

    def press(self, retain=False):
        self.publish(BASE + 'acknowledge', 'PRESS', retain)

    def expect(self, payloads):
        until(lambda: payloads.items() <= self.latest.copy().items())
        assert {topic: self.latest.get(topic) for topic in payloads} == payloads

    def history(self, topic):
        return [payload for name, payload in self.heard if name == topic]

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()

    def _hear(self, _client, _data, message):
        topic, payload = message.topic.removeprefix(BASE), message.payload.decode()
        self.heard.append((topic, payload))
        self.latest[topic] = payload


def settle(bridge, watcher):
    """Returns once the bridge has dealt with all that came before. Sends `recovered` twice."""
    for _ in range(2):
        marker = event('recovered')
        bridge.event(marker)
        assert until(lambda id=marker.id: id in watcher.latest.get('event', ''))


def sent(watcher):
    return [json.loads(text)['event_type'] for text in watcher.history('event')]


def report(*labels, seeing=True, floor='seen', zones=None, time_on_floor=0.0, known=LABELS):
    """One person for each label. `zones` gives the label in each zone, or NOBODY."""
    cylinder = Cylinder((3.0, 0.0, 0.0), 2.1, 0.9)
    postures = tuple(
        Posture(
            Person(number, (3.0, 0.0, 0.9), 1.7, 0.0, 900, False, True, cylinder),
            *(label, 0.9, label, (), float(time_on_floor)),
        )
        for number, label in enumerate(labels, 1)
    )
    areas = tuple(
        Zone(name, ((0, 0), (1, 0), (1, 1)), people=int(label != NOBODY), label=label)
        for name, label in (zones or {}).items()
    )
    return Report(Scene(0, 'camera', seeing, IDENTITY, floor), known, postures, areas)


def event(kind='fall', zones=()):
    return Event(kind, 1, 'lying', 'standing', 0.9, (3.0, 0.0, 0.2), zones)
