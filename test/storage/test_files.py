import os
from pathlib import Path

import pytest

from posture_descriptor import InputError
from posture_descriptor.outputs.overwriting import check_output
from posture_descriptor.storage.files import creating_folder, replacing


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / 'a.txt').write_text('old')
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text('half')
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ['old']


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (path := tmp_path / 'a.txt').touch(0o600)
    (link := tmp_path / 'link.txt').symlink_to(path)
    with replacing(link) as scratch:
        scratch.write_text('new')
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        'new',
        0o600,
    )


def test_a_folder_with_anything_in_it_is_never_replaced(tmp_path):
    (tmp_path / 'precious').touch()
    for writing in (replacing, creating_folder):
        with pytest.raises(InputError, match='folder'), writing(tmp_path):
            pass


def test_an_input_is_known_under_any_name(tmp_path):
    (source := tmp_path / 'a.npz').touch()
    (tmp_path / 'soft').symlink_to(source)
    os.link(source, tmp_path / 'hard')
    for name in ('a.npz', 'soft', 'hard', f'../{tmp_path.name}/a.npz'):
        with pytest.raises(InputError, match='also an input'):
            check_output(tmp_path / name, [None, '', source])


def test_results_may_go_into_a_recordings_folder_unless_they_would_join_it(tmp_path):
    check_output(tmp_path / 'labels.jsonl', [tmp_path])
    with pytest.raises(InputError, match='part of the recording'):
        check_output(Path(tmp_path, 'labels.mcap'), [tmp_path])
