import support.ros  # noqa: F401  # isort: skip

import json
import subprocess
import sys
from pathlib import Path

from sensor_msgs.msg import Image

from posture_descriptor.msg import PostureArray
from posture_descriptor.outputs.messages import read_report

DEMO = Path(__file__).parents[2] / 'resource' / 'demo.npz'


def assert_live_labels_are_those_of_run(graph, recording, speed):
    graph.start('descriptor_node', segmented=True, queue_size=200)
    graph.start('classifier_node')
    answers = graph.listen(PostureArray, 'postures')
    topics = ['depth/image', 'descriptors']
    player = graph.start('player_node', recording=recording, speed=speed, wait_for=topics)
    command = [sys.executable, '-m', 'posture_descriptor.cli', 'run', '--segmented', recording]
    rows = list(map(json.loads, subprocess.check_output(command).splitlines()))
    graph.until(lambda: len(answers) >= len(rows) and player.process.poll() is not None)
    assert player.process.returncode == 0
    live = [[(p.label, p.frame_label) for p in read_report(m).postures] for m in answers]
    assert live == [[(p['label'], p['frame_label']) for p in row['people']] for row in rows]
    return {label for people in live for label, _ in people}


def test_the_demo_recording_is_answered_frame_by_frame(graph):
    assert {'standing', 'sitting', 'lying'} <= assert_live_labels_are_those_of_run(graph, DEMO, 5)


def test_so_is_a_real_recording(graph, real_data):
    recording = sorted((real_data / 'utd_mhad').rglob('a24*.npz'))[0]  # sit to stand
    assert len(assert_live_labels_are_those_of_run(graph, recording, 1)) > 1


def test_a_loop_goes_on_until_it_is_stopped(graph):
    player = graph.start('player_node', recording=DEMO, speed=100, loop=True)
    images = graph.listen(Image, 'depth/image')
    graph.until(lambda: [m.header.stamp.sec for m in images].count(0) > 15, 'a second lap')
    assert player.stop() == 0
