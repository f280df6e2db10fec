from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from posture_descriptor import Camera, Frame, InputError
from posture_descriptor.learning.label_table import Row, read_labels, write_labels
from posture_descriptor.learning.labelled_frames import one_each, with_rows
from posture_descriptor.pipeline.playback import Step
from posture_descriptor.storage import spreadsheet

CLEAN = 'recording,frame,label\na.npz,3,reading\nb/c.npz,1200,à genoux\n'


@pytest.fixture(scope='module')
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp('labels').resolve()
    (folder / 'b').mkdir()
    (folder / 'a.npz').touch()
    (folder / 'b' / 'c.npz').touch()
    return folder


def read(folder, text):
    (folder / 'labels.csv').write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_labels(folder / 'labels.csv')


@pytest.mark.parametrize(
    'text',
    [
        CLEAN,
        '\ufeff' + CLEAN.replace('\n', '\r\n'),
        CLEAN.replace('\n', '\r'),
        'sep=;\n' + CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', ' , '),
        'Kitchen, May,\n,,\n' + CLEAN + ',,\n\n# checked\n',
        CLEAN.replace('recording,frame,label', 'Recording,Frame No.,LABEL'),
        CLEAN.replace('1200', '1 200').replace('3', '3.0'),
        CLEAN.replace('1200', '1.2E+03'),
        CLEAN.replace('b/c', 'b\\c').replace('à ', 'a\u0300\xa0'),
        'note,label,frame,recording,\n"one,\ntwo",reading,3,a.npz,\n,à genoux,1200,b/c.npz,\n',
        CLEAN.replace('\nb/', '\nrecording,frame,label\nb/'),
    ],
)
def test_tables_read_alike_however_they_were_saved(folder, text):
    assert read(folder, text) == [
        Row(folder / 'a.npz', 'reading', frame=3),
        Row(folder / 'b' / 'c.npz', 'à genoux', frame=1200),
    ]


@pytest.mark.parametrize(
    ('text', 'seconds'),
    [
        ('12.5', 12.5),
        ('12,5', 12.5),
        ('1:05.5', 65.5),
        ('1:00:02', 3602),
        ('1,200.5', 1200.5),
        ('1.200,5', 1200.5),
        ('1,125', 1.125),
    ],
)
def test_times(folder, text, seconds):
    assert read(folder, f'recording;start;end;label\na.npz;0;{text};x')[0].span == (0, seconds)


@pytest.mark.parametrize(
    ('row', 'cause'),
    [
        ('missing.npz,1,,,x', 'there is no recording'),
        ('a.npz,1,,,', 'the label is missing'),
        ('a.npz,1,,,x\x1b', 'cannot be printed'),
        ('a.npz,-1,,,x', "the frame '-1' is not a whole number"),
        ('a.npz,2.5,,,x', "the frame '2.5' is not a whole number"),
        ('a.npz,1.000,,,x', 'two ways'),
        ('a.npz,1.500,,,x', 'two ways'),
        ('a.npz,"1,500",,,x', 'two ways'),
        ('a.npz,,1,,x', 'the end is missing'),
        ('a.npz,,nan,2,x', "the start 'nan' is not a time"),
        ('a.npz,,2,1,x', 'is before the start'),
        ('a.npz,1,1,2,x', 'either a frame'),
        ('a.npz,,,,x', 'it needs a frame'),
        ('a.npz,,1,5,2,5,x', 'more cells than the header'),
        ('a.npz,1,,,"x\na.npz,2,,,y', 'must be one line'),
    ],
)
def test_a_bad_row_is_named_by_its_line(folder, row, cause):
    with pytest.raises(InputError, match=f'labels.csv line 4.*{cause}'):
        read(folder, f'recording,frame,start,end,label\na.npz,0,,,x\n\n{row}\n')


@pytest.mark.parametrize(
    ('content', 'cause'),
    [
        ('', 'no header row'),
        ('recording,frame\na.npz,1', 'column named label'),
        ('recording,label,label\na.npz,x,y', 'more than one label'),
        ('recording,label\n', 'no rows'),
        (CLEAN.encode('cp1252'), 'CSV UTF-8'),
        (CLEAN * 20, 'too large'),
    ],
)
def test_a_bad_table_is_refused(folder, content, cause, monkeypatch):
    monkeypatch.setattr(spreadsheet, 'MAX_BYTES', 1000)
    with pytest.raises(InputError, match=cause):
        read(folder, content)


def test_spelling_makes_no_new_label_or_subject(folder):
    rows = read(
        folder, 'recording,label,subject\na.npz,T pose,Al\na.npz,t_pose.,al\na.npz,Nobody,B'
    )
    assert [row.label for row in rows] == ['T pose', 'T pose', 'nobody']
    assert rows[0].group == rows[1].group != rows[2].group


@given(st.text('=+-@\'",;#aé ', min_size=1, max_size=6).map(lambda text: ' '.join(text.split())))
def test_written_labels_come_back_and_are_never_formulas(folder, label):
    rows = [Row(folder / 'a.npz', label or 'x', 's', span=(0.5, 2.25))]
    write_labels(folder / 'written.csv', rows)
    assert read_labels(folder / 'written.csv') == rows
    assert spreadsheet.as_text(rows[0].label)[0] not in '=+-@'


@given(st.text('a.npz,;"\n\r01 -\0', max_size=30))
def test_any_text_gives_rows_or_a_refusal(folder, text):
    try:
        assert all(row.recording.exists() for row in read(folder, CLEAN + text))
    except InputError as error:
        assert 'labels.csv line' in str(error)


def test_a_folder_has_one_sub_folder_for_each_label(tmp_path):
    files = 'sit/a.npz', 'sit/._a.npz', 'sit/notes.txt', 'sit/bag/0.mcap', 'wave/camera_info.yaml'
    for name in (*files, '__MACOSX/x', 'README'):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = [(row.label, row.recording.name) for row in read_labels(tmp_path)]
    assert found == [('sit', 'a.npz'), ('sit', 'bag'), ('wave', 'wave')]
    (tmp_path / 'empty').mkdir()
    with pytest.raises(InputError, match='empty holds no recordings'):
        read_labels(tmp_path)


def named(folder, rows):
    """The label of each frame that is read, of ten that are half a second apart."""
    frame = Frame(np.ones((2, 2), np.uint16), Camera(2, 2, 2.0, 2.0, 1.0, 1.0))
    frames = (replace(frame, stamp_ns=(3_400_000_000 + n) * 500_000_000) for n in range(10))
    table = read(
        folder, 'recording,frame,start,end,label\n' + '\n'.join(f'a.npz,{r}' for r in rows)
    )
    read_so_far = []

    def steps():
        for index, frame in enumerate(frames):
            read_so_far.append(index)
            yield Step(index, frame.stamp_ns)

    named = {step.index: row.label for step, row in with_rows(steps(), table)}
    return ''.join(named.get(index, '-') for index in read_so_far)


@pytest.mark.parametrize(
    ('rows', 'labels'),
    [
        (['3,,,b', '1,,,a', '1,,,a'], '-a-b'),
        ([',0.5,1.5,a', ',1.5,2,b', '7,,,c'], '-aabb--c'),
        ([',1700000001,1700000002,a'], '--aaa-'),
        ([',4,99,a'], '--------aa'),
        ([',,,a'], 'a' * 10),
    ],
)
def test_rows_find_their_frames_and_reading_stops_there(folder, rows, labels):
    assert named(folder, rows) == labels


@pytest.mark.parametrize(
    ('rows', 'cause'),
    [
        (['10,,,a'], 'line 2: there is no frame 10.*has 10 frames'),
        ([',5,6,a'], 'line 2: the span starts after'),
        ([',1600000000,1600000001,a'], 'line 2: the span ends before'),
        ([',0,2,a', '1,,,b'], "line 2 labels frame 1 'a', but .*line 3"),
        ([',0,2,a', ',1,3,b'], 'labels frame 2'),
    ],
)
def test_rows_that_miss_or_disagree_are_refused(folder, rows, cause):
    with pytest.raises(InputError, match=cause):
        named(folder, rows)


def test_a_recording_has_one_action(folder):
    assert len(one_each(read(folder, 'recording,label\na.npz,x\n./a.npz,x'))) == 1
    with pytest.raises(InputError, match='line 3 labels'):
        one_each(read(folder, 'recording,label\na.npz,x\na.npz,y'))
