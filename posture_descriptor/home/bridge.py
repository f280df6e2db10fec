"""Takes reports and events, and keeps the broker in step with them from a thread of its own."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Event as Flag
from threading import Lock, Thread
from typing import Protocol

from paho.mqtt.client import MQTTMessage

from posture_descriptor.errors import InputError
from posture_descriptor.home.broker import Broker, Connection
from posture_descriptor.home.device import Device, zone_key
from posture_descriptor.home.discovery import REPEAT_EVERY, discovery
from posture_descriptor.home.ledger import EVENT_TYPES, Ledger, Notice, Store
from posture_descriptor.home.room import NOT_KNOWN, Layout, Room, on_or_off
from posture_descriptor.results import UNKNOWN, WATCHING, Event, FallDetection, Incident, Report
from posture_descriptor.settings import HomeSettings

ONLINE, OFFLINE = 'online', 'offline'
RETRY_AFTER = 1.0  # seconds
LONGEST_GOODBYE = 2.0  # seconds

# Both are asked for twenty times a second, and seldom change.
_discovery = lru_cache(8)(discovery)
_as_json = lru_cache(8)(Ledger.to_json)


class Log(Protocol):
    def info(self, message: str, /) -> object: ...
    def warning(self, message: str, /) -> object: ...


class Bridge:
    """Connects at once, and keeps trying until `close`. Its methods never wait for the broker."""

    def __init__(self, settings: HomeSettings, namespace: str = '', log: Log | None = None) -> None:
        self.problem = ''  # why there is no connection
        self._settings, self._log = settings, log or logging.getLogger(__name__)
        self._device, self._broker = Device(settings, namespace), Broker(settings)
        self._room = Room(settings.unavailable_after)
        path = Path(settings.state_folder).expanduser() / f'{self._device.id}.json'
        self._store = Store(path, lambda text: self._log.warning(text))
        self._published: dict[str, str] = {}
        self._alarms_shown: set[str] = set()
        self._lock, self._closing = Lock(), Flag()
        self._thread = Thread(target=self._stay_connected, name='mqtt', daemon=True)
        self._thread.start()

    @property
    def fall_detection(self) -> FallDetection:
        with self._lock:
            return self._room.fall_detection(time.monotonic())

    @property
    def disk_problem(self) -> str:
        return self._store.problem

    def report(self, report: Report) -> None:
        """All of it but the events. The node gets it in two messages, which go to the next two."""
        self.incidents(report.fall_detection, report.incidents)
        self.postures(report)

    def postures(self, report: Report) -> None:
        with self._lock:
            self._room.update(report, time.monotonic())

    def incidents(self, fall_detection: FallDetection, incidents: Sequence[Incident]) -> None:
        with self._lock:
            self._room.update_incidents(fall_detection, incidents, time.monotonic())
        # The events themselves are lost if the classifier died while we were away.
        for item in incidents:
            for kind in item.raised:
                key = item.event_id(kind)
                if key not in self._store.ledger.known:
                    place = item.position, item.zones
                    self.event(Event(kind, item.person_id, UNKNOWN, UNKNOWN, 0.0, *place, key))

    def event(self, event: Event) -> None:
        if event.type in EVENT_TYPES:
            alarming = event.type in self._settings.alarm_on
            with self._lock:
                self._store.keep(self._store.ledger.with_event(Notice.of(event), alarming=alarming))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(LONGEST_GOODBYE)

    def _stay_connected(self) -> None:
        will = self._device.topic('availability/node'), OFFLINE
        while not self._closing.is_set():
            try:
                with self._broker.connect(self._device.unique_id, will) as connection:
                    self._serve(connection)
            except Exception as error:  # whatever went wrong, alarms depend on this thread
                self.problem = f'no connection to {self._broker}: {error}. Alarms are kept'
                self._closing.wait(RETRY_AFTER)

    def _serve(self, connection: Connection) -> None:
        device = self._device
        topics = device.topic('memory'), device.topic('acknowledge'), device.birth_topic
        messages = connection.subscribe(*topics)
        self.problem, self._published = '', {}
        self._log.info(f'connected to {self._broker}; publishing {device.topic("#")}')
        closing, repeated_at = False, time.monotonic()
        while not closing:
            closing = self._closing.is_set()  # one more round sends what came just before
            with self._lock:
                for message in messages:
                    self._handle(message)
            if time.monotonic() - repeated_at >= REPEAT_EVERY:
                repeated_at = time.monotonic()
                lasting = device.discovery_topic, device.topic('memory')
                self._published = {k: v for k, v in self._published.items() if k in lasting}
            self._publish_changes(connection)
            self._send_events(connection)
            messages = connection.receive()

    def _handle(self, message: MQTTMessage) -> None:
        ledger, word = self._store.ledger, message.payload.strip().lower()
        if message.topic == self._device.birth_topic:
            if word == b'online':
                self._published = {}
        elif message.topic == self._device.topic('memory'):
            # The broker's copy stands in for a file that was lost, as with a new container.
            if message.retain:
                try:
                    self._store.keep(ledger.merged(Ledger.from_json(message.payload)))
                except InputError as error:
                    self._log.warning(f'ignored {message.topic}: {error}')
        elif word == b'press' and not message.retain:
            # An alarm that nobody can have seen yet is not the one that was meant.
            self._store.keep(ledger.acknowledged(self._alarms_shown))
        elif word:
            self._log.warning(f'ignored {message.topic}: only a fresh PRESS acknowledges')

    def _publish_changes(self, connection: Connection) -> None:
        with self._lock:
            told = self._store.ledger.layout
            layout = self._room.layout or told
            ledger = replace(self._store.ledger, layout=layout)
            wanted = self._wanted(ledger)
        if layout != told:
            self._retire(connection, told, layout)
        for topic, payload in wanted.items():
            if self._published.get(topic) != payload:
                connection.publish(topic, payload)
        self._published = wanted
        self._alarms_shown = {notice.id for notice in ledger.alarms}
        if layout != told:
            connection.flush()
            with self._lock:
                self._store.keep(replace(self._store.ledger, layout=layout))

    def _retire(self, connection: Connection, old: Layout, new: Layout) -> None:
        device = self._device
        if old.labels and old.labels != new.labels:
            # Home Assistant fails to update an entity whose state is not among the new options.
            for key in ('posture', *(zone_key(zone, 'posture') for zone in old.zones)):
                connection.publish(device.topic(key), NOT_KNOWN)
                self._published[device.topic(key)] = NOT_KNOWN
        if retired := [zone for zone in old.zones if zone not in new.zones]:
            connection.publish(device.discovery_topic, discovery(device, new, retired))
            self._published.pop(device.discovery_topic, None)
            for key in set(old.zone_keys) - set(new.zone_keys):
                connection.publish(device.topic(key), '')

    def _wanted(self, ledger: Ledger) -> dict[str, str]:
        """Every retained topic with its payload, in the order in which changes must be sent."""
        values = self._room.payloads(ledger.layout, time.monotonic())
        if ledger.alarms:
            values['alarm/cause'] = ledger.alarms[-1].to_json()
        values['alarm'], values['memory'] = on_or_off(bool(ledger.alarms)), _as_json(ledger)
        # An alarm shows whatever became of the camera, but "safe" is said only while watching.
        is_watching = values['status'] == WATCHING.status
        parts = {
            'camera': values['people'] != NOT_KNOWN,
            'falls': values['time_on_floor'] != NOT_KNOWN,
            'alarm': is_watching or bool(ledger.alarms),
            'node': True,
        }
        # Offline goes before the values and online after them, so that no stale value shows.
        ordered = {f'availability/{part}': OFFLINE for part, on in parts.items() if not on}
        ordered |= values | {f'availability/{part}': ONLINE for part, on in parts.items() if on}
        wanted = {self._device.discovery_topic: _discovery(self._device, ledger.layout)}
        return wanted | {self._device.topic(key): payload for key, payload in ordered.items()}

    def _send_events(self, connection: Connection) -> None:
        if unsent := self._store.ledger.unsent:
            for notice in unsent:
                connection.publish(self._device.topic('event'), notice.to_json(), retain=False)
            connection.flush()
            with self._lock:
                self._store.keep(self._store.ledger.sent({notice.id for notice in unsent}))
