import socket
import subprocess
import time

import pytest
from support.mqtt import program, until

from posture_descriptor.errors import InputError
from posture_descriptor.home.broker import Broker
from posture_descriptor.settings import PASSWORD_VARIABLE, HomeSettings

PASSWORD = 'pä ss#"'


def retained_after_login(settings):
    with Broker(settings).connect('test') as connection:
        connection.publish('greeting', 'hello')
        return [message.payload for message in connection.subscribe('greeting')]


@pytest.fixture
def guarded(stopped_broker, tmp_path):
    users = tmp_path / 'users'
    subprocess.run([program('mosquitto_passwd'), '-b', '-c', users, 'hall', PASSWORD], check=True)
    stopped_broker.start('allow_anonymous false', f'password_file {users}')


def certificate(folder, name):
    """Self-signed, for the name."""
    command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test'
    key, cert = folder / f'{name[-1]}.key', folder / f'{name[-1]}.crt'
    more = '-addext', f'subjectAltName={name}', '-keyout', key, '-out', cert
    subprocess.run([program('openssl'), *command.split(), *more], check=True, capture_output=True)
    return str(cert), ('allow_anonymous true', f'certfile {cert}', f'keyfile {key}')


@pytest.mark.parametrize('form', ['{}', '{}\n', '\ufeff{}\r\n', '\n{}\n\n'])
def test_the_password_comes_from_a_file_however_it_was_saved(guarded, settings, tmp_path, form):
    (tmp_path / 'secret').write_bytes(form.format(PASSWORD).encode())
    login = settings(username='hall', password_file=str(tmp_path / 'secret'))
    assert retained_after_login(login) == [b'hello']


def test_the_password_comes_from_the_environment(guarded, settings, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    assert retained_after_login(settings(username='hall')) == [b'hello']


def test_a_wrong_password_is_named_but_not_shown(guarded, start, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, 'hunter2')
    bridge = start(username='hall')
    assert until(lambda: bridge.problem)
    assert 'refused the login' in bridge.problem
    assert 'hunter2' not in bridge.problem


@pytest.mark.parametrize(
    ('content', 'username', 'cause'),
    [
        (None, 'hall', 'cannot read password_file'),
        (b'\n', 'hall', 'one line'),
        (b'hall\nsecret\n', 'hall', 'one line'),
        ('secret'.encode('utf-16'), 'hall', 'UTF-8'),
        (b'secret \n', 'hall', 'with a space'),
        (b'secret', '', 'needs a username'),
    ],
)
def test_an_unusable_password_is_refused(tmp_path, content, username, cause):
    if content:
        (tmp_path / 'secret').write_bytes(content)
    with pytest.raises(InputError, match=cause) as refusal:
        Broker(HomeSettings(username=username, password_file=str(tmp_path / 'secret')))
    assert 'secret' not in str(refusal.value)


def test_tls_accepts_only_a_trusted_broker(stopped_broker, settings, tmp_path):
    cert, options = certificate(tmp_path, 'IP:127.0.0.1')
    stopped_broker.start(*options)
    assert retained_after_login(settings(ca_file=cert)) == [b'hello']
    with pytest.raises(OSError, match='certificate verify failed'):
        retained_after_login(settings(tls=True))
    with pytest.raises(OSError, match='check port and tls'):
        retained_after_login(settings())


def test_tls_checks_the_name_of_the_broker(stopped_broker, settings, tmp_path):
    cert, options = certificate(tmp_path, 'DNS:another.invalid')
    stopped_broker.start(*options)
    with pytest.raises(OSError, match='mismatch'):
        retained_after_login(settings(ca_file=cert))


def test_a_missing_ca_file_is_refused(tmp_path):
    with pytest.raises(InputError, match='cannot use ca_file'):
        Broker(HomeSettings(ca_file=str(tmp_path / 'none')))


def test_closing_does_not_hang_on_a_broker_that_never_answers(start):
    with socket.create_server(('127.0.0.1', 0)) as silent:
        bridge = start(port=silent.getsockname()[1])
        with silent.accept()[0]:
            began = time.monotonic()
            bridge.close()
            assert time.monotonic() - began < 5  # when `ros2 launch` loses patience


def test_a_broker_that_drops_our_messages_is_named(stopped_broker, start, tmp_path):
    (tmp_path / 'acl').write_text('topic read #\n')
    stopped_broker.start('allow_anonymous true', f'acl_file {tmp_path / "acl"}')
    bridge = start()
    assert until(lambda: 'does not pass on our messages' in bridge.problem)
    assert not bridge.connected
