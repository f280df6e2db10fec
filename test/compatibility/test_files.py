"""Files that release 0.1.0 wrote, from simulated people. Users keep such files, so never make
these again. The other kinds of model are opened in postures/ and sequences/."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import yaml
from rosbags.highlevel import AnyReader

from posture_descriptor import Grid, Model
from posture_descriptor.home.ledger import Store
from posture_descriptor.learning.examples import Examples
from posture_descriptor.outputs.bags import our_types
from posture_descriptor.outputs.messages import read_description, read_event, read_report
from posture_descriptor.storage.config import read_config

FILES = Path(__file__).parents[1] / 'fixtures' / '0.1.0'


def test_a_plain_model_answers_as_it_did():
    model = Model.load(FILES / 'plain.npz')
    examples = Examples.load(FILES.parent / 'examples-v1.npz')
    cells = examples.occupancy
    assert [model.labels[i] for i in model.probabilities(cells).argmax(1)] == list(examples.labels)
    chances = model.probabilities(cells[::8].mean(0))
    assert chances == pytest.approx([0.3849, 0.2468, 0.3683], abs=1e-3)


def test_recorded_examples_open_whole_and_take_more(tmp_path):
    path = Path(shutil.copy(FILES / 'examples.npz', tmp_path))
    old = Examples.load(path)
    assert (old.grid, list(old.labels)) == (Grid(20, 10, 10), ['reaching'] * 12)
    assert np.unique(old.groups, return_counts=True)[1].tolist() == [6, 6]
    assert old.occupancy.sum((1, 2, 3)) == pytest.approx(np.ones(12), abs=1e-3)
    Examples.of_take('waving', old.occupancy[:2]).add_to(path)
    assert np.array_equal(Examples.load(path).occupancy[:12], old.occupancy)


@pytest.mark.parametrize('name', ['posture.yaml', 'smart_home.yaml'])
def test_every_parameter_of_a_config_file_is_read(name):
    written = yaml.safe_load((FILES / name).read_text())['/**']['ros__parameters']
    expected = {k: tuple(filter(None, v)) if isinstance(v, list) else v for k, v in written.items()}
    assert read_config(FILES / name) == expected


def test_a_bag_of_our_messages_is_read_by_todays_definitions():
    types, topics = our_types(), {}
    with AnyReader([FILES / 'results.mcap']) as bag:
        ours = [name for name in bag.typestore.fielddefs if name.startswith('posture_descriptor')]
        assert len(ours) == 10
        assert [n for n in ours if bag.typestore.hash_rihs01(n) != types.hash_rihs01(n)] == []
        for connection, _, data in bag.messages():
            message = types.deserialize_cdr(data, connection.msgtype)
            topics.setdefault(connection.topic.rpartition('/')[2], []).append(message)

    rows = list(map(json.loads, (FILES / 'results.jsonl').read_text().splitlines()))
    reports = map(read_report, topics['postures'])
    descriptions = map(read_description, topics['descriptors'])
    for row, report, description in zip(rows, reports, descriptions, strict=True):
        (person,), (posture,), (item,) = row['people'], report.postures, description.descriptors
        assert (posture.label, posture.zones) == (person['label'], ('Küche',))
        assert posture.person.position == pytest.approx(person['position'], abs=1e-3)
        assert item.occupancy.sum() == pytest.approx(1, abs=1e-3)
    events = [read_event(message).type for message in topics['posture_events']]
    assert events == [event['type'] for row in rows for event in row['events']]
    assert 'fall' in events


def test_the_state_folder_keeps_its_alarms_and_its_unsent_event(tmp_path):
    path = shutil.copytree(FILES / 'state', tmp_path / 'state') / 'room.json'
    written = json.loads(path.read_text())
    for _ in range(2):  # opening also saves it
        ledger = Store(path, pytest.fail).ledger
        assert [notice.event_type for notice in ledger.alarms] == ['fall', 'on_floor']
        assert holds(json.loads(json.dumps(asdict(ledger))) | {'version': 1}, written)


def holds(new, old):
    """Whether all of `old` is in `new`, which may have more fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
