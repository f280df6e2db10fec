"""What the set-up page's requests cost its server, for bench.speed."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from bench.scenes import busy_room
from posture_descriptor import Classifier, ClassifySettings, Describer, Model
from posture_descriptor.home.bridge import Bridge
from posture_descriptor.home.clips import AFTER, Shot
from posture_descriptor.home.diary import SLOT, Diary
from posture_descriptor.home.journal import Journal
from posture_descriptor.home.ledger import Notice
from posture_descriptor.pipeline.playback import play
from posture_descriptor.sequences.summary import Totals
from posture_descriptor.settings import HomeSettings, KeepSettings, PageSettings
from posture_descriptor.web.server import Page
from posture_descriptor.web.setup import Setup

HOMES = (3, 1, 2), (30, 8, 20)  # clips, days of history, and zones
REQUESTS = '', 'api/state', 'api/view', 'api/alarms', 'api/clip?id=0&picture=9', 'api/days'
REPEATS = 20


def figures() -> Iterator[str]:
    browser = build_opener(ProxyHandler({}))
    for clips, days, zones in HOMES:
        with TemporaryDirectory() as folder, ExitStack() as stack:
            shots = _shots(zones)
            journal = _home(stack, Path(folder), shots, clips, days)
            setup = Setup(journal, Path(folder, 'home.yaml'), print, {})
            page = stack.enter_context(closing(Page(setup, PageSettings(page_port=0))))
            for request in REQUESTS:
                start = time.process_time() - time.thread_time()
                for _, journal.shot in zip(range(REPEATS), cycle(shots), strict=False):
                    size = len(browser.open(f'http://127.0.0.1:{page.port}/{request}').read())
                spent = 1000 * (time.process_time() - time.thread_time() - start) / REPEATS
                home = f'{clips} clips, {days} days, {zones} zones'
                yield f'{home}: /{request:24}{spent:6.1f} ms, {size / 1000:.0f} kB'


def _shots(zones: int) -> list[Shot]:
    model = Model.load()
    drawn = tuple(f'zone {n}: ({n / 5}, -1) (5, -1) (5, 1)' for n in range(zones))
    stages = Describer(model.grid), Classifier(model, ClassifySettings(zones=drawn))
    return [
        Shot(step.frame, step.report, step.description.points, step.description.coverage.free_space)
        for step in play(busy_room(640, 480, 1, 2 * AFTER), *stages)
    ]


def _home(stack: ExitStack, folder: Path, shots: list[Shot], clips: int, days: int) -> Journal:
    bridge = Bridge(HomeSettings(state_folder=str(folder)), connect=False)
    stack.callback(bridge.close)
    now, totals = time.time(), Totals()
    totals.seconds |= {'sitting': 200.0, 'standing': 100.0}
    totals.zones |= {(zone.name, 'sitting'): 10.0 for zone in shots[0].report.zones}
    diary = Diary(folder / bridge.device.id / 'history', start := now - 86400 * days)
    for slot in range(86400 * days // SLOT):
        diary.enter(SLOT, totals, start + slot * SLOT)
    journal = stack.enter_context(closing(Journal(bridge, KeepSettings())))
    for shot in shots:
        journal.clips.add(shot, shot.report.time)
    notice = Notice('', 'fall', 1, (), '2027-01-01T00:00:00+00:00')
    for number in range(clips):
        journal.clips.write(replace(notice, id=str(number)), AFTER)
    return journal
