"""Both nodes as processes, fed at 30 Hz over DDS: python -m bench.nodes

Run it inside the environment that `make build` prepares, or with a workspace sourced.
"""

import argparse
import struct
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from time import monotonic
from typing import Any

import cv2
import numpy as np
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from bench.scenes import CLIP_SECONDS, CROWDS, FPS, SIZES, busy_room
from posture_descriptor import Frame
from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.msg import PostureArray, TrackedPersonArray
from posture_descriptor.nodes.conversion import WRITER, image_message, info_message, make
from tools.processes import NodeProcess, isolate

WARM_UP = 2 * FPS  # frames that are not measured
_numbers = count()


@dataclass(frozen=True)
class LiveFigures:
    descriptor_ms: float  # of CPU for each answered frame, in all threads
    classifier_ms: float
    lost: int  # frames with no answer
    delay_ms: float  # from publishing depth to receiving postures, 99th percentile
    megabytes: float  # resident, both nodes
    first_label_s: float  # from starting the processes to the first postures


def live(
    frames: Iterable[Frame], *, compressed: bool = False, tracked: bool = False, seconds: float = 10
) -> LiveFigures:
    """With `tracked`, `tracked_people` has a subscriber too."""
    with _camera(_clip(frames, compressed)) as camera:
        if tracked:
            camera.node.create_subscription(TrackedPersonArray, 'tracked_people', lambda _: None, 1)
        launched = monotonic()
        nodes = camera.start_nodes()
        while not camera.answered:
            if monotonic() > launched + 30:
                raise TimeoutError(''.join(node.log for node in nodes))
            camera.play(1)
        first_label = min(camera.answered.values()) - launched
        camera.play(WARM_UP)

        before = [node.cpu_seconds for node in nodes]
        sent = camera.play(round(seconds * FPS))
        cpu = [1000 * (node.cpu_seconds - was) for node, was in zip(nodes, before, strict=True)]
        camera.wait_until(monotonic() + 0.5)
        delays = [camera.answered[key] - sent[key] for key in sent if key in camera.answered]
        return LiveFigures(
            cpu[0] / max(len(delays), 1),
            cpu[1] / max(len(delays), 1),
            len(sent) - len(delays),
            1000 * float(np.percentile(delays or [np.inf], 99)),
            sum(node.megabytes for node in nodes),
            first_label,
        )


def soak(frames: int = 100_000, every: int = 5000) -> Iterator[tuple[int, float]]:
    """Frames answered and both nodes' megabytes, flat out, while people come and go."""
    rooms = (busy_room(*SIZES[0], people, CLIP_SECONDS) for people in (0, 1, 5, 0, 5, 1))
    clip = [pair for room in rooms for pair in _clip(room, False)]
    with _camera(clip) as camera:
        nodes = camera.start_nodes()
        while not camera.answered:
            camera.play(1)
        for number in range(1, frames + 1):
            stamp_ns, end = camera.send(), monotonic() + 10
            while stamp_ns not in camera.answered:
                if monotonic() > end:
                    raise TimeoutError(''.join(node.log[-2000:] for node in nodes))
                camera.executor.spin_once(timeout_sec=1)
            camera.answered.clear()
            if number % every == 0:
                yield number, sum(node.megabytes for node in nodes)


class _Camera:
    def __init__(self, stack: ExitStack, clip: list[tuple[Any, Any]]) -> None:
        self.answered: dict[int, float] = {}
        self._stack, self._clip, self._sent = stack, clip, count()
        self._namespace = f'/posture_bench_{next(_numbers)}'
        self.node = node = rclpy.create_node('camera', namespace=self._namespace)
        stack.callback(node.destroy_node)
        kind = type(clip[0][0])
        self._topic = 'depth/image/compressedDepth' if kind is CompressedImage else 'depth/image'
        self._images = node.create_publisher(kind, self._topic, 10)
        self._infos = node.create_publisher(CameraInfo, 'depth/camera_info', 10)
        node.create_subscription(PostureArray, 'postures', self._on_answer, 100)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(node)
        self._due = monotonic()

    def start_nodes(self) -> list[NodeProcess]:
        remap = {'depth/image': self._topic}
        return [
            self._stack.enter_context(NodeProcess(name, self._namespace, remap=remap))
            for name in ('descriptor_node', 'classifier_node')
        ]

    def send(self) -> int:
        index = next(self._sent)
        (image, info), stamp_ns = self._clip[index % len(self._clip)], index * 10**9 // FPS
        image.header = info.header = WRITER.header(stamp_ns, 'camera')
        self._infos.publish(info)
        self._images.publish(image)
        return stamp_ns

    def play(self, frames: int) -> dict[int, float]:
        """When each stamp was sent."""
        sent = {}
        for _ in range(frames):
            now = monotonic()
            sent[self.send()] = now
            self._due = max(self._due + 1 / FPS, now)
            self.wait_until(self._due)
        return sent

    def wait_until(self, end: float) -> None:
        while (left := end - monotonic()) > 0:
            self.executor.spin_once(timeout_sec=left)

    def _on_answer(self, message: Any) -> None:
        self.answered[stamp_ns_of(message)] = monotonic()


@contextmanager
def _camera(clip: list[tuple[Any, Any]]) -> Iterator[_Camera]:
    if not rclpy.ok():
        isolate()
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    with ExitStack() as stack:
        yield _Camera(stack, clip)


def _clip(recording: Iterable[Frame], compressed: bool) -> list[tuple[Any, Any]]:
    """Messages that can be looped, encoded beforehand."""
    frames = list(recording)
    info = info_message(WRITER.header(0, ''), frames[0].camera)
    pairs = [(_image(frame, info.header, compressed), info) for frame in frames]
    return pairs + pairs[-2:0:-1]


def _image(frame: Frame, header: Any, compressed: bool) -> Image | CompressedImage:
    if not compressed:
        return image_message(header, frame.depth, '16UC1')
    png = cv2.imencode('.png', frame.depth, [cv2.IMWRITE_PNG_COMPRESSION, 3])[1]
    data = np.frombuffer(struct.pack('<iff', 0, 0, 0) + png.tobytes(), np.uint8)
    return make('sensor_msgs/msg/CompressedImage', format='16UC1; compressedDepth png', data=data)


def table(seconds: float = 10) -> Iterator[str]:
    """Markdown rows, for every size, crowd and transport."""
    yield '| Size | People | Kind | CPU ms a frame | Lost | Delay ms, 99% | MB | First label s |'
    yield '|---' * 8 + '|'
    for width, height in SIZES:
        for people, kind in [*((crowd, 'raw') for crowd in CROWDS), (1, 'PNG'), (1, 'tracked')]:
            room = busy_room(width, height, people, CLIP_SECONDS)
            got = live(room, compressed=kind == 'PNG', tracked=kind == 'tracked', seconds=seconds)
            yield (
                f'| {width}x{height} | {people} | {kind} '
                f'| {got.descriptor_ms:.1f} + {got.classifier_ms:.1f} | {got.lost} '
                f'| {got.delay_ms:.0f} | {got.megabytes:.0f} | {got.first_label_s:.1f} |'
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seconds', type=float, default=10, help='for each row')
    parser.add_argument('--soak', type=int, metavar='FRAMES', help='watch the memory instead')
    options = parser.parse_args()
    if options.soak:
        rows = (f'{number} frames: {size:.1f} MB' for number, size in soak(options.soak))
    else:
        rows = table(options.seconds)
    for row in rows:
        print(row, flush=True)


if __name__ == '__main__':
    main()
