"""REP-155's bodies. descriptor_node has their pixels, and classifier_node their postures."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from sensor_msgs.msg import Image

from posture_descriptor.depth import Frame
from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.conversion import WRITER, image_message, make, optional_type
from posture_descriptor.outputs.standard import HRI_POSTURES, body_id
from posture_descriptor.results import Description, TrackedPerson

BODIES = '/humans/bodies'
B = TypeVar('B', bound='_BodyTopics')


class _BodyTopics:
    """A publisher for each person and name, for as long as they are there."""

    def __init__(self, node: BaseNode) -> None:
        self._node = node
        self._publishers: dict[str, Any] = {}

    @classmethod
    def if_installed(cls: type[B], node: BaseNode) -> B | None:
        if optional_type('hri_msgs/msg/IdsList'):
            return cls(node)
        node.health.warn('ros4hri is set, but the package hri_msgs is not installed')
        return None

    def close(self) -> None:
        self._send({})

    def _send(self, messages: Mapping[str, Any]) -> None:
        for name in set(self._publishers) - set(messages):
            self._node.destroy_publisher(self._publishers.pop(name))
        for name, message in messages.items():
            if name not in self._publishers:
                self._publishers[name] = self._node.publisher(type(message), f'{BODIES}/{name}')
            self._publishers[name].publish(message)


class Postures(_BodyTopics):
    def publish(self, people: Sequence[TrackedPerson], header: Any) -> None:
        messages = {
            f'{body_id(person.id)}/posture': make(
                'hri_msgs/msg/BodyPosture', header=header, posture=HRI_POSTURES.get(person.label, 0)
            )
            for person in people
        }
        ids = [body_id(person.id) for person in people]
        self._send(messages | {'tracked': make('hri_msgs/msg/IdsList', header=header, ids=ids)})


class Crops(_BodyTopics):
    def publish(self, frame: Frame, description: Description) -> None:
        header, size = WRITER.header(frame.stamp_ns, frame.frame_id), frame.depth.shape[::-1]
        messages: dict[str, Image] = {}
        for key, points in description.points.items():
            pixels = frame.camera.pixels(description.camera_pose.inverse.apply(points))[1]
            pixels = pixels[((pixels >= 0) & (pixels < size)).all(1)]
            if len(pixels):
                low, high = pixels.min(0), pixels.max(0) + 1
                corners = np.divide([low, high], size).ravel().tolist()
                roi = dict(zip(('xmin', 'ymin', 'xmax', 'ymax'), corners, strict=True))
                messages[f'{body_id(key)}/roi'] = make(
                    'hri_msgs/msg/NormalizedRegionOfInterest2D', header=header, c=1.0, **roi
                )
                crop = frame.metres()[low[1] : high[1], low[0] : high[0]]
                # Near is light. Readers expect a picture, and not depth.
                grey = (255 - 40 * crop.clip(0, 6)) * (crop > 0)
                messages[f'{body_id(key)}/cropped'] = image_message(
                    header, grey.astype('u1'), 'mono8'
                )
        self._send(messages)
