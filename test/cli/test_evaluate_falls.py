import json
from pathlib import Path

import pytest
from support.scenes import empty_room, falling

from posture_descriptor.cli.main import main
from posture_descriptor.recordings.npz import save_npz

HEADER = 'recording,fall,leaves_upright,first_lying\n'


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, frames in (('a', falling()), ('b', falling()), ('c', empty_room())):
        save_npz(Path(f'{name}.npz'), frames)

    def command(table, *options, fails=False):
        Path('falls.csv').write_text(table, 'utf-8')
        assert main(['evaluate', 'falls.csv', *options]) == fails
        return capsys.readouterr()[fails]

    return command


def test_caught_missed_and_false(evaluate):
    table = HEADER + 'a.npz,1,10,17\nb.npz,0,,\nc.npz,1,,\n'
    result = json.loads(evaluate(table, '--json'))
    assert [result[name] for name in ('falls', 'caught', 'missed', 'false_alarms')] == [2, 1, 1, 1]
    assert result['false_alarms_per_hour'] == pytest.approx(3600 / (2 * 3.6 + 0.9), abs=0.1)
    assert -0.3 < result['median_delay'] < 1
    assert [row['missed'] for row in result['recordings']] == [0, 0, 1]
    assert 'c.npz: 1 missed, 0 false' in evaluate(table)


def test_a_table_as_a_spreadsheet_saves_it(evaluate):
    saved = '\ufeffTrial 2;;\r\nRecording;Fall?;First lying\r\na.npz;TRUE;17,0\r\n;;\r\n'
    assert evaluate(saved) == evaluate(HEADER + 'a.npz,1,,17\n' * 2)


def test_one_alarm_catches_one_fall(evaluate):
    assert '2: 1 caught, 1 missed' in evaluate(HEADER + 'a.npz,1,,17\na.npz,1,,30\n')


@pytest.mark.parametrize(
    ('row', 'message'),
    [
        ('a.npz,maybe,,', "line 2: the fall 'maybe' is neither 1 nor 0"),
        ('c.npz,1,,500', 'line 2: c.npz has no frame 500'),
        ('d.npz,1,,', 'line 2: there is no recording'),
        ('', 'no rows'),
    ],
)
def test_mistakes_are_named(evaluate, row, message):
    assert message in evaluate(HEADER + row, fails=True)


def test_no_output_replaces_a_table_of_falls(evaluate, capsys):
    for _ in range(2):
        evaluate(HEADER + 'c.npz,0,,', '--out', 'scores.csv')
    assert main(['run', 'c.npz', '--out', 'falls.csv']) == 1
    assert 'a table of falls' in capsys.readouterr().err


def test_times_in_a_label_tables_columns_are_not_passed_over(evaluate):
    assert 'first_lying' in evaluate('recording,fall,start,end\na.npz,1,100,120\n', fails=True)


def test_a_misspelt_column_is_not_passed_over(evaluate):
    said = evaluate('recording,fall,First lyng,room\na.npz,1,10,hall\n', fails=True)
    assert "'First lyng': did you mean first_lying?" in said


def test_a_summary_names_the_fall(evaluate, capsys):
    assert main(['summary', 'a.npz']) == 0
    assert 'FALL' in capsys.readouterr().out
