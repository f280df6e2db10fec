"""Every kind of file, whole and cut."""

import logging
import shutil
import sqlite3
import struct
from contextlib import closing, suppress

import mcap.writer
import numpy as np
import pytest
from hypothesis import given, settings
from mcap.reader import make_reader
from support.bags import driven, file_of, noise, write_bag
from support.damage import damages, memory_peak

from posture_descriptor import InputError, open_recording

FRAMES = noise(60)
KINDS = [
    ('mcap', None), ('mcap', 'file'), ('mcap', 'message'), ('mcap', 'storage'),
    ('db3', None), ('db3', 'file'), ('db3', 'message'),
    ('bag', None), ('bag', 'lz4'), ('bag', 'bz2'),
]  # fmt: skip


def survivors(path, frames=FRAMES):
    """How many frames there are, which must be the first of `frames`."""
    recording = open_recording(path)
    read = list(recording)
    assert recording.frame_count == len(read) <= len(frames)
    for found, true in zip(read, frames, strict=False):
        assert np.array_equal(found.depth, true.depth)
        assert (found.stamp_ns, found.camera) == (true.stamp_ns, true.camera)
    return len(read)


def cut(file, share=0.6):
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob('*') if file.is_file()}


def split(folder, kind, parts=12):
    """As rosbag2 names them, with no metadata.yaml."""
    folder.mkdir()
    size = len(FRAMES) // parts
    for n in range(parts):
        part = write_bag(folder.parent / f'part{n}', driven(FRAMES[n * size :][:size]), kind)
        file_of(part).rename(folder / f'walk_{n}.{kind}')
    return folder


@pytest.mark.parametrize(('kind', 'compression'), KINDS)
def test_a_folder_or_a_bare_file_of_any_name(tmp_path, caplog, kind, compression):
    bag = write_bag(tmp_path / 'bag', driven(FRAMES), kind, compression)
    assert survivors(bag) == 60
    assert survivors(file_of(bag).rename(tmp_path / 'odd #name?.dat')) == 60
    assert not caplog.text


@pytest.mark.parametrize(('kind', 'compression'), KINDS)
def test_a_cut_bag_gives_what_survives_and_is_not_changed(tmp_path, caplog, kind, compression):
    frames = noise(40, 200, 150)
    file = file_of(write_bag(tmp_path / 'bag', driven(frames), kind, compression))
    cut(file)
    before = contents(tmp_path)
    # A compressor's last block is lost as a whole: 900 kB of bz2, or 128 kB.
    assert (17 if compression == 'bz2' else 20) <= survivors(tmp_path / 'bag', frames) <= 24
    assert f'{file} is cut short or damaged: reading it stopped 0.' in caplog.text
    assert len(caplog.records) == 1
    assert contents(tmp_path) == before


@pytest.mark.parametrize('kind', ['mcap', 'db3', 'bag'])
def test_zeros_in_place_of_the_end(tmp_path, caplog, kind):
    file = file_of(write_bag(tmp_path / 'bag', driven(FRAMES), kind))
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 8192 * 4096].ljust(len(data), b'\0'))
    assert 25 <= len(list(open_recording(file))) <= 31
    assert 'cut short' in caplog.text


def test_rows_survive_the_loss_of_the_page_that_points_to_them(tmp_path):
    frames = noise(900, 44, 44)
    file = file_of(write_bag(tmp_path / 'bag', driven(frames), 'db3'))
    cut(file, 0.1)
    with closing(sqlite3.connect(f'file:{file}?immutable=1', uri=True)) as db:
        db.execute('PRAGMA writable_schema = ON')
        with pytest.raises(sqlite3.DatabaseError):
            db.execute('SELECT id FROM messages LIMIT 1').fetchall()
    assert survivors(file, frames) >= 85


def test_a_ros1_bag_that_was_still_being_written(tmp_path, caplog):
    data = write_bag(tmp_path / 'a.bag', driven(FRAMES), 'bag').read_bytes()
    at = data.index(b'index_pos=') + 10
    data = data[:at] + bytes(8) + data[at + 8 : struct.unpack_from('<Q', data, at)[0] // 2]
    at = data.index(b'size=') + 5  # the chunk's size and length are filled in when it is closed
    (tmp_path / 'a.bag.active').write_bytes(data[:at] + bytes(8) + data[at + 8 :])
    assert survivors(tmp_path / 'a.bag.active') >= 29
    assert 'cut short' in caplog.text


@pytest.mark.parametrize('kind', ['mcap', 'db3', 'bag'])
def test_splits_are_read_in_numeric_order_and_past_a_cut_one(tmp_path, caplog, kind):
    folder = split(tmp_path / 'walk', kind)
    assert survivors(folder) == 60
    cut(folder / f'walk_11.{kind}', 0.8)
    (folder / f'walk_12.{kind}').touch()
    assert 56 <= survivors(folder) < 60
    assert f'walk_11.{kind} is cut short' in caplog.text
    assert f'walk_12.{kind} is cut short' in caplog.text
    (folder / f'walk_3.{kind}').write_bytes(b'')
    assert len(list(open_recording(folder))) >= 51


def test_a_missing_split_is_named(tmp_path, caplog):
    folder = split(tmp_path / 'walk', 'mcap', 2)
    names = '[walk_0.mcap, walk_1.mcap, walk_2.mcap]'
    text = f'rosbag2_bagfile_information: {{relative_file_paths: {names}}}'
    (folder / 'metadata.yaml').write_text(text)
    assert survivors(folder / 'metadata.yaml') == 60
    assert 'lacks walk_2.mcap' in caplog.text


@pytest.mark.parametrize(
    'text', ['', ': [', "rosbag2_bagfile_information: {storage_identifier: ''}"]
)
def test_broken_metadata_does_no_harm(tmp_path, text):
    bag = write_bag(tmp_path / 'bag', driven(FRAMES), 'db3', 'message')
    (bag / 'metadata.yaml').write_text(text)
    assert survivors(bag) == 60


@pytest.mark.parametrize('unfinished', ['bag.db3', 'bag.db3.zstd'])
def test_of_a_file_and_its_compressed_form_the_whole_one_is_read(tmp_path, unfinished):
    bag = write_bag(tmp_path / 'bag', driven(FRAMES), 'db3', 'file')
    file_of(write_bag(tmp_path / 'copy', driven(FRAMES), 'db3')).rename(bag / 'bag.db3')
    cut(bag / unfinished)
    if unfinished.endswith('zstd'):
        (bag / 'metadata.yaml').unlink()
    assert survivors(bag) == 60


def test_a_folder_of_unrelated_bags_is_refused(tmp_path):
    for name in ('hall.bag', 'kitchen.bag'):
        write_bag(tmp_path / name, driven(FRAMES[:1]), 'bag')
    with pytest.raises(InputError, match='several recordings'):
        open_recording(tmp_path)


def test_humble_holds_no_definitions(tmp_path):
    file = file_of(write_bag(tmp_path / 'bag', driven(FRAMES), 'db3'))
    with closing(sqlite3.connect(file)) as db:
        db.executescript('DROP TABLE message_definitions; DROP TABLE schema; DROP TABLE metadata')
    assert survivors(file) == 60


def test_rows_still_in_the_write_ahead_log_are_read_from_a_copy(tmp_path):
    whole = file_of(write_bag(tmp_path / 'whole', driven(FRAMES), 'db3'))
    bag = write_bag(tmp_path / 'bag', driven(FRAMES[:40]), 'db3')
    with closing(sqlite3.connect(file_of(bag))) as db:
        db.executescript(
            f"PRAGMA journal_mode = WAL; ATTACH '{whole}' AS whole;"
            'INSERT INTO messages SELECT * FROM whole.messages WHERE id > 80'
        )
        left = shutil.copytree(bag, tmp_path / 'left')
    before = contents(left)
    assert survivors(left) == 60
    assert contents(left) == before


@pytest.mark.parametrize(
    'options',
    [
        {'use_chunking': False, 'use_statistics': False},
        {'compression': mcap.writer.CompressionType.LZ4, 'chunk_size': 20000},
        {'repeat_channels': False, 'repeat_schemas': False},
        {'repeat_schemas': False},
    ],
)
def test_mcap_from_another_writer(tmp_path, options):
    source = file_of(write_bag(tmp_path / 'bag', driven(FRAMES)))
    with source.open('rb') as old, (tmp_path / 'a.mcap').open('wb') as new:
        writer, channels = mcap.writer.Writer(new, **options), {}
        writer.start('ros2')
        for schema, channel, message in make_reader(old).iter_messages():
            if channel.id not in channels:
                key = writer.register_schema(schema.name, schema.encoding, schema.data)
                channels[channel.id] = writer.register_channel(channel.topic, 'cdr', key)
            writer.add_message(channels[channel.id], message.log_time, message.data, 0)
        writer.add_attachment(0, 0, 'notes', 'text/plain', b'hello')
        writer.finish()
    assert survivors(tmp_path / 'a.mcap') == 60


@pytest.mark.parametrize(('kind', 'compression'), [KINDS[n] for n in (0, 1, 3, 4, 5, 7)])
def test_memory_does_not_grow_with_length(tmp_path, kind, compression):
    peaks = []
    for count in (10, 10, 100):  # the first also loads libraries
        bag = write_bag(
            tmp_path / str(len(peaks)),
            driven(noise(10, 320, 240) * (count // 10)),
            kind,
            compression,
        )
        with memory_peak() as peak:
            assert sum(1 for _ in open_recording(bag)) == count
        peaks += peak
    assert peaks[2] < peaks[1] + 1e6


@pytest.mark.parametrize(('kind', 'compression'), KINDS[:-1])
def test_damage_gives_our_error_or_frames(tmp_path, caplog, kind, compression):
    caplog.set_level(logging.ERROR)
    file = file_of(write_bag(tmp_path / 'bag', driven(noise(4, 8, 8)), kind, compression))
    whole = file.read_bytes()

    @settings(max_examples=40)
    @given(damages())
    def check(damage):
        file.write_bytes(damage(whole))
        with suppress(InputError):
            assert all(frame.metres().ndim == 2 for frame in open_recording(file))

    check()


@pytest.mark.parametrize(
    ('content', 'cause'),
    [
        (b'', 'is no recording'),
        (b'hello', 'is no recording'),
        (b'#ROSBAG V2.0\n', 'no message survives'),
    ],
)
def test_what_is_no_bag_is_refused(tmp_path, content, cause):
    (tmp_path / 'a.bag').write_bytes(content)
    with pytest.raises(InputError, match=cause):
        open_recording(tmp_path / 'a.bag')


def test_a_type_that_differs_from_the_indexs_is_damage(tmp_path):
    file = write_bag(tmp_path / 'a.bag', driven(FRAMES[:2]), 'bag')
    file.write_bytes(file.read_bytes().replace(b'=sensor_msgs/Image', b'=sensor_msgs/Imagd', 1))
    with pytest.raises(InputError, match='image_raw is damaged'):
        list(open_recording(file))


def test_rows_survive_when_the_first_pages_were_not_written_again(tmp_path, caplog):
    early, late = (
        file_of(write_bag(tmp_path / str(count), driven(FRAMES[:count]), 'db3'))
        for count in (20, 60)
    )
    late.write_bytes(early.read_bytes()[: 7 * 4096] + late.read_bytes()[7 * 4096 :])
    assert survivors(late) == 60
    assert 'cut short or damaged' in caplog.text
