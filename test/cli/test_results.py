"""No output of any command loses data."""

import csv
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
from support.bags import driven, file_of, write_bag
from support.movements import gesturing, walking
from support.taught import examples

from posture_descriptor import __version__
from posture_descriptor.cli.main import main
from posture_descriptor.postures.model import SHIPPED
from posture_descriptor.recordings.npz import save_npz

TABLE = 'recording,frame,label\n' + ''.join(
    f'a.npz,{n},{"à genoux" if n > 3 else "rest"}\n' for n in range(8)
)
DATA = (
    'b.npz bag/bag.mcap bag/metadata.yaml one.mcap one.db3 one.bag cut.mcap no_ending '
    'images/1.0.png images/camera_info.yaml other.csv latin.csv wide.txt model.npz examples.npz'
)
WRITERS = (
    'run a.npz --format bag --out', 'run a.npz --format csv --out', 'run a.npz --video',
    'evaluate labels.csv --out', 'evaluate labels.csv --picture', 'tune labels.csv --out',
    'keyposes a.npz --out', 'align a.npz a.npz --out', 'gait a.npz --out', 'gait a.npz --picture',
    'actions a.npz --model actions.npz --out', 'train labels.csv --out', 'record sitting --out',
)  # fmt: skip


@pytest.fixture(scope='module')
def made(tmp_path_factory):
    folder, frames = tmp_path_factory.mktemp('results'), gesturing('left_up')
    save_npz(folder / 'a.npz', frames)
    save_npz(folder / 'b.npz', gesturing('right_up'))
    save_npz(folder / 'walk.npz', walking((5, 0), 180)[1])
    for kind in ('mcap', 'db3', 'bag'):
        bag = write_bag(folder / f'{kind}_bag', driven(frames[:2]), kind)
        shutil.copy(file_of(bag), folder / f'one.{kind}')
    write_bag(folder / 'bag', driven(frames[:2]))
    (folder / 'cut.mcap').write_bytes((folder / 'one.mcap').read_bytes()[:100])
    shutil.copy(folder / 'one.db3', folder / 'no_ending')
    (folder / 'images').mkdir()
    (folder / 'images/camera_info.yaml').write_text('width: 1')
    cv2.imwrite(str(folder / 'images/1.0.png'), frames[0].depth.astype('uint16'))
    encodings = {'labels.csv': 'utf-8', 'other.csv': 'utf-8', 'latin.csv': 'cp1252'}
    for name, encoding in (encodings | {'wide.txt': 'utf-16'}).items():
        (folder / name).write_text(TABLE, encoding)
    shutil.copy(SHIPPED, folder / 'model.npz')
    examples(('standing',)).save(folder / 'examples.npz')
    (table := folder / 'actions.csv').write_text('recording,label\na.npz,left\nb.npz,=right')
    assert main(['train', str(table), '--segmented', '--out', str(folder / 'actions.npz')]) == 0
    return folder


@pytest.fixture(autouse=True)
def inside(made, tmp_path, monkeypatch):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob('*')}


def process(words, environment=(), **more):
    variables = os.environ | {'PYTHONPATH': str(Path(__file__).parents[2])} | dict(environment)
    command = [sys.executable, '-Bm', 'posture_descriptor.cli', *words.split(), '--segmented']
    more = {'stdout': subprocess.PIPE, 'stderr': subprocess.PIPE} | more
    return subprocess.run(command, env=variables, encoding='utf-8', **more)


@pytest.mark.parametrize('words', WRITERS)
def test_data_is_never_replaced(words, capsys):
    before, own = contents(), {'train': 'model.npz', 'record': 'examples.npz'}.get(words.split()[0])
    for name in {*DATA.split(), 'actions.npz', 'bag/new.mcap', 'images/new.png'} - {own}:
        assert main([*words.split(), name]) == 1, name
        (line,) = capsys.readouterr().err.splitlines()
        assert any(cause in line for cause in ('be lost', 'part of the', 'an input', 'must end in'))
    assert contents() == before


@pytest.mark.parametrize(
    'words',
    [
        *(f'run a.npz --out out.{ending}' for ending in ('mcap', 'db3', 'csv', 'jsonl')),
        'run a.npz --out bag/results.csv',
        'actions a.npz --model actions.npz --out out.csv',
        'gait a.npz --picture out.png',
        'train actions.csv --out actions.npz',
    ],
)
def test_earlier_results_are_replaced(words):
    assert [main([*words.split(), '--segmented']) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ('words', 'column', 'first'),
    [
        ('evaluate labels.csv', 'label', 'rest'),
        ('tune labels.csv --counts 4', 'sections', '4'),
        ('align a.npz a.npz', 'other_frame', '0'),
        ('actions b.npz --model actions.npz', 'label', "'=right"),
        ('gait walk.npz a.npz', 'side', 'left'),
        ('keyposes a.npz', 'label', 'posture_1'),
    ],
)
def test_a_file_named_csv_is_csv(words, column, first):
    assert main([*words.split(), '--segmented', '--out', 'out.CSV']) == 0
    rows = list(csv.DictReader(Path('out.CSV').read_text('utf-8-sig').splitlines()))
    assert rows[0][column] == first
    assert all(None not in (*row, *row.values()) for row in rows)


@pytest.mark.parametrize(
    'words',
    [
        *(f'run a.npz --quiet --out old.{ending}' for ending in ('jsonl', 'mcap', 'db3')),
        *(f'run a.npz --quiet --video old.{ending}' for ending in ('mp4', 'gif')),
        'train actions.csv --out old.npz',
    ],
)
def test_a_failed_write_is_one_line_and_keeps_the_earlier_file(words):
    Path(name := words.split()[-1]).write_text('old')
    before = contents()
    done = process(words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000,) * 2))
    assert (done.returncode, done.stderr.count('\n')) == (1, 1), done.stderr
    assert name in done.stderr
    assert contents() == before


def test_a_full_standard_output_is_one_line():
    with Path('/dev/full').open('w') as full:
        done = process('gait a.npz', stdout=full)
    assert (done.returncode, done.stderr.count('\n')) == (1, 1), done.stderr


def test_a_closed_pipe_fails_only_if_it_costs_a_file():
    reading, writing = os.pipe()
    os.close(reading)
    statuses = [process(f'run a.npz {x}', stdout=writing).returncode for x in ('', '--video a.gif')]
    os.close(writing)
    assert statuses == [0, 1]


def test_accents_in_an_ascii_locale():
    Path('a.npz').rename('é.npz')
    Path('labels.csv').write_text(TABLE.replace('a.npz', 'é.npz'), 'utf-8')
    locale = {'LC_ALL': 'C', 'PYTHONUTF8': '0', 'PYTHONCOERCECLOCALE': '0'}
    done = process('evaluate labels.csv', locale)
    assert (done.returncode, 'à genoux' in done.stdout) == (0, True), done.stderr


def test_version(capsys):
    with pytest.raises(SystemExit, match='0'):
        main(['--version'])
    assert capsys.readouterr().out == f'posture-descriptor {__version__}\n'
