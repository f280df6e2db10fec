from pathlib import Path

import pytest

from posture_descriptor import InputError
from posture_descriptor.storage.config import read_config

START = '/**:\n  ros__parameters:\n'
CLEAN = f'{START}    segmented: true\n    camera_height: 1.5\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding='utf-8'):
        (tmp_path / 'my.yaml').write_text(text, encoding)
        return read_config(tmp_path / 'my.yaml')

    return read


@pytest.mark.parametrize(
    'text',
    [
        CLEAN,
        f'# Hall\n---\n\n{CLEAN}\n\n'.replace('\n', '\r\n'),
        CLEAN.replace('true', 'True').replace('1.5', '15e-1'),
        CLEAN.replace('/**', 'renamed'),
        f'{CLEAN}    use_sim_time: true\n    qos_overrides./x.publisher.depth: 1\n',
        f'{CLEAN}amcl:\n  ros__parameters:\n    model: diff\n    max_beams: 60\n',
        'hall:\n  descriptor_node:\n    ros__parameters: {camera_height: 1.5}\n'
        + CLEAN.replace('1.5', '9'),
    ],
)
@pytest.mark.parametrize('encoding', ['utf-8', 'utf-8-sig', 'utf-16'])
def test_files_as_they_are_typed(read, text, encoding):
    assert read(text, encoding) == {'segmented': True, 'camera_height': 1.5}


@pytest.mark.parametrize(
    ('text', 'cause'),
    [
        ('', 'no ros__parameters'),
        ('segmented: true', 'segmented must be indented under a node and its ros__parameters'),
        (f'{CLEAN}  steadying: 1.0', 'steadying must be indented'),
        (CLEAN.replace('ros__', 'ros_'), 'ros__parameters'),
        (CLEAN.replace('camera_height', 'Camera-Height'), 'did you mean camera_height'),
        (CLEAN.replace('1.5', '1,5'), "camera_height must be a number, not '1,5'"),
        (CLEAN.replace('1.5', '150'), 'camera_height must be between 0 and 10'),
        (CLEAN.replace('    seg', '\tseg'), 'line 3'),
        (CLEAN.replace(': t', ':\xa0t'), 'line 3: it has a no-break space'),
        (f'{CLEAN}    segmented: false', 'line 5: segmented is repeated'),
        (CLEAN.replace('/**', 'a') + CLEAN.replace('/**', 'b').replace('5', '7'), '1.5 and 1.7'),
        ('a: &a [1]\nb: [' + '*a, ' * 30 + ']', 'aliases'),
        ('[' * 600, 'YAML'),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=rf'my\.yaml.*{cause}'):
        read(text)


@pytest.mark.parametrize('path', sorted(Path(__file__).parents[2].glob('config/*.yaml')))
def test_the_shipped_files_are_read(path):
    assert read_config(path)
