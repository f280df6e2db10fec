import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posture_descriptor.errors import InputError
from posture_descriptor.storage.config import read_config
from posture_descriptor.storage.config_edit import update_config

SHIPPED = (Path(__file__).parents[2] / 'config' / 'smart_home.yaml').read_text()
TYPED = """\
# first
other_node:
  ros__parameters:
    port: 7  # not ours
    baud: 9600
/home:
  classifier_node:
    ros__parameters:
      zones:  # on the key
      # above
      - 'a #1: (0, 0) (1, 0) (1, 1)'  # beside
      - 'b: (0, 0) (1, 0) (1, 1)'  # last

      # next
      on_floor_after: 9
"""
CHANGES = {'zones': ('ü "x": (1, 2)', 'no'), 'resting_zones': (), 'port': 1884, 'username': '007'}
FILES = {
    'shipped': SHIPPED,
    'typed': TYPED,
    'windows': '\ufeff' + TYPED.replace('\n', '\r\n'),
    'no last newline': '/**:\n  ros__parameters:\n    zones: [a, # one\n      b]',
    'no settings': '---\n/**:\n    ros__parameters:  # none yet\n',
}


@pytest.mark.parametrize('name', FILES)
def test_comments_and_other_settings_are_kept(tmp_path, name):
    path, text = tmp_path / 'home.yaml', FILES[name]
    path.write_bytes(text.encode())
    before = read_config(path)
    update_config(path, CHANGES)
    after = path.read_bytes().decode()
    assert read_config(path) == before | CHANGES
    assert re.findall('# .*', after) == re.findall('# .*', text)
    assert ('port: 7' in after) == ('port: 7' in text)
    assert after.count('\r\n') == (after.count('\n') if name == 'windows' else 0)


@settings(max_examples=20)
@given(st.lists(st.text(min_size=1).filter(str.isprintable), max_size=3).map(tuple))
def test_any_names_come_back(tmp_path_factory, names):
    path = tmp_path_factory.mktemp('config') / 'new' / 'home.yaml'
    for value in ('a', 'b'), names:
        update_config(path, {'zones': value, 'tls': True})
    assert read_config(path) == {'zones': names, 'tls': True}


@pytest.mark.parametrize(
    'content',
    [
        b'/**:\n  ros__parameters:\n    username: &name me\n    device_name: *name\n',
        b'/**: {ros__parameters: {tls: true}}\n',
        b'/**:\n  ros__parameters:\n   broken: [\n',
        TYPED.encode('utf-16'),
    ],
)
def test_a_file_that_cannot_be_changed_whole_stays_as_it_is(tmp_path, content):
    path = tmp_path / 'home.yaml'
    path.write_bytes(content)
    with pytest.raises(InputError, match=r'home\.yaml'):
        update_config(path, CHANGES)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]
