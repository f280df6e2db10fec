"""Connections to the broker, on paho-mqtt 1.5 to 2.x."""

import os
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paho.mqtt import client as paho

from posture_descriptor.errors import InputError
from posture_descriptor.settings import PASSWORD_VARIABLE, HomeSettings

PLAIN_PORT, TLS_PORT = 1883, 8883
KEEPALIVE = 10  # seconds; the broker sends our will after 1.5 times this of silence
POLL = 0.1  # seconds
# paho 2 wants to be told the style of our callbacks, which suit both of its styles.
STYLE = [paho.CallbackAPIVersion.VERSION2] if hasattr(paho, 'CallbackAPIVersion') else []


class Connection:
    """Used from one thread. Once the connection is lost, waiting on it raises an OSError."""

    def __init__(self, client: paho.Client) -> None:
        self._client = client
        self._inbox: list[paho.MQTTMessage] = []
        self._answer: Any = None
        self._unconfirmed: set[int | None] = set()
        client.on_connect = self._on_connect
        client.on_message = lambda _client, _data, message: self._inbox.append(message)
        client.on_publish = client.on_subscribe = client.on_unsubscribe = self._on_confirmation

    def log_in(self) -> None:
        self._wait(lambda: self._answer == 0)

    def subscribe(self, *topics: str) -> list[paho.MQTTMessage]:
        """Returns what the broker had retained on the topics, and anything that came since."""
        self._unconfirmed.add(self._client.subscribe([(topic, 1) for topic in topics])[1])
        self.flush()
        # Retained messages follow the confirmation; the answer to one more request follows them.
        self._unconfirmed.add(self._client.unsubscribe('nothing')[1])
        self.flush()
        return self.receive()

    def publish(self, topic: str, payload: str, *, retain: bool = True) -> None:
        self._unconfirmed.add(self._client.publish(topic, payload, 1, retain).mid)

    def flush(self) -> None:
        """Waits until the broker has all that was sent."""
        self._wait(lambda: not self._unconfirmed)

    def receive(self) -> list[paho.MQTTMessage]:
        self._poll()
        messages, self._inbox = self._inbox, []
        return messages

    def _wait(self, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + KEEPALIVE
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError('it does not answer')
            self._poll()

    def _poll(self) -> None:
        if self._client.loop(POLL) == paho.MQTT_ERR_SUCCESS:
            return
        if self._answer is None:
            raise ConnectionError('it hung up before the login; check port and tls')
        if self._answer == 0:
            raise ConnectionError('it hung up: it stopped, or another node has this device_name')
        reason = paho.connack_string(self._answer).rstrip('.')
        raise ConnectionError(f'it refused the login ({reason}); check username and the password')

    def _on_connect(self, _client: Any, _data: Any, _flags: Any, answer: Any, *_: Any) -> None:
        self._answer = answer

    def _on_confirmation(self, _client: Any, _data: Any, number: int, *_: Any) -> None:
        self._unconfirmed.discard(number)


class Broker:
    def __init__(self, settings: HomeSettings, password: str = '') -> None:
        """`password` stands in for the one that the settings lead to."""
        secure = settings.tls or bool(settings.ca_file) or settings.port == TLS_PORT
        self._host = settings.broker
        self._port = settings.port or (TLS_PORT if secure else PLAIN_PORT)
        self._tls = _verifying_context(settings.ca_file) if secure else None
        self._username, self._password = settings.username, password or read_password(settings)

    def __str__(self) -> str:
        return f'the MQTT broker at {self._host}:{self._port}'

    def trouble(self, error: Exception) -> str:
        return f'no connection to {self}: {getattr(error, "strerror", None) or error}'

    @contextmanager
    def connect(self, client_id: str, will: tuple[str, str] | None = None) -> Iterator[Connection]:
        """The `will`, a topic and its payload, is retained however the connection ends."""
        # A new client each time: an old one would send its stale queue after the fresh state.
        client = paho.Client(*STYLE, client_id=client_id)  # type: ignore[misc]
        client.max_inflight_messages_set(0)
        if self._username:
            client.username_pw_set(self._username, self._password or None)
        if self._tls:
            client.tls_set_context(self._tls)
        if will:
            client.will_set(*will, qos=1, retain=True)
        connection = Connection(client)
        try:
            client.connect(self._host, self._port, KEEPALIVE)
            connection.log_in()
            yield connection
            if will:  # the broker drops the will at a clean disconnect
                connection.publish(*will)
            connection.flush()
            client.disconnect()
        finally:
            if socket := client.socket():
                socket.close()


def _verifying_context(ca_file: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=Path(ca_file).expanduser() if ca_file else None)
    except OSError as error:
        raise InputError(f'cannot use ca_file {ca_file}: {error.strerror}') from error


def read_password(settings: HomeSettings) -> str:
    password = os.environ.get(PASSWORD_VARIABLE, '')
    if settings.password_file:
        # The path is not quoted, in case the password itself was put there.
        try:
            text = Path(settings.password_file).expanduser().read_text('utf-8-sig')
        except OSError as error:
            raise InputError(f'cannot read password_file: {error.strerror}') from None
        except UnicodeError:
            raise InputError('password_file must be saved as UTF-8 text') from None
        lines = [line for line in text.split('\n') if line.strip()]
        if len(lines) != 1:
            raise InputError(f'password_file must hold one line, the password, not {len(lines)}')
        password = lines[0]
        if password != password.strip():
            raise InputError(
                'password_file starts or ends with a space: remove it or, if it belongs to the '
                f'password, use {PASSWORD_VARIABLE}'
            )
    if password and not settings.username:
        raise InputError(f'a password (password_file or {PASSWORD_VARIABLE}) needs a username')
    return password
