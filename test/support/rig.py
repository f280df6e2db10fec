"""Both nodes as processes, with the test as their camera."""

from support.ros import LATCHED  # isort: skip

from dataclasses import replace
from itertools import count
from time import monotonic

from sensor_msgs.msg import CameraInfo
from support import drivers
from support.scenes import changing

from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.msg import PostureArray, PostureEvent
from posture_descriptor.outputs.messages import read_report

# The test's scene is seen level, from 1 m.
SEGMENTED = {'segmented': True, 'camera_height': 1}
POSTURES = 'standing', 'crouching', 'lying'


def scene():
    """Five seconds: a second in each of POSTURES, and a second between them."""
    return changing(*POSTURES, segmented=True)


def held(reports):
    """The reports of `scene` near the end of each posture."""
    return [reports[index].postures[0] for index in (9, 29, 49)]


def labels(reports):
    return tuple(posture.label for posture in held(reports))


def later(frames, seconds):
    return [replace(frame, stamp_ns=frame.stamp_ns + round(seconds * 1e9)) for frame in frames]


class Rig:
    def __init__(self, graph, topic='depth/image', info_topic='depth/camera_info', **parameters):
        self.graph, self._topic = graph, topic
        self.descriptor = graph.start('descriptor_node', remap={'depth/image': topic}, **parameters)
        self.classifier = graph.start('classifier_node')
        self.answers = graph.listen(PostureArray, 'postures')
        self.events = graph.listen(PostureEvent, 'posture_events', LATCHED)
        self.info = graph.node.create_publisher(CameraInfo, info_topic, 10)
        self.camera = None
        self._connections = 0

    def connect(self, manner=drivers.plain, qos=100, frame=None):
        """A new camera, which repeats one frame until the whole chain has answered the last. Those
        are stamped late, so whatever is played next starts from fresh state."""
        self._connections += 1
        (frame,) = later([frame or scene()[0]], 10**7 * self._connections)
        self.disconnect()
        self.camera = self.graph.node.create_publisher(type(manner(frame)[0]), self._topic, qos)
        self.answers.clear()
        attempts = count()

        def answered():
            image, info = manner(*later([frame], next(attempts) / 1000))
            self.send(image, info)
            end = monotonic() + (2 if self.answers else 0.1)
            while not (done := self._has_answered(stamp_ns_of(image))) and monotonic() < end:
                self.graph.wait(0.02)
            return done

        self.graph.until(answered, 'a first answer')
        self.graph.wait(0.1)
        return self

    def disconnect(self):
        if self.camera:
            self.graph.node.destroy_publisher(self.camera)
        self.camera = None

    def send(self, image, info=None):
        if info:
            self.info.publish(info)
        self.camera.publish(image)

    def ask(self, image, info=None):
        self.answers.clear()
        self.send(image, info)
        return self.answer_to(stamp_ns_of(image))

    def answer_to(self, stamp_ns):
        self.graph.until(lambda: self._has_answered(stamp_ns), 'an answer')
        return read_report(self.answers[-1])

    def play(self, frames, manner=drivers.plain):
        """Each frame waits for the answer to the last, so a busy machine drops none."""
        return [self.ask(*manner(frame)) for frame in frames]

    def _has_answered(self, stamp_ns):
        return stamp_ns in map(stamp_ns_of, self.answers[-1:])
