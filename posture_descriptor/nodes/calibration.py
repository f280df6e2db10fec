"""The intrinsics that go with a depth topic."""

from math import atan, degrees

from sensor_msgs.msg import CameraInfo

from posture_descriptor.depth import Camera
from posture_descriptor.depth.camera_info import camera_from_info, info_topic, is_rectified
from posture_descriptor.errors import InputError, NotYetError
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode


class Calibration:
    """The latest valid camera_info counts, whatever its stamp: it may come once, or on another
    clock. It is read from `topic` if that is remapped, and else from beside the depth topic."""

    def __init__(self, node: BaseNode, depth_topic: str, topic: str = '') -> None:
        if not topic or node.resolve_topic_name(topic) == node.resolve_topic_name(
            topic, only_expand=True
        ):
            topic = info_topic(depth_topic)
        self._node, self._depth_topic = node, depth_topic
        self._info = AdaptiveSubscription(node, [CameraInfo], topic, latched=True)
        self._camera: Camera | None = None
        self._given: Camera | None = None
        self._rectified = False
        self._fault = ''

    def open(self, intrinsics: str, given: Camera | None) -> None:
        self._given = given
        self._rectified = is_rectified(self._depth_topic, intrinsics)
        if not given:
            self._info.open(depth=1)

    def close(self) -> None:
        self._info.close()

    def camera(self, width: int, height: int) -> Camera:
        camera = self._given or self._latest()
        try:
            fitted = camera.resized(width, height)
        except InputError as error:  # after a change of size, the image may outrun its info
            raise NotYetError(f'{self._depth_topic}: {error}') from error
        if fitted is not camera:
            self._node.health.warn(
                f'{self._depth_topic} is {width}x{height} but its camera_info describes '
                f'{camera.width}x{camera.height}: rescaling the intrinsics'
            )
        return fitted

    def _latest(self) -> Camera:
        for message in self._info.waiting():
            try:
                self._adopt(camera_from_info(message, self._rectified))
            except InputError as error:
                self._fault = f' ({error})'
                self._node.health.warn(f'ignoring a message on {self._info.topic}: {error}')
        if self._camera is None:
            raise NotYetError(
                f'no usable camera_info on {self._info.topic}{self._fault}: set camera_info_topic, '
                'or give a calibration as camera_info_file'
            )
        return self._camera

    def _adopt(self, camera: Camera) -> None:
        last, self._camera = self._camera, camera
        # Some drivers send intrinsics for another size than they claim; this angle shows it.
        if last is None or last.width != camera.width:
            angle = degrees(2 * atan(camera.width / 2 / camera.fx))
            self._node.get_logger().info(
                f'{self._info.topic}: {camera.width}x{camera.height}, {angle:.0f} degrees across'
            )
