"""keyposes, align, actions, summary and gait, and train and evaluate on actions."""

import csv
import json
import shutil
from pathlib import Path

import cv2
import pytest
from rosbags.highlevel import AnyReader
from support.movements import GESTURES, SMALL, gesturing, walking
from support.rooms import WALL, blanked

from posture_descriptor import Model
from posture_descriptor.cli.main import main
from posture_descriptor.recordings.npz import save_npz
from training.simulator.chair_tests import Sitter
from training.simulator.video import render_video


@pytest.fixture(scope='module')
def made(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp('movement'), ['recording,label']
    for name in GESTURES:
        for seed in range(2):
            save_npz(folder / f'{name}{seed}.npz', gesturing(name, seed=seed))
            lines.append(f'{name}{seed}.npz,{name}')
    (folder / 'actions.csv').write_text('\n'.join(lines))
    save_npz(folder / 'new $x^$.npz', gesturing('clockwise', seed=2))
    save_npz(folder / 'still.npz', gesturing(rest=4)[:10])
    save_npz(folder / 'empty.npz', [blanked(frame) for frame in gesturing(rest=4)[:2]])
    save_npz(folder / 'walk.npz', walking((5, 0), 180)[1])
    model = str(folder / 'model.npz')
    assert main(['train', str(folder / 'actions.csv'), '--out', model, '--segmented']) == 0
    return folder


@pytest.fixture
def run(made, tmp_path, monkeypatch, capsys):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def command(words, *more, fails=False):
        assert main([*words.split(), *more, '--segmented']) == fails
        return capsys.readouterr()[fails]

    return command


def is_colourful(path):
    image = cv2.imread(path).astype(int)
    return (abs(image[..., 0] - image[..., 2]) > 40).mean() > 0.002


def test_key_postures_are_renamed_and_trained(run):
    run('keyposes left_up0.npz right_up0.npz -k 3 --out keys.csv --picture keys.png')
    assert is_colourful('keys.png')
    table = Path('keys.csv')
    renamed = table.read_text('utf-8').replace('posture_1', 'rest').replace('posture_2', 'left')
    table.write_text(renamed := renamed.replace('posture_3', 'right'), 'utf-8')
    run('train keys.csv --out postures.npz')
    assert sorted(Model.load('postures.npz').labels) == ['left', 'rest', 'right']
    line = run('run right_up1.npz --model postures.npz').splitlines()[16]
    assert json.loads(line)['people'][0]['frame_label'] == 'right'

    assert 'add --replace' in run('keyposes left_up0.npz --out keys.csv', fails=True)
    assert table.read_text('utf-8') == renamed
    run('keyposes still.npz --out keys.csv --replace')
    run('keyposes still.npz --out keys.csv')
    assert 'posture_1' in table.read_text('utf-8')


def test_key_postures_go_to_standard_output(run):
    (row,) = csv.DictReader(run('keyposes still.npz --picture a.svg').splitlines())
    assert row == {
        'recording': 'still.npz',
        'start': '0.0000',
        'end': '0.6000',
        'label': 'posture_1',
    }


def test_align(run):
    assert 'they differ at' in run('align left_up0.npz right_up0.npz')
    result = json.loads(run('align clockwise0.npz', 'new $x^$.npz', '--json', '--picture=a.png'))
    assert all(abs(row['frame'] - row['other_frame']) <= 2 for row in result['matches'])
    assert len(result['matches']) == 33
    assert is_colourful('a.png')


def test_actions(run):
    names = 'new $x^$.npz', 'still.npz', 'empty.npz'
    text = run('actions --model model.npz --picture a.png', *names)
    rows = list(map(json.loads, text.splitlines()))
    assert tuple(row['recording'] for row in rows) == names
    assert [row['label'] for row in rows] == ['clockwise', 'unknown', 'nobody']
    assert is_colourful('a.png')
    assert run('actions --model model.npz --out a.jsonl', *names) == ''
    assert Path('a.jsonl').read_text() == text


def test_a_set_is_counted_alike_by_actions_and_run(run):
    save_npz(Path('set.npz'), gesturing('left_up', 'left_up', rest=0.6, seed=2))
    row = json.loads(run('actions set.npz --model model.npz'))
    assert (row['label'], row['counts']) == ('left_up', {'left_up': 2})
    lines = map(json.loads, run('run set.npz --action-model model.npz').splitlines())
    events = [event for line in lines for event in line['events'] if event['type'] == 'action']
    for name in ('start', 'end', 'count'):
        assert [e[name] for e in events] == pytest.approx([a[name] for a in row['actions']], 1e-3)
    run('actions set.npz --model model.npz --out a.csv')
    rows = csv.DictReader(Path('a.csv').read_text('utf-8').splitlines())
    assert [(r['action'], r['count']) for r in rows] == [('left_up', '1'), ('left_up', '2')]
    run('run set.npz --action-model model.npz --out a.mcap')
    with AnyReader([Path('a.mcap')]) as bag:
        own = [c for c in bag.connections if c.topic == '/posture_replay/actions']
        messages = [bag.deserialize(data, c.msgtype) for c, _, data in bag.messages(own)]
    assert [(m.count, m.start.sec) for m in messages] == [(1, 0), (2, 2)]


def test_evaluate_actions(run):
    result = json.loads(run('evaluate actions.csv --model model.npz --json'))
    assert (result['count'], result['errors']) == (8, 0)


def test_gait(run):
    text = run('gait walk.npz still.npz empty.npz --json --picture a.png')
    walk, still, empty = map(json.loads, text.splitlines())
    assert walk['cadence'] == pytest.approx(108, abs=3)
    assert [step['side'] for step in walk['steps'][:2]] == ['left', 'right']
    assert (walk['walking'], still['walking'], empty['walking']) == (True, False, False)
    assert is_colourful('a.png')
    text = run('gait walk.npz still.npz')
    assert 'steps a minute' in text
    assert 'still.npz: too little walking' in text


def test_summary_measures_every_frame(tmp_path, capsys):
    sitter, path = Sitter((3, 0), 150).rise().stay(0.5), tmp_path / 'rise.npz'
    save_npz(path, list(render_video([sitter], viewpoint=WALL, fps=30)))
    for options in ((), ('--every-frame',)):
        assert main(['summary', str(path), '--json', *options]) == 0
    default, asked = map(json.loads, capsys.readouterr().out.splitlines())
    assert default['sit_to_stand']
    assert default == asked


def test_summary(run):
    sitter = Sitter((3, 0), 150).rise().stay(1)
    save_npz(Path('=rise.npz'), list(render_video([sitter], viewpoint=SMALL, segmented=True)))
    zone = '--zones=chair: (2, -1) (4, -1) (4, 1) (2, 1)'
    text = run('summary =rise.npz walk.npz empty.npz --json --picture a.png', zone)
    rise, walk, empty = map(json.loads, text.splitlines())
    (found,) = rise['sit_to_stand']
    assert (found['start'], found['end']) == pytest.approx(sitter.rises[0], abs=0.3)
    assert rise['seconds']['sitting'] == pytest.approx(2.1, abs=0.3)
    assert rise['zones'] == {'chair': rise['seconds']}
    assert walk['speed'] == pytest.approx(walking((5, 0), 180)[0].speed, rel=0.05)
    assert (empty['seconds'], empty['sit_to_stand']) == ({}, [])
    assert is_colourful('a.png')
    assert 'rises from a seat  1' in run('summary =rise.npz')
    for _ in range(2):  # its own results may be replaced
        run('summary =rise.npz --out a.csv', zone)
    rows = list(csv.DictReader(Path('a.csv').read_text('utf-8').splitlines()))
    assert {row['recording'] for row in rows} == {"'=rise.npz"}
    assert [float(r['end']) for r in rows if r['measure'] == 'sit_to_stand'] == [found['end']]


@pytest.mark.parametrize(
    ('words', 'message'),
    [
        ('keyposes still.npz -k 0', 'must be 1 to 40'),
        ('keyposes empty.npz', 'empty.npz: nobody is seen'),
        ('keyposes still.npz --out still.npz', 'also an input'),
        ('align still.npz missing.npz', 'no recording missing.npz'),
        ('align still.npz still.npz --person 4', 'no person 4, only 1'),
        ('actions still.npz', 'give --model'),
        ('actions still.npz --model still.npz', 'no action model'),
        ('actions still.npz --model model.npz --out model.npz', 'also an input'),
        ('summary still.npz --person 4', 'no person 4, only 1'),
        ('gait walk.npz --picture a.txt', 'must end in'),
        ('gait walk.npz --out none/a.json', 'no folder none'),
        (f'gait --picture a.png {"walk.npz " * 13}', 'up to 12 recordings'),
    ],
)
def test_mistakes_are_named_and_change_nothing(run, words, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(words, fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
