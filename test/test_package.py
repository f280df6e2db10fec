"""package.xml and pyproject.toml against each other and against the source."""

import ast
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[1]
MANIFEST = ElementTree.parse(ROOT / 'package.xml').getroot()
ROSDEP_KEYS = {
    'PIL': 'python3-pil',
    'cv2': 'python3-opencv',
    'paho': 'python3-paho-mqtt',
    'tf2_ros': 'tf2_ros_py',
}
FROM_PIP = {
    'rosbags',
    'mcap',
    'lz4',
    'zstandard',
}  # for bags and zstd; the last come with the first


def imported():
    for path in (ROOT / 'posture_descriptor').rglob('*.py'):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition('.')[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition('.')[0]


def test_rosdep_brings_whatever_is_imported():
    declared = {element.text for element in MANIFEST if element.tag in ('depend', 'exec_depend')}
    needed = set(imported()) - sys.stdlib_module_names - FROM_PIP - {'posture_descriptor'}
    missing = [n for n in needed if not {n, f'python3-{n}', ROSDEP_KEYS.get(n)} & declared]
    assert missing == []


def test_rosdep_installs_nothing_by_pip_which_could_replace_the_systems_numpy():
    assert not [element.text for element in MANIFEST if (element.text or '').endswith('-pip')]


def test_the_versions_agree():
    (version,) = re.findall(r'^version = "(.*)"', (ROOT / 'pyproject.toml').read_text(), re.M)
    assert MANIFEST.findtext('version') == version
