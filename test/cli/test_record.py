from support.ros import Graph  # isort: skip

import subprocess
import sys
from dataclasses import replace

import pytest
from support.scenes import holding, shipped_model

from posture_descriptor import Describer, DescribeSettings
from posture_descriptor.cli.main import main
from posture_descriptor.learning.examples import Examples
from posture_descriptor.msg import DescriptorArray
from posture_descriptor.nodes.conversion import WRITER


def seen(posture, number):
    describer = Describer(shipped_model().grid, DescribeSettings(segmented=True))
    description = describer.describe(holding(posture, segmented=True)[0])
    (item,) = description.descriptors
    return description, replace(item, person=replace(item.person, id=number))


def record(graph, out, label, people, topic='descriptors'):
    """`people(n)` are the descriptors in the nth message."""
    publisher = graph.node.create_publisher(DescriptorArray, 'descriptors', 10)
    options = ['--out', out, '--seconds', '1', '--countdown', '0']
    options += ['--topic', f'{graph.namespace}/{topic}']
    command = [sys.executable, '-m', 'posture_descriptor.cli', 'record', label, *options]
    process = graph.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
    description, sent = seen('standing', 1)[0], 0
    while process.poll() is None:
        sent += publisher.get_subscription_count()
        scene = replace(description.scene, stamp_ns=sent * 10**8)
        message = replace(description, scene=scene, descriptors=people(sent))
        publisher.publish(WRITER.descriptor_array(message))
        graph.wait(0.03)
    return process.returncode, process.stderr.read()


def test_takes_of_one_person_add_up_in_the_file(tmp_path):
    out, (_, sitter), (_, passer) = tmp_path / 'mine.npz', seen('sitting', 1), seen('standing', 2)
    with Graph() as graph:
        crowd = record(graph, out, 'reading', lambda n: (passer, sitter) if n > 18 else (sitter,))
        assert crowd[0] == record(graph, out, 'waiting', lambda n: (passer,))[0] == 0
        assert 'Recording for 1 seconds\nAdded' in crowd[1]
        saved = out.read_bytes()
        code, said = record(graph, out, 'absent', lambda n: ())
        assert (code, out.read_bytes()) == (1, saved)
        assert 'nothing is saved' in said
        code, said = record(graph, out, 'elsewhere', lambda n: (), topic='misspelt')
        assert code == 1
        assert f'--topic {graph.namespace}/descriptors' in said
    examples = Examples.load(out)
    for label, person in (('reading', sitter), ('waiting', passer)):
        cells = examples[examples.labels == label].occupancy
        assert len(cells) >= 5
        assert abs(cells - person.occupancy).max() < 1e-3


@pytest.mark.parametrize(
    ('words', 'cause'),
    [
        (['unknown'], 'cannot name a posture'),
        (['waving', '--seconds', 'nan'], '--seconds'),
        (['waving', '--out', 'no/such/folder.npz'], 'no folder'),
        (['waving', '--out', __file__], 'test_record.py'),
    ],
)
def test_what_is_wrong_is_said_before_the_posing(words, cause, capsys):
    assert main(['record', *words]) == 1
    assert cause in capsys.readouterr().err
