import socket
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.mqtt import event
from support.watch import ask, demo_shots, request

from posture_descriptor.errors import InputError
from posture_descriptor.home.bridge import Bridge
from posture_descriptor.home.journal import Journal
from posture_descriptor.settings import HomeSettings, KeepSettings, PageSettings
from posture_descriptor.storage.config import read_config
from posture_descriptor.web.server import Page
from posture_descriptor.web.setup import Setup

BED = {'name': 'Bed', 'kind': 'ordinary', 'corners': [[1, 0], [2, 0], [2, 1]]}
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture
def serve(tmp_path, stopped_broker):
    with ExitStack() as stack:
        broker = stopped_broker

        def serve(given=(), **page):
            home = HomeSettings(broker='127.0.0.1', port=broker.port, state_folder=str(tmp_path))
            bridge = stack.enter_context(closing(Bridge(home)))
            journal = stack.enter_context(closing(Journal(bridge, KeepSettings())))
            journal.show(demo_shots()[-1])
            applied, config = [], tmp_path / 'home.yaml'
            setup = Setup(journal, config, applied.append, dict(given))
            served = stack.enter_context(
                closing(Page(setup, PageSettings(**{'page_port': 0} | page)))
            )
            return SimpleNamespace(**locals(), port=served.port)

        yield serve


@pytest.mark.parametrize(
    'headers',
    [
        {'Host': 'rebound.example'},
        {'Host': 'localhost.example'},
        {'Origin': 'http://other.example'},
        {'Origin': 'http://127.0.0.1:1'},
        {'Origin': 'null'},
        {'Sec_Fetch_Site': 'cross-site'},
        {'Sec_Fetch_Site': 'same-site'},
    ],
)
def test_another_site_can_neither_read_nor_change_anything(serve, headers):
    site = serve()
    assert request(site.port, '/api/view', **headers).status == 403
    assert request(site.port, '/api/test-alarm', {}, **headers).status == 403
    assert request(site.port, '/api/test-alarm', {}, Content_Type='text/plain').status == 415
    assert site.bridge.alarms == ()
    answer = request(site.port, '/api/view')
    assert answer.getheader('Cross-Origin-Resource-Policy') == 'same-origin'
    assert "frame-ancestors 'none'" in answer.getheader('Content-Security-Policy')


def test_on_the_network_nothing_is_served_without_the_secret(serve, tmp_path):
    (tmp_path / 'room.secret').write_text('\n')
    site = serve(page_network=True)
    secret = site.served.url.partition('?secret=')[2]
    assert len(secret) >= 22
    assert (tmp_path / 'room.secret').stat().st_mode & 0o777 == 0o600
    for path in ('/', '/main.js', '/api/view', '/?secret=', '/?secret=%C3%BC', '/nothing'):
        assert request(site.port, path).status == 401
    cookie = request(site.port, f'/?secret={secret}').getheader('Set-Cookie')
    assert 'HttpOnly' in cookie
    cookie = cookie.partition(';')[0]
    assert request(site.port, '/api/view', Cookie=cookie).status == 200
    assert request(site.port, '/', Cookie=cookie, Host=f'192.0.2.1:{site.port}').status == 200
    assert request(site.port, '/', Cookie=cookie, Host=f'other.example:{site.port}').status == 403
    assert serve(page_network=True).served.url.endswith(secret)


def test_a_port_in_use_is_named(serve):
    with pytest.raises(InputError, match='page_port'):
        serve(page_port=serve().port)


def test_a_bad_request_is_refused_and_changes_nothing(serve):
    site = serve()

    @settings(suppress_health_check=list(HealthCheck), max_examples=40)
    @given(JSON)
    def check(value):
        bad = {
            'zone': {'old_name': None, 'zone': BED | {'corners': [value]}},
            'place': {'u': value, 'v': 7},
            'keeping': {'clips': value, 'history': True, 'keep_days': 0},
            'erase': {'what': value},
        }
        for name, body in bad.items():
            assert request(site.port, f'/api/{name}', body).status == 400
            assert request(site.port, f'/api/{name}', [value]).status == 400

    check()
    assert request(site.port, '/api/zone', b'[' * 50000).status == 400
    assert request(site.port, '/api/zone', b' ' * 100000).status == 413
    assert request(site.port, '/api/clip?id=../room.json').status == 404
    assert not site.config.exists() and not site.applied


def test_stuck_browsers_hold_up_neither_an_alarm_nor_the_end(serve):
    site = serve()
    watcher = site.broker.start().watcher()
    with ExitStack() as stack:
        half = b'POST /api/zone HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n'
        unread = b'GET /api/view HTTP/1.1\r\nHost: localhost\r\n\r\n' * 300
        for sent in (half, half + b'Content-Length: 9\r\n\r\n{', unread):
            stack.enter_context(socket.create_connection(('127.0.0.1', site.port))).sendall(sent)
        site.bridge.event(event())
        watcher.expect({'alarm': 'ON'})
        assert len(ask(site.port, 'alarms')) == 1
        site.stack.close()


def test_a_zone_that_cannot_be_saved_is_not_applied(serve):
    site = serve()
    site.config.write_text('/**:\n  ros__parameters: {keep_days: 9}\n')
    answer = request(site.port, '/api/zone', {'old_name': None, 'zone': BED})
    assert (answer.status, site.applied, ask(site.port, 'state')['zones']) == (400, [], [])


def test_zones_typed_into_the_file_since_the_start_are_not_overwritten(serve):
    site = serve()
    site.config.write_text("/**:\n  ros__parameters:\n    zones: ['a: (0,0) (1,0) (1,1)']\n")
    assert b'restart' in request(site.port, '/api/zone', {'old_name': None, 'zone': BED}).body
    assert read_config(site.config)['zones'] == ('a: (0,0) (1,0) (1,1)',)


def test_a_saved_password_goes_to_no_other_broker(serve):
    site = serve(given={'broker': '127.0.0.1'})
    login = {'broker': '127.0.0.1', 'port': site.broker.port, 'tls': False, 'snapshot': False}
    login['username'] = 'carer'
    assert 'command line' in ask(site.port, 'broker', login | {'password': 'secret'})
    ask(site.port, 'broker', login | {'snapshot': True})
    with socket.create_server(('127.0.0.1', 0)) as other:
        for name in ('broker', 'broker/test'):
            answer = request(site.port, f'/api/{name}', login | {'port': other.getsockname()[1]})
            assert b'type the password again' in answer.body


def test_clips_and_history_are_deleted_on_request(serve, tmp_path):
    site = serve()
    for what in ('clips', 'history'):
        (tmp_path / 'room' / what).mkdir(parents=True)
        (tmp_path / 'room' / what / 'old').touch()
        ask(site.port, 'erase', {'what': what})
        assert list((tmp_path / 'room').iterdir()) == []


def test_only_the_alarms_that_were_shown_are_acknowledged(serve):
    site, seen, later = serve(), event(), event()
    site.bridge.event(seen)
    site.bridge.event(later)
    ask(site.port, 'acknowledge', {'ids': [seen.id]})
    assert [alarm['id'] for alarm in ask(site.port, 'state')['alarms']] == [later.id]
