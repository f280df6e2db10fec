"""The page in a real Chromium, against `watch --demo` and a real Mosquitto."""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from support.mqtt import Mosquitto, program, until
from support.watch import PATIENCE, WatchProcess, ask

from posture_descriptor.cli.main import main
from posture_descriptor.storage.config import read_config

playwright = pytest.importorskip('playwright.sync_api')
expect = playwright.expect
expect.set_options(timeout=1000 * PATIENCE)

SIZES = {
    'phone': {'viewport': {'width': 390, 'height': 800}, 'has_touch': True, 'is_mobile': True},
    'desktop': {'viewport': {'width': 1280, 'height': 800}},
}
BED_TOP = [(0.12, 0.545), (0.375, 0.545), (0.39, 0.44), (0.2, 0.44)]  # in the picture
FLOOR = [(0.1, 0.95), (0.9, 0.95), (0.8, 0.5), (0.3, 0.5)]
PASSWORD = 'correct horse ü'


@pytest.fixture(scope='module')
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp('home')
    chromium = shutil.which('chromium') or pytest.skip('needs chromium (apt install chromium)')
    passwords, config = folder / 'passwords', folder / 'mine.yaml'
    subprocess.run(
        [program('mosquitto_passwd'), '-c', '-b', passwords, 'carer', PASSWORD], check=True
    )
    with ExitStack() as stack:
        broker = Mosquitto(folder)
        stack.callback(broker.stop)
        broker.start('allow_anonymous true', f'password_file {passwords}')
        config.write_text(
            f'/**:\n  ros__parameters:\n    # mine\n    device_name: Room\n'
            f'    broker: 127.0.0.1\n    port: {broker.port}\n'
        )
        home = SimpleNamespace(broker=broker, mqtt=broker.watcher(), config=config)

        def start():
            arguments = '--demo', '--config', config, '--state-folder', folder / 'state'
            home.watch = stack.enter_context(WatchProcess(folder, *arguments))

        home.start = start
        start()
        driver = stack.enter_context(playwright.sync_playwright())
        home.browser = driver.chromium.launch(executable_path=chromium, args=['--disable-gpu'])
        yield home


@pytest.fixture(params=SIZES)
def page(request, home):
    with home.browser.new_context(**SIZES[request.param]) as context:
        page, faults = context.new_page(), []
        page.size = request.param
        page.set_default_timeout(1000 * PATIENCE)
        page.on('pageerror', lambda error: faults.append(error))
        page.on('request', lambda sent: '//127.0.0.1:' in sent.url or faults.append(sent.url))
        page.on('dialog', lambda dialog: dialog.accept())
        page.goto(f'http://127.0.0.1:{home.watch.port}/')
        yield page
        assert faults == []


def look(page, name):
    """Set SCREENSHOTS to a folder to keep the pictures."""
    assert page.evaluate('document.documentElement.scrollWidth') == page.viewport_size['width']
    if folder := os.environ.get('SCREENSHOTS'):
        page.screenshot(path=f'{folder}/{page.size}-{name}.png')


def tab(page, name):
    page.locator('nav').get_by_text(name).click()


def press(page, name):
    page.get_by_role('button', name=name, exact=True).click()


def on_screen(page, across, down):
    page.evaluate('scrollTo(0, 0)')
    box = page.locator('#drawing').bounding_box()
    return box['x'] + across * box['width'], box['y'] + down * box['height']


def drag(page, start, end):
    (x, y), (to_x, to_y) = on_screen(page, *start), on_screen(page, *end)
    if page.size == 'phone':
        session = page.context.new_cdp_session(page)
        points = [{'x': x, 'y': y}], [{'x': to_x, 'y': to_y}], []
        for kind, touches in zip(('Start', 'Move', 'End'), points, strict=True):
            session.send(
                'Input.dispatchTouchEvent', {'type': f'touch{kind}', 'touchPoints': touches}
            )
    else:
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(to_x, to_y)
        page.mouse.up()


def draw(page, name, corners):
    press(page, 'Draw a zone')
    for corner in corners:
        (page.touchscreen.tap if page.size == 'phone' else page.mouse.click)(
            *on_screen(page, *corner)
        )
    expect(page.locator('#drawing circle')).to_have_count(len(corners))
    page.get_by_label('Name', exact=True).fill(name)


def save(page):
    press(page, 'Save zone')
    expect(page.locator('#zone-list-said')).to_have_text('Saved.')


def zone_named(home, name):
    return next(zone for zone in ask(home.watch.port, 'state')['zones'] if zone['name'] == name)


def test_a_person_is_shown_and_a_zone_is_drawn_moved_and_deleted(home, page):
    expect(page.locator('#status-title')).to_have_text('Watching for falls')
    expect(page.locator('#people')).to_contain_text('Person')
    expect(page.locator('#live')).to_have_js_property('naturalWidth', 640)
    look(page, 'aim')
    tab(page, 'Zones')
    bed = f'<b>Bed</b> {page.size}'
    draw(page, bed, BED_TOP)
    look(page, 'drawing')
    save(page)
    expect(page.locator('#zone-rows')).to_contain_text(bed)
    # The bed reaches from 3.4 to 5.4 m. The floor behind those pixels is from 4.2 to 6 m away.
    ahead = np.array(zone_named(home, bed)['corners'])[:, 0]
    assert 3.3 < ahead.min() < 3.7 and ahead.max() < 5.4

    draw(page, page.size, FLOOR)
    save(page)
    key = f'zone/{page.size}/occupancy'
    assert until(lambda: home.mqtt.latest.get(key) == 'ON', PATIENCE)
    before = np.array(zone_named(home, page.size)['corners'])
    press(page, f'Edit {page.size}')
    drag(page, (0.5, 0.85), (0.6, 0.85))
    drag(page, (0.22, 0.95), (0.3, 0.85))
    page.get_by_label('Resting').check()
    save(page)
    moved = zone_named(home, page.size)
    (first, *rest) = np.array(moved['corners']) - before
    assert moved['kind'] == 'resting' and first[0] > 0.2
    assert np.abs(np.array(rest) - (0, -0.4)).max() < 0.1
    press(page, f'Edit {page.size}')
    press(page, 'Delete')
    home.mqtt.expect({key: ''})


def test_a_wrong_password_is_explained_and_the_right_one_kept_private(home, page):
    tab(page, 'Connect')
    said = page.locator('#broker-form output')
    expect(page.get_by_label('Port', exact=True)).to_have_value(str(home.broker.port))
    page.get_by_label('User name').fill('carer')
    page.get_by_label('Password').fill('wrong')
    press(page, 'Test')
    expect(said).to_contain_text(re.compile('refused the login.*password'))
    look(page, 'connect')
    page.get_by_label('Password').fill(PASSWORD)
    press(page, 'Test')
    expect(said).to_contain_text('accepts this login')
    logins = home.watch.log.count('connected to')
    press(page, 'Save')
    expect(said).to_have_text('Saved.')
    assert until(lambda: home.watch.log.count('connected to') > logins)
    expect(page.locator('#connection-title')).to_have_text('Connected')
    (file,) = home.config.parent.glob('*.password')
    assert (file.stat().st_mode & 0o777, file.read_text('utf-8').strip()) == (0o600, PASSWORD)
    answers = [json.dumps(ask(home.watch.port, name)) for name in ('settings', 'state')]
    assert 'horse' not in ''.join([*answers, home.config.read_text(), home.watch.log])


def test_a_fall_is_reviewed_exported_and_acknowledged(home, page, tmp_path):
    tab(page, 'Connect')
    press(page, 'Send a test alarm')
    expect(page.get_by_role('alert')).to_be_visible()
    home.mqtt.expect({'alarm': 'ON'})
    page.get_by_role('link', name='Review').click()
    falls = page.locator('#alarm-rows li', has_text='Fall')
    falls.last.get_by_role('button', name='Clip').click()
    expect(page.locator('#clip')).to_be_visible()
    page.locator('#scrub').fill(str(int(page.locator('#scrub').get_attribute('max')) * 3 // 4))
    expect(page.locator('#clip-time')).to_have_text(re.compile(r'\+\d'))
    expect(page.locator('#clip')).to_have_js_property('naturalWidth', 640)
    look(page, 'alarms')
    with page.expect_download() as download:
        page.get_by_role('link', name='Export').click()
    download.value.save_as(tmp_path / 'clip.npz')
    assert main(['run', str(tmp_path / 'clip.npz'), '--out', str(tmp_path / 'out.jsonl')]) == 0
    assert '"fall"' in (tmp_path / 'out.jsonl').read_text()

    home.mqtt.heard.clear()
    page.locator('#acknowledge-all').click()
    expect(falls.last).to_contain_text('Acknowledged')
    assert until(lambda: 'OFF' in home.mqtt.history('alarm'))
    tab(page, 'Day')
    expect(page.locator('#totals')).to_contain_text(re.compile('Lying.*Not watched'))
    look(page, 'day')
    page.get_by_label('Days to keep them').fill(days := str(len(page.size)))
    press(page, 'Save')
    expect(page.locator('#keep-form output')).to_have_text('Saved.')
    assert read_config(home.config)['keep_days'] == int(days)


def test_zones_and_the_login_are_kept_over_a_restart(home, page):
    tab(page, 'Zones')
    draw(page, f'Mat {page.size}', FLOOR[:3])
    save(page)
    home.watch.__exit__()
    assert home.watch.process.returncode == 0
    expect(page.locator('#pill')).to_have_text('Not watching')
    home.mqtt.expect({'availability/node': 'offline'})
    key = f'zone/mat-{page.size}/occupancy'
    home.mqtt.latest.pop(key, None)
    home.start()
    page.goto(f'http://127.0.0.1:{home.watch.port}/#zones')
    expect(page.locator('#zone-rows')).to_contain_text(f'Mat {page.size}')
    assert until(lambda: home.mqtt.latest.get(key) in ('ON', 'OFF'), PATIENCE)
    assert '# mine' in home.config.read_text()
    assert read_config(home.config)['device_name'] == 'Room'
