"""`watch` as a process, the page's server in this one, and requests to either."""

import json
import os
import re
import subprocess
import sys
from functools import cache
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path

from support.mqtt import until
from support.scenes import shipped_model

from posture_descriptor import Classifier, Describer
from posture_descriptor.home.clips import Shot
from posture_descriptor.pipeline.playback import play
from posture_descriptor.recordings.demo import demo_frames

PATIENCE = 90  # seconds; only a failing test waits this long
EVERYWHERE = {'name': 'Floor', 'kind': 'ordinary', 'corners': [[0, -3], [6, -3], [6, 3], [0, 3]]}


class WatchProcess:
    """Its home is `folder`, so that the default state is never the user's."""

    def __init__(self, folder, *arguments):
        self._log = Path(folder) / 'watch.log'
        command = [sys.executable, '-m', 'posture_descriptor.cli', 'watch', '--page-port', '0']
        with self._log.open('w') as log:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments)], stderr=log, env=os.environ | {'HOME': str(folder)}
            )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(PATIENCE)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def port(self):
        return port_in(lambda: self.log)


def port_in(log):
    found = until(lambda: re.search(r'Open http://[^:]+:(\d+)/', log()), PATIENCE)
    assert found, log()
    return int(found[1])


def request(port, path, body=None, **headers):
    """Always to loopback, whatever `Host` says. Gives the response, with its `body`."""
    connection = HTTPConnection('127.0.0.1', port, timeout=PATIENCE)
    headers = {name.replace('_', '-'): value for name, value in headers.items()}
    if body is not None:
        headers = {'Content-Type': 'application/json'} | headers
        body = body if isinstance(body, bytes) else json.dumps(body)
    connection.request('GET' if body is None else 'POST', path, body, headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def ask(port, name, body=None):
    response = request(port, f'/api/{name}', body)
    assert response.status == 200, response.body
    return json.loads(response.body)


@cache
def demo_shots(count=10):
    model = shipped_model()
    steps = play(islice(demo_frames(), count), Describer(model.grid), Classifier(model))
    return [
        Shot(step.frame, step.report, step.description.points, step.description.coverage.free_space)
        for step in steps
    ]


class FakeTime:
    def __init__(self, now):
        self.now = now

    def time(self):
        return self.now

    monotonic = time
