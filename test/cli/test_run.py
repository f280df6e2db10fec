import csv
import io
import json
import re
import resource
import shlex
import struct
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader
from PIL import Image
from rosbags.highlevel import AnyReader
from support.bags import DEPTH, calibration, compressed, driven, png, raw, write_bag
from support.scenes import changing, reports

from posture_descriptor.cli.main import main
from posture_descriptor.outputs.messages import read_description, read_report
from posture_descriptor.postures.model import SHIPPED
from posture_descriptor.recordings.npz import save_npz

PNG = partial(compressed, form='16UC1; compressedDepth png')


@pytest.fixture
def frames():
    return changing('standing', 'lying', segmented=True)[::2]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, frames):
    """Runs in a folder that holds a.npz, and gives standard output and error."""
    monkeypatch.chdir(tmp_path)
    save_npz(Path('a.npz'), frames)

    def run(*arguments, status=0):
        assert main(['run', '--segmented', *arguments]) == status
        return capsys.readouterr()

    return run


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def labels(text):
    return [[person['label'] for person in row['people']] for row in rows(text)]


def test_one_line_for_each_frame_and_a_timeline(run, frames):
    out, err = run('./a.npz')
    found = rows(out)
    assert [(row['recording'], row['frame']) for row in found] == [
        ('./a.npz', n) for n in range(15)
    ]
    assert [row['stamp'] for row in found] == [frame.stamp_ns / 1e9 for frame in frames]
    assert labels(out) == [[x.postures[0].label] for x in reports(frames, segmented=True)]
    assert {'id', 'confidence', 'frame_label', 'position'} < found[0]['people'][0].keys()
    assert re.match(r'\./a\.npz: 15 frames, 2\.8 s, 1 person\n.*standing\n(.*\n)*.*lying\n', err)
    assert run('./a.npz', '--quiet') == (out, '')


def test_every_kind_of_recording_gives_the_same_labels(run, frames):
    write_bag(Path('float'), driven(frames, encode=partial(raw, encoding='32FC1')), 'db3')
    write_bag(Path('b.bag'), driven(frames, f'{DEPTH}/compressedDepth', encode=PNG), 'bag')
    Path('images').mkdir()
    Path('images/camera_info.yaml').write_text(calibration(frames[0].camera))
    for frame in frames:
        Path(f'images/{frame.stamp_ns / 1e9}.png').write_bytes(png(frame.depth))
    assert labels(run('float', 'b.bag', 'images').out) == labels(run('a.npz').out) * 3


def test_a_bad_frame_has_its_line_and_changes_no_other(run, frames):
    entries = list(driven(frames))
    write_bag(Path('without'), entries[:6] + entries[7:])
    entries[6].fields.data = b''
    write_bag(Path('bad'), entries)
    found = rows(run('bad').out)
    bad = found.pop(3)
    assert (bad['frame'], bad['stamp'], bad['status'], bad['people']) == (3, 0.6, 'unreadable', [])
    assert 'do not hold a 320x240' in bad['error']
    assert [row['people'] for row in found] == [row['people'] for row in rows(run('without').out)]


def test_csv_has_the_same_values_and_no_formula(run):
    name = '=SUM(1,2) "é".npz'
    Path('a.npz').rename(name)
    assert not run(name, '--out', 'out.CSV').out
    table = list(csv.DictReader(io.StringIO(Path('out.CSV').read_text('utf-8'))))
    assert {row['recording'] for row in table} == {f"'{name}"}
    people = [row['people'][0] for row in rows(run(name).out)]
    assert [(row['label'], float(row['y'])) for row in table] == [
        (person['label'], person['position'][1]) for person in people
    ]
    assert table[0]['events'] == 'posture_changed'


@pytest.mark.parametrize('out', [['b.mcap'], ['b.db3'], ['b', '--format', 'bag']])
def test_a_bag_is_read_back_by_its_own_definitions(run, frames, out):
    run('a.npz', 'a.npz', '--out', *out)
    found, times = {}, []
    with AnyReader([Path(out[0])]) as bag:
        for connection, time, data in bag.messages():
            found.setdefault(connection.topic, []).append(bag.deserialize(data, connection.msgtype))
            times += [time] * (connection.topic == '/posture_replay/postures')
    true = [report.nearest_label for report in reports(frames, segmented=True)] * 2
    postures = [read_report(message) for message in found['/posture_replay/postures']]
    assert [report.nearest_label for report in postures] == true
    assert [message.data for message in found['/posture_replay/posture_label']] == true
    assert [report.scene.resets for report in postures] == [0] * 15 + [1] * 15
    assert (np.diff(times) > 0).all()
    cells = read_description(found['/posture_replay/descriptors'][0]).descriptors[0].occupancy
    assert cells.sum() == pytest.approx(1)
    assert found['/posture_replay/posture_events'][0].type == 'posture_changed'
    assert sorted(path.name for path in Path().iterdir()) == ['a.npz', out[0]]


def test_an_mcap_is_valid_to_the_formats_own_library(run):
    run('a.npz', '--out', 'b.mcap')
    with Path('b.mcap').open('rb') as file:
        found = list(
            make_reader(file, validate_crcs=True).iter_messages(['/posture_replay/postures'])
        )
    assert len(found) == 15
    assert (found[0][0].encoding, found[0][1].message_encoding) == ('ros2msg', 'cdr')
    assert b'MSG: posture_descriptor/Person' in found[0][0].data


def test_jobs_change_nothing(run, frames):
    save_npz(Path('b.npz'), frames[9:])
    names = 'a.npz', 'b.npz', 'a.npz'
    assert run(*names, '--jobs', '2') == run(*names)
    Path('b.npz').write_text('junk')
    assert 'cannot read b.npz' in run(*names, '--jobs', '2', status=1).err


def test_a_small_bag_that_claims_huge_images_is_refused_under_a_memory_cap(tmp_path, frames):
    entries = list(driven(frames[:2], f'{DEPTH}/compressedDepth', encode=PNG))
    for image in (entry.fields for entry in entries[::2]):
        image.data = image.data[:28] + struct.pack('>II', 30000, 30000) + image.data[36:]
    bag = write_bag(tmp_path / 'bag', entries)
    done = subprocess.run(
        [sys.executable, '-m', 'posture_descriptor.cli', 'run', bag],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)),
    )
    assert (done.returncode, done.stderr.count('\n')) == (1, 1)
    assert '30000x30000 is not between 1 and 4096' in done.stderr


@pytest.mark.parametrize(
    ('changes', 'cause'),
    [
        ({'grid': np.array([3, 4, 5])}, 'is damaged'),
        ({'version': 99}, 'format version 99'),
        ({'labels': np.array([{'only by pickle'}])}, 'allow_pickle=False'),
    ],
)
def test_a_model_of_another_layout_or_version_is_refused(run, changes, cause):
    with np.load(SHIPPED) as arrays:
        np.savez('same.npz', **arrays)
        np.savez('changed.npz', **{**arrays, **changes})
    assert run('a.npz', '--model', 'same.npz') == run('a.npz')
    out, err = run('a.npz', '--model', 'changed.npz', status=1)
    assert (out, err.count('\n')) == ('', 1)
    assert cause in err


def test_video(run):
    run('a.npz', '--video', 'a.gif')
    assert Image.open('a.gif').n_frames > 10


def test_options_override_the_config_file(run, frames, caplog):
    Path('c.yaml').write_text('/**:\n  ros__parameters:\n    min_confidence: 1\n    steadying: 0')
    assert labels(run('a.npz', '--config', 'c.yaml').out)[7] == ['unknown']
    assert ['unknown'] not in labels(
        run('a.npz', '--config', 'c.yaml', '--min-confidence', '0').out
    )


def test_a_robots_config_file(run, frames, caplog):
    write_bag(Path('bare'), driven(frames, info_topic=None))
    Path('k.yaml').write_text(calibration(frames[0].camera))
    text = '/**:\n  ros__parameters:\n    camera_info_file: k.yaml\n    fixed_frame: map'
    Path('c.yaml').write_text(text)
    run('bare', '--config', 'c.yaml')
    assert 'run ignores fixed_frame' in caplog.text
    zones = '--zones', 'bed: (1, 0) (3, 0) (3, 1)'
    assert 'drawn in map' in run('bare', '--config', 'c.yaml', *zones, status=1).err


@pytest.mark.parametrize(
    ('arguments', 'cause'),
    [
        ('a.npz missing --out old.jsonl', 'no recording missing'),
        ('a.npz old.jsonl --out old.mcap', 'old.jsonl is no recording'),
        ('a.npz old.mcap --out old.jsonl --video a.gif', 'old.mcap is no recording'),
        ('a.npz --out a.npz', 'also an input'),
        ('a.npz --model old.jsonl --out old.jsonl', 'also an input'),
        ('a.npz --out nowhere/a.jsonl', 'no folder nowhere'),
        ('--out b.npz a.npz', 'takes a .jsonl'),
        ('a.npz --out a.bag', 'write an .mcap'),
        ('a.npz --out . --format bag', 'exists already'),
        ('a.npz --format bag', 'give --out'),
        ('a.npz --video a.avi', '.mp4 or .gif'),
        ('a.npz --camera-info none.yaml', 'cannot read none.yaml'),
        ('a.npz --depth-unit 1000', 'depth_unit must be between'),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(run, arguments, cause):
    for name in ('old.jsonl', 'old.mcap'):
        Path(name).write_text('old')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    out, err = run('--quiet', *shlex.split(arguments), status=1)
    assert (out, err.count('\n')) == ('', 1)
    assert cause in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_mistyped_option_is_not_taken_for_another(capsys):
    with pytest.raises(SystemExit, match='2'):
        main(['run', 'room.npz', '--ot', 'labels.jsonl'])
    assert 'unrecognized arguments: --ot' in capsys.readouterr().err
