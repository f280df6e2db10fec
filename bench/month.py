"""Memory and disk over simulated weeks: python -m bench.month [--days N]

Twice a day the demo's room, with its fall, goes through the pipeline and makes a clip. In between,
its reports are repeated, one every two seconds, for the bridge and the history.
"""

import argparse
import os
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil

from posture_descriptor import Classifier, ClassifySettings, Describer, Model
from posture_descriptor.home.bridge import Bridge
from posture_descriptor.home.clips import Shot
from posture_descriptor.home.journal import Journal
from posture_descriptor.pipeline.playback import play
from posture_descriptor.recordings.demo import FPS, demo_frames
from posture_descriptor.settings import HomeSettings, KeepSettings

LAP, HALF_DAY = 309, 43200  # frames of the demo, and seconds
BED = 'Bed: (3.4, 0.7) (5.3, 0.7) (5.3, 2.2) (3.4, 2.2)'


def simulate(folder: Path, days: int) -> None:
    now = start = time.time() - 86400 * days
    bridge = Bridge(HomeSettings(state_folder=str(folder)), connect=False)
    journal = Journal(
        bridge, KeepSettings(), SimpleNamespace(time=lambda: now, monotonic=lambda: now)
    )
    model = Model.load()
    classifier = Classifier(model, ClassifySettings(zones=(BED,)))
    steps = play(demo_frames(), Describer(model.grid), classifier)
    for half in range(1, 2 * days + 1):
        reports, began = [], time.time()
        for step in islice(steps, LAP):
            now += 1 / FPS
            reports.append(step.report)
            for event in step.report.events:
                bridge.event(event)
            bridge.report(step.report)
            journal.report(replace(step.report, time=now))
            journal.show(Shot(step.frame, step.report, step.description.points))
            journal.tick().result()
        bridge.acknowledge([notice.id for notice in bridge.alarms])
        while now < start + half * HALF_DAY:
            for _ in range(30):
                now += 1.99
                bridge.report(report := reports[int(now / 100) % LAP])
                journal.report(replace(report, time=now))
            journal.tick().result()
        files = [path for path in folder.rglob('*') if path.is_file()]
        for path in files:
            if path.stat().st_mtime >= began - 1:
                os.utime(path, (now, now))
        if half % 10 == 0 or half == 2:
            memory, disk = psutil.Process().memory_info().rss, sum(p.stat().st_size for p in files)
            print(
                f'day {half // 2:2}: {memory / 1e6:.0f} MB of memory, {disk / 1e6:.0f} MB of files',
                flush=True,
            )
    assert not journal.problem
    journal.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--days', type=int, default=40)
    with TemporaryDirectory() as folder:
        simulate(Path(folder), parser.parse_args().days)


if __name__ == '__main__':
    main()
