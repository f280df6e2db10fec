"""Every executable, parameter and argument that a launch or config file names is real."""

import support.ros  # noqa: F401  # isort: skip

import re
import shutil
import signal
import subprocess
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from ament_index_python import get_package_prefix
from std_msgs.msg import String

from posture_descriptor.nodes.parameters import settings_of
from posture_descriptor.settings import LifecycleSettings

ROOT = Path(__file__).parents[2]
LAUNCH_FILES = sorted((ROOT / 'launch').glob('*.xml'))


def groups_of(*executables):
    modules = (import_module(f'posture_descriptor.nodes.{name}') for name in executables)
    return {LifecycleSettings, *(group for module in modules for group in module.SETTINGS)}


def parameters_of(*executables):
    return {item.name for group in groups_of(*executables) for item in fields(group)}


def included(element):
    return ElementTree.parse(ROOT / 'launch' / element.get('file').rpartition('/')[2]).getroot()


def arguments_of(root):
    own = {argument.get('name') for argument in root.findall('arg')}
    return own.union(*(arguments_of(included(element)) for element in root.iter('include')))


@pytest.mark.parametrize('path', LAUNCH_FILES, ids=lambda path: path.name)
def test_a_launch_file_names_only_what_exists(path):
    root, text = ElementTree.parse(path).getroot(), path.read_text()
    prefix = Path(get_package_prefix('posture_descriptor'))
    nodes = [node for node in root.iter('node') if node.get('pkg') == 'posture_descriptor']
    names = [node.get('exec') for node in nodes]
    for name in names + re.findall(r'exec-in-pkg (\w+)', text):
        assert shutil.which(name, path=prefix / 'lib' / 'posture_descriptor')
    for node in nodes:
        named = {param.get('name') for param in node.iter('param')} - {None, 'use_sim_time'}
        assert named <= parameters_of(node.get('exec'))
    shared = {element.get('name') for element in root.iter('set_parameter')} - {'use_sim_time'}
    assert shared <= parameters_of(*names)
    lets = {element.get('name') for element in root.iter('let')}
    assert set(re.findall(r'\$\(var (\w+)\)', text)) <= arguments_of(root) | lets
    for element in root.iter('include'):
        assert {arg.get('name') for arg in element.iter('arg')} <= arguments_of(included(element))
    for file in re.findall(r'find-pkg-share posture_descriptor\)/([\w./]+)', text):
        assert (ROOT / file).is_file()
    assert all(argument.get('description') for argument in root.findall('arg'))


def test_the_config_file_and_the_manual_hold_every_parameter_at_its_default(graph):
    path, nodes = ROOT / 'config' / 'posture.yaml', ('descriptor_node', 'classifier_node')
    values = yaml.safe_load(path.read_text())['/**']['ros__parameters']
    comments = ' '.join(path.read_text().replace('#', ' ').split())
    manual = (ROOT / 'docs' / 'nodes.md').read_text()
    assert set(values) == parameters_of(*nodes)
    for group in groups_of(*nodes):
        assert settings_of(group, values) == group()
        assert [
            item.name for item in fields(group) if item.metadata['description'] not in comments
        ] == []
    assert [
        name for name in parameters_of(*nodes, 'player_node') if f'`{name}`' not in manual
    ] == []
    for name in nodes:
        graph.start(name, '--params-file', str(path))
    for name in nodes:
        assert 'received' in graph.diagnostics(name)


def test_the_demo_runs_under_ros2_launch(graph):
    pytest.importorskip('ros2launch')
    command = ['ros2', 'launch', 'posture_descriptor', 'demo.launch.xml']
    with subprocess.Popen(
        [*command, f'namespace:={graph.namespace}', '--noninteractive'],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as launch:
        try:
            words = graph.listen(String, 'posture_label')
            graph.until(lambda: {'hand_raised', 'lying'} <= {word.data for word in words})
        finally:
            launch.send_signal(signal.SIGINT)
        assert launch.stdout.read().count('process has finished cleanly') == 3
