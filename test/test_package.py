"""package.xml against the source."""

import ast
import re
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path
from xml.etree import ElementTree

from posture_descriptor import __version__

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / 'posture_descriptor'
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
    'pyrealsense2',
    'lz4',
    'zstandard',
}  # for bags, zstd and watch's camera; the last two come with the first


def imported():
    for path in PACKAGE.rglob('*.py'):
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
    assert MANIFEST.findtext('version') == __version__
    assert f'## {__version__}\n' in (ROOT / 'CHANGELOG.md').read_text()


def test_imports_between_folders_run_one_way():
    graph = defaultdict(set)
    for path in PACKAGE.rglob('*.py'):
        own = path.relative_to(PACKAGE).parts[0].removesuffix('.py')
        graph[own] |= set(re.findall(r'posture_descriptor\.(\w+)[\w.]* import', path.read_text()))
        graph[own].discard(own)
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError
    assert order.index('depth') < order.index('pipeline') < order.index('nodes')


def test_only_the_nodes_import_ros():
    ros = re.compile(r'^\s*(from|import) (rclpy|\w+_msgs|tf2_ros|cv_bridge|\w+\.msg)\b', re.M)
    folders = {path.parent.name for path in PACKAGE.rglob('*.py') if ros.search(path.read_text())}
    assert folders == {'nodes'}
