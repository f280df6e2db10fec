"""The examples in the manual of release 0.1.0, run as they were printed."""

import itertools
import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.bags import calibration, driven, file_of, write_bag

import posture_descriptor
from posture_descriptor import Model, open_recording
from posture_descriptor.cli.main import main, parser_for
from posture_descriptor.recordings.npz import save_npz
from training.simulator.snapshots import pinhole
from training.simulator.video import ON_A_WALL, render_video
from training.simulator.walks import Walk

ROOT = Path(__file__).parents[2]
FILES = ROOT / 'test' / 'fixtures' / '0.1.0'
MANUAL = (FILES / 'manual.md').read_text()
NAMES = json.loads((FILES / 'names.json').read_text())
COMMANDS = re.findall(r'^(?:\$ )?posture-descriptor (.*)', MANUAL, re.M)


def blocks(language):
    return re.findall(f'```{language}\n(.*?)```', MANUAL, re.S)


def restamped(frames, fps=10):
    return [replace(frame, stamp_ns=index * 10**9 // fps) for index, frame in enumerate(frames)]


@pytest.fixture(scope='module')
def folder(tmp_path_factory):
    """Every file that the examples name. The recordings are whole rooms."""
    folder = tmp_path_factory.mktemp('manual')
    room = list(open_recording(ROOT / 'resource' / 'demo_room.npz'))
    standing, reaching, raising, falling = room[:10], room[16:26], room[4:24], room[34:58]
    viewpoint = replace(ON_A_WALL, camera=pinhole(160, 120, 70))
    walk = list(render_video([Walk((4.8, 0), 180, steps=4.6)], viewpoint=viewpoint, fps=15))
    bags = {
        'a b corridor': walk,
        'monday tuesday take1 take2 teacher pupil wave_1 new': restamped(raising),
        'clap_1 room': restamped(falling),
        'kitchen': restamped(reaching * 2 + standing * 3, fps=2),
    }
    for index, (names, frames) in enumerate(bags.items()):
        bag = file_of(write_bag(folder / f'bag{index}', driven(frames)))
        for name in names.split():
            shutil.copy(bag, folder / f'{name}.mcap')
    write_bag(folder / 'hall_bag', driven(falling))
    write_bag(folder / 'old.bag', driven(standing, '/front/depth', None), 'bag')
    save_npz(folder / 'hall.npz', restamped(reaching, fps=2))
    save_npz(folder / 'room.npz', standing)
    shutil.copy(FILES / 'examples.npz', folder)
    postures, actions = blocks('csv')
    texts = {'labels.csv': postures, 'test.csv': postures, 'zones.yaml': blocks('yaml')[0]}
    texts |= {'actions.csv': actions, 'held_out.csv': actions}
    for name, text in (texts | {'front.yaml': calibration(room[0].camera)}).items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def run(folder, tmp_path, monkeypatch, capsys):
    """Runs the first command that starts so, and gives its standard output."""
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(start):
        words = shlex.split(next(line for line in COMMANDS if line.startswith(start)))
        assert main(words) == 0
        for option, value in itertools.pairwise(words):
            if option in ('--out', '--video', '--picture'):
                assert Path(value).stat().st_size
        return capsys.readouterr().out

    return run


def rows(text):
    return list(map(json.loads, text.splitlines()))


def test_labelling_bags(run):
    run('run hall_bag --out hall.jsonl')
    real = next(row for row in rows(Path('hall.jsonl').read_text()) if row['events'])
    shown = json.loads(blocks('json')[0])
    assert set(shown) <= set(real)
    assert all(set(shown[name][0]) <= set(real[name][0]) for name in ('people', 'events'))
    run('run hall_bag --out hall.csv')
    assert 'lying' in Path('hall.csv').read_text()
    run('run monday.mcap')
    assert len(rows(Path('week.jsonl').read_text())) == 40
    assert rows(run('run old.bag'))[-1]['people'][0]['label'] == 'standing'
    assert rows(run('run room.mcap'))[-1]['people'][0]['label'] == 'lying'


def test_teaching_postures(run):
    run('train examples.npz')
    assert set(Model.load('mine.npz').labels) == {'reaching', *Model.load().labels}
    run('train labels.csv')
    assert set(Model.load('mine.npz').labels) == {'reaching', 'standing'}
    assert 'reaching' in run('evaluate test.csv')
    assert 'sections' in run('tune')


def test_movement(run):
    Path('labels.csv').unlink()
    run('keyposes')
    run('train labels.csv')
    assert 'posture_1' in Model.load('mine.npz').labels
    assert run('align')
    run('train actions.csv')
    assert 'clap' in run('evaluate held_out.csv')
    (row,) = rows(run('actions'))
    assert set(json.loads(blocks('json')[1])) <= set(row)
    assert row['label'] == 'wave'
    assert 'steps a minute' in run('gait')


def test_the_library(run, capsys):
    for code in blocks('python'):
        exec(code, {})
    printed = capsys.readouterr().out
    assert 'steps a minute' in printed
    assert printed.splitlines()[-1] == "0.9 [(1, 'standing')]"
    assert all(getattr(posture_descriptor, name) for name in NAMES['library'].split())


@pytest.mark.parametrize('command', NAMES['options'])
def test_a_command_keeps_its_options(command, capsys):
    with pytest.raises(SystemExit):
        parser_for([command]).parse_args([command, '--help'])
    words = set(re.findall(r'[\w-]+', capsys.readouterr().out))
    assert set(NAMES['options'][command].split()) <= words


def test_the_launch_files_keep_the_arguments_shown():
    lines = re.findall(r'^ros2 launch posture_descriptor (\S+)(.*)', MANUAL, re.M)
    assert lines
    for name, arguments in lines:
        known = {arg.get('name') for arg in ElementTree.parse(ROOT / 'launch' / name).iter('arg')}
        assert set(re.findall(r'(\w+):=', arguments)) <= known
