"""The train, evaluate and tune commands."""

import json
import logging
import shlex
from pathlib import Path

import pytest
from PIL import Image
from support.scenes import empty_room, shipped_model
from support.taught import FRAMES, answers, examples, in_turn, take

from posture_descriptor import Grid, Model
from posture_descriptor.cli.main import main
from posture_descriptor.learning import training
from posture_descriptor.learning.examples import SHIPPED_EXAMPLES, Examples
from posture_descriptor.recordings.npz import save_npz

POSTURES = 'standing', 'arms_out', 'crouching'
FRAME_ROWS = [f'{index},{POSTURES[index // FRAMES]}' for index in range(3 * FRAMES)]
SPAN_ROWS = '0,0.3,standing', '0.4,0.7,arms_out', '0.8,1.1,crouching'


def write_table(name, header, rows, people):
    lines = [f'{person}.npz,{row}' for person in people for row in rows]
    Path(name).write_text('\n'.join([f'recording,{header},label', *lines]))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, caplog):
    """Runs beside recordings of three people; gives the results, or the words of a refusal."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)
    for person in range(3):
        save_npz(Path(f'{person}.npz'), in_turn(POSTURES, person))
    write_table('frames.csv', 'frame', FRAME_ROWS, (0, 1))
    write_table('spans.csv', 'start,end', SPAN_ROWS, (0, 1))
    write_table('test.csv', 'frame', FRAME_ROWS, (2,))

    def command(line, status=0):
        assert main(shlex.split(line)) == status
        out, error = capsys.readouterr()
        return error if status else out

    return command


def record(path, postures):
    for posture in postures:
        for person in range(2):
            Examples.of_take(posture, examples((posture,), (person,)).occupancy).add_to(path)


@pytest.mark.parametrize(
    'source',
    ['frames.csv', 'spans.csv --jobs 2', 'folder', 'recorded.npz', 'spans.csv recorded.npz'],
)
def test_each_source_teaches_postures_that_a_stranger_is_known_by(command, source, caplog):
    record('recorded.npz', POSTURES)
    for posture in POSTURES:
        Path('folder', posture).mkdir(parents=True)
        for person in range(2):
            save_npz(Path('folder', posture, f'{person}.npz'), take(posture, person))
    assert command(f'train {source} --segmented --out mine.npz') == ''
    assert f'3 postures from {48 if "csv rec" in source else 24} examples' in caplog.text
    result = json.loads(command('evaluate test.csv --segmented --model mine.npz --json'))
    assert (result['count'], result['errors'], set(result['classes'])) == (12, 0, set(POSTURES))


def test_the_grid_travels_with_the_model(command):
    command('train frames.csv --segmented --plain --sections 6 --sectors 8 --out mine.npz')
    assert Model.load('mine.npz').grid == Grid(6, shipped_model().grid.circles, 8)
    last = command('run 2.npz --segmented --model mine.npz').splitlines()[-1]
    assert json.loads(last)['people'][0]['frame_label'] == 'crouching'


def test_postures_are_taught_beside_the_shipped_ones_in_a_whole_room(command, monkeypatch):
    Examples.load(SHIPPED_EXAMPLES).thinned(600).save('fewer.npz')  # for speed
    monkeypatch.setattr(training, 'SHIPPED_EXAMPLES', 'fewer.npz')
    for name, posture, person in ('a', 'arms_out', 0), ('b', 'arms_out', 1), ('c', 'standing', 1):
        save_npz(Path(f'{name}.npz'), in_turn([posture] * 2, person, segmented=False))
    save_npz(Path('d.npz'), empty_room(0.2))
    Path('room.csv').write_text('recording,start,end,label\na.npz,0,1,arms_out\nd.npz,0,1,nobody')
    command('train room.csv --with-shipped --out mine.npz')
    rows = 'b.npz,7,arms_out', 'c.npz,7,Standing', 'd.npz,1,nobody'
    Path('room.csv').write_text('\n'.join(['recording,frame,label', *rows]))
    result = json.loads(command('evaluate room.csv --model mine.npz --json'))
    assert (result['errors'], list(result['classes'])) == (0, ['arms_out', 'nobody', 'standing'])


def test_more_examples_of_a_shipped_posture_make_no_second_label(command, monkeypatch):
    Examples.load(SHIPPED_EXAMPLES).thinned(300).save('fewer.npz')
    monkeypatch.setattr(training, 'SHIPPED_EXAMPLES', 'fewer.npz')
    cells = examples(('arms_out',)).occupancy
    Examples.of_take('Hand_Raised', cells).save('recorded.npz')
    command('train recorded.npz --with-shipped --out mine.npz')
    model = Model.load('mine.npz')
    assert sorted(model.labels) == sorted(shipped_model().labels)
    assert set(answers(model, cells)) == {'hand_raised'}


def test_evaluate_writes_scores_and_a_picture_and_names_strange_labels(command, caplog):
    Path('test.csv').write_text(Path('test.csv').read_text().replace('arms_out', '$\\odd$'))
    assert 'accuracy 0.667: 4 of 12 wrong' in command('evaluate test.csv --segmented')
    assert 'The model does not know $\\odd$' in caplog.text
    assert command('evaluate test.csv --segmented --out s.json --picture s.png') == ''
    result = json.loads(Path('s.json').read_text())
    assert [result['classes'][label]['recall'] for label in ('$\\odd$', 'standing')] == [0, 1]
    with Image.open('s.png') as picture:
        assert picture.convert('L').getextrema() == (0, 255)


def test_tune_shows_what_the_grid_needs(command):
    for person in range(2):
        save_npz(Path(f'{person}.npz'), in_turn(('left_out', 'right_out'), person))
    write_table('sides.csv', 'start,end', ('0,0.3,left', '0.4,0.7,right'), (0, 1))
    line = 'tune sides.csv --segmented --sectors 1 --counts 8'
    result = json.loads(command(f'{line} --json --picture curves.svg'))
    scores = {point['count']: point['f1'] for point in result['sectors']}
    assert scores[1] < scores[8] == 1
    assert result['best']['sectors'] == 8
    assert '<svg' in Path('curves.svg').read_text()
    assert 'best F1 1.000: --sections' in command(f'{line} --plain')


@pytest.mark.parametrize(
    ('line', 'cause'),
    [
        ('train frames.csv --out 0.npz', 'also an input'),
        ('train frames.csv --out no/m.npz', 'there is no folder'),
        ('train 0.npz --out m.npz', 'no posture examples file'),
        ('train recorded.npz --out m.npz', '--with-shipped'),
        ('train recorded.npz --sections 3 --out m.npz', 'were recorded with grid'),
        ('train frames.csv --with-shipped --sections 3 --out m.npz', '--with-shipped needs'),
        ('train spans.csv --out recorded.npz', 'holds posture examples'),
        ('train frames.csv --out 2.npz', 'holds a recording'),
        ('evaluate test.csv --model 0.npz', 'no posture model file'),
        ('evaluate test.csv --out test.csv', 'also an input'),
        ('evaluate test.csv --picture p.txt', 'must end in'),
        ('tune frames.csv --counts 0', 'divisions'),
        ('tune missing.csv', 'no label table'),
    ],
)
def test_a_slip_is_refused_in_one_line_and_changes_no_file(command, line, cause):
    record('recorded.npz', POSTURES[:1])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    (said,) = command(f'{line} --segmented', status=1).splitlines()
    assert cause in said
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
