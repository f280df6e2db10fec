"""Takes reports and events, and keeps the broker in step with them from a thread of its own."""

import json
import logging
import time
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from pathlib import Path
from threading import Event as Flag
from threading import Lock, Thread
from typing import Protocol

from paho.mqtt.client import MQTTMessage

from posture_descriptor.errors import InputError
from posture_descriptor.home.broker import Broker, Connection
from posture_descriptor.home.device import Device, zone_key
from posture_descriptor.home.discovery import REPEAT_EVERY, discovery
from posture_descriptor.home.ledger import Ledger, Notice, Store
from posture_descriptor.home.room import DAY_KEYS, NOT_KNOWN, Layout, Room, on_or_off
from posture_descriptor.results import (
    INCIDENT_EVENTS,
    UNKNOWN,
    WATCHING,
    Event,
    FallDetection,
    Incident,
    Report,
)
from posture_descriptor.settings import HomeSettings

ONLINE, OFFLINE = 'online', 'offline'
RETRY_AFTER = 1.0  # seconds
LONGEST_GOODBYE, ECHO_WITHIN = 2.0, 3.0  # seconds

# Both are asked for ten times a second, and seldom change.
_discovery = lru_cache(8)(discovery)
_as_json = lru_cache(8)(Ledger.to_json)


class Log(Protocol):
    def info(self, message: str, /) -> object: ...
    def warning(self, message: str, /) -> object: ...


class Bridge:
    """Connects at once, and keeps trying until `close`. Its methods never wait for the broker."""

    def __init__(
        self,
        settings: HomeSettings,
        namespace: str = '',
        log: Log | None = None,
        *,
        connect: bool = True,
    ) -> None:
        """Without `connect` it only keeps the alarms, until `reconnect`."""
        self.connected, self.problem = False, ''  # and why there is no connection
        self.on_alarm: Callable[[Notice], object] = lambda notice: None
        self.settings, self._log = settings, log or logging.getLogger(__name__)
        self.device = Device(settings, namespace)
        self._broker = Broker(settings) if connect else None
        self._day: Mapping[str, str] = dict.fromkeys(DAY_KEYS, NOT_KNOWN)
        self._snapshot = ''
        self._counts: dict[str, int] = {}  # of people in each zone, when last known
        self._room = Room(settings.unavailable_after)
        path = Path(settings.state_folder).expanduser() / f'{self.device.id}.json'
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

    @property
    def alarms(self) -> tuple[Notice, ...]:
        """Those that nobody has acknowledged."""
        return self._store.ledger.alarms

    def acknowledge(self, ids: Collection[str]) -> None:
        with self._lock:
            self._store.keep(self._store.ledger.acknowledged(ids))

    def reconnect(self, settings: HomeSettings) -> None:
        """To another broker, or with another login. The device stays the same."""
        self._broker, self.settings = Broker(settings), settings
        self.connected, self.problem = False, ''

    def day(self, payloads: Mapping[str, str]) -> None:
        """One for each of DAY_KEYS."""
        self._day = payloads

    def snapshot(self, jpeg: bytes) -> None:
        """It is retained for as long as the alarm is on."""
        self._snapshot = b64encode(jpeg).decode()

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
        if event.type in INCIDENT_EVENTS:
            notice, alarming = Notice.of(event), event.type in self.settings.alarm_on
            with self._lock:
                is_new = notice.id not in self._store.ledger.known
                self._store.keep(self._store.ledger.with_event(notice, alarming=alarming))
            if alarming and is_new:
                self.on_alarm(notice)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(LONGEST_GOODBYE)

    def _stay_connected(self) -> None:
        will = self.device.topic('availability/node'), OFFLINE
        while not self._closing.is_set():
            if (broker := self._broker) is None:
                self._closing.wait(RETRY_AFTER)
                continue
            try:
                with broker.connect(self.device.unique_id, will) as connection:
                    self._serve(broker, connection)
            except Exception as error:  # whatever went wrong, alarms depend on this thread
                self.connected = False
                self.problem = f'{broker.trouble(error)}. Alarms are kept'
                self._closing.wait(RETRY_AFTER)

    def _serve(self, broker: Broker, connection: Connection) -> None:
        device = self.device
        topics = device.topic('memory'), device.topic('acknowledge'), device.birth_topic
        messages = connection.subscribe(*topics)
        self.connected, self.problem, self._published = True, '', {}
        self._log.info(f'connected to {broker}; publishing {device.topic("#")}')
        closing, repeated_at = False, time.monotonic()
        echo_due = repeated_at + ECHO_WITHIN
        while not closing:
            # One more round sends what came just before.
            closing = self._closing.is_set() or broker is not self._broker
            with self._lock:
                for message in messages:
                    self._handle(message)
            if time.monotonic() - repeated_at >= REPEAT_EVERY:
                repeated_at = time.monotonic()
                lasting = device.discovery_topic, device.topic('memory'), device.topic('snapshot')
                self._published = {k: v for k, v in self._published.items() if k in lasting}
            self._publish_changes(connection)
            self._send_events(connection)
            messages = connection.receive()
            # A broker confirms even what its access rules make it drop, so listen for our own word.
            if any(m.topic == device.topic('memory') and not m.retain for m in messages):
                echo_due = inf
                if broker is self._broker:
                    self.connected, self.problem = True, ''
            elif time.monotonic() > echo_due:
                self.connected = False
                self.problem = (
                    f'{broker} does not pass on our messages: let this user read and write '
                    f'{device.topic("#")}, and restart'
                )

    def _handle(self, message: MQTTMessage) -> None:
        ledger, word = self._store.ledger, message.payload.strip().lower()
        if message.topic == self.device.birth_topic:
            if word == b'online':
                self._published = {}
        elif message.topic == self.device.topic('memory'):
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
            layout = replace(self._room.layout or told, snapshot=self.settings.snapshot)
            ledger = replace(self._store.ledger, layout=layout)
            wanted = self._wanted(ledger)
        if layout != told:
            self._retire(connection, told, layout)
        for topic, payload in wanted.items():
            if self._published.get(topic) != payload:
                connection.publish(topic, payload)
        self._published = wanted
        self._send_crossings(connection, layout)
        self._alarms_shown = {notice.id for notice in ledger.alarms}
        if layout != told:
            connection.flush()
            with self._lock:
                self._store.keep(replace(self._store.ledger, layout=layout))

    def _retire(self, connection: Connection, old: Layout, new: Layout) -> None:
        device = self.device
        if old.labels and old.labels != new.labels:
            # Home Assistant fails to update an entity whose state is not among the new options.
            for key in ('posture', *(zone_key(zone, 'posture') for zone in old.zones)):
                connection.publish(device.topic(key), NOT_KNOWN)
                self._published[device.topic(key)] = NOT_KNOWN
        if old.snapshot > new.snapshot:
            connection.publish(device.topic('snapshot'), '')
        if old.snapshot > new.snapshot or set(old.zones) - set(new.zones):
            connection.publish(device.discovery_topic, discovery(device, new, old))
            self._published.pop(device.discovery_topic, None)
            for key in set(old.zone_keys) - set(new.zone_keys):
                connection.publish(device.topic(key), '')

    def _wanted(self, ledger: Ledger) -> dict[str, str]:
        """Every retained topic with its payload, in the order in which changes must be sent."""
        values = self._room.payloads(ledger.layout, time.monotonic()) | dict(self._day)
        if ledger.alarms:
            values['alarm/cause'] = ledger.alarms[-1].to_json()
        if ledger.layout.snapshot:
            values['snapshot'] = self._snapshot = self._snapshot if ledger.alarms else ''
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
        wanted = {self.device.discovery_topic: _discovery(self.device, ledger.layout)}
        return wanted | {self.device.topic(key): payload for key, payload in ordered.items()}

    def _send_crossings(self, connection: Connection, layout: Layout) -> None:
        """From the published counts, so that losing the view is not taken for leaving."""
        self._counts = {zone: self._counts[zone] for zone in layout.zones if zone in self._counts}
        for zone in layout.zones:
            said = self._published[self.device.topic(zone_key(zone, 'people'))]
            if said != NOT_KNOWN:
                before, self._counts[zone] = self._counts.get(zone, int(said)), int(said)
                if int(said) != before:
                    kind = 'entered' if int(said) > before else 'left'
                    payload = json.dumps({'event_type': kind, 'people': int(said)})
                    topic = self.device.topic(zone_key(zone, 'event'))
                    connection.publish(topic, payload, retain=False)

    def _send_events(self, connection: Connection) -> None:
        if unsent := self._store.ledger.unsent:
            for notice in unsent:
                connection.publish(self.device.topic('event'), notice.to_json(), retain=False)
            connection.flush()
            with self._lock:
                self._store.keep(self._store.ledger.sent({notice.id for notice in unsent}))
