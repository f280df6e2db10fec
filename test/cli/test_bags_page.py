"""The examples in docs/bags.md."""

import json
import re
from pathlib import Path

import pytest
from support.bags import driven, write_bag
from support.scenes import holding

from posture_descriptor.cli.main import main

PAGE = (Path(__file__).parents[2] / 'docs' / 'bags.md').read_text()


def example(language):
    return re.search(f'```{language}\n(.*?)```', PAGE, re.DOTALL)[1]


@pytest.fixture(autouse=True)
def hall_bag(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bag(Path('hall_bag'), driven(holding()))


def test_the_json_line_has_the_real_fields(capsys):
    assert main(['run', 'hall_bag']) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    real, shown = next(row for row in rows if row['events']), json.loads(example('json'))
    assert list(real) == list(shown)
    assert all(list(real[name][0]) == list(shown[name][0]) for name in ('people', 'events'))
