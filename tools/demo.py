"""Plays a recording through the real nodes: python -m tools.demo RECORDING ANIMATION"""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.signals import SignalHandlerOptions

from posture_descriptor import Describer, Model, open_recording
from posture_descriptor.drawing.video import open_video
from posture_descriptor.msg import PostureArray, PostureEvent
from posture_descriptor.outputs.messages import read_event, read_report
from posture_descriptor.results import Report
from tools.processes import NodeProcess, isolate

NAMESPACE = '/posture_demo'


def print_event(message: Any) -> None:
    event, stamp = read_event(message), message.header.stamp
    what = event.label if event.type == 'posture_changed' else event.type.upper()
    print(f'{stamp.sec + stamp.nanosec / 1e9:5.1f} s  person {event.person_id}: {what}', flush=True)


def play(recording: Path) -> list[Report]:
    isolate()
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node, reports = rclpy.create_node('demo', namespace=NAMESPACE), []
    node.create_subscription(PostureArray, 'postures', lambda m: reports.append(read_report(m)), 99)
    node.create_subscription(PostureEvent, 'posture_events', print_event, 99)
    heard: set[str] = set()
    node.create_subscription(
        DiagnosticArray,
        '/diagnostics',
        lambda m: heard.update(s.name for s in m.status if s.name.startswith(NAMESPACE)),
        10,
    )
    player = {'recording': recording.resolve(), 'wait_for': ['depth/image', 'descriptors']}
    with ExitStack() as stack:
        nodes = [
            stack.enter_context(NodeProcess('descriptor_node', NAMESPACE, queue_size=100)),
            stack.enter_context(NodeProcess('classifier_node', NAMESPACE)),
        ]
        # Discovery can take seconds, and the first labels would go unheard.
        while len(heard) < len(nodes) and all(item.process.poll() is None for item in nodes):
            rclpy.spin_once(node, timeout_sec=0.1)
        nodes.append(stack.enter_context(NodeProcess('player_node', NAMESPACE, **player)))
        while all(item.process.poll() is None for item in nodes):
            rclpy.spin_once(node, timeout_sec=0.1)
        if nodes[-1].process.poll() != 0 or not reports:
            sys.exit('The demo failed:\n' + ''.join(item.log for item in nodes))
    return reports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('recording', type=Path)
    parser.add_argument('animation', type=Path)
    options = parser.parse_args()
    print(f'Playing {options.recording} through descriptor_node and classifier_node', flush=True)
    reports = {report.scene.stamp_ns: report for report in play(options.recording)}
    recording = open_recording(options.recording)
    describer = Describer(Model.load().grid)  # only to tint each person's pixels
    with open_video(options.animation) as video:
        for frame in recording:
            if frame.stamp_ns in reports:
                video.add(frame, reports[frame.stamp_ns], describer.describe(frame))
    print(f'{len(reports)} of {recording.frame_count} frames answered; see {options.animation}')


if __name__ == '__main__':
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
