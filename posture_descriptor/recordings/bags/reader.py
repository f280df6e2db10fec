"""A bag's depth frames."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from posture_descriptor.depth import Camera, Frame
from posture_descriptor.depth.camera_info import camera_from_info, is_rectified
from posture_descriptor.depth.clouds import BLANK, Projector, points_of
from posture_descriptor.depth.compressed import decode_depth
from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags import realsense
from posture_descriptor.recordings.bags.bag import Bag
from posture_descriptor.recordings.bags.storage import STRING, TF, Message, deserialized
from posture_descriptor.recordings.bags.topics import (
    find_depth_topic,
    find_info_topic,
    first_messages,
)
from posture_descriptor.recordings.bags.transforms import BagTransforms
from posture_descriptor.recordings.depth_topic import CLOUD
from posture_descriptor.recordings.recording import Choices, Fitter, Unreadable, with_bad_frames

STAMPED = 12  # bytes of a message up to the end of its stamp


class BagRecording:
    """Each frame takes the latest valid camera_info before it, or else the bag's first."""

    def __init__(self, path: Path, choices: Choices) -> None:
        self._bag, self._choices = Bag(path), choices
        self.depth_topic = topic = find_depth_topic(self._bag, choices.depth_topic)
        self.frame_count = sum(n for key, n in self._bag.counts.items() if key.name == topic)
        self._rectified = is_rectified(topic, choices.intrinsics)
        is_cloud = any(key[:2] == (topic, CLOUD) for key in self._bag.counts)
        self._projector = Projector() if is_cloud else None
        camera = BLANK if is_cloud else choices.camera(topic)
        self.info_topic = '' if camera else find_info_topic(self._bag, topic, choices.info_topic)
        self._camera = camera or self._first_camera()
        self._unit_topics = realsense.unit_topics(topic, self._bag.counts)
        self._unit = None
        for message in first_messages(self._bag, self._unit_topics, 1):
            with suppress(InputError):
                self._unit = realsense.unit_from(message) or self._unit
        self._is_stamped = self._has_stamps()

    def __iter__(self) -> Iterator[Frame]:
        return with_bad_frames(self._bag.path, self._frames())

    def transforms(self) -> BagTransforms | None:
        """Read apart from the frames, since a transform may be recorded after its frame."""
        names = {topic.name for topic in self._bag.counts if topic.type == TF}
        return BagTransforms(Bag(self._bag.path).messages(names)) if names else None

    def _frames(self) -> Iterator[Frame | Unreadable]:
        camera, unit, fitter = self._camera, self._unit, Fitter(self._bag.path)
        info = b''  # the last one, after its stamp
        wanted = {self.depth_topic, self.info_topic, *self._unit_topics}
        for message in self._bag.messages(wanted, warn=True):
            if message.topic.name == self.depth_topic:
                yield self._frame(message, camera, unit, fitter)
                continue
            with suppress(InputError):
                if message.topic.name != self.info_topic:
                    unit = realsense.unit_from(message) or unit
                elif message.data[STAMPED:] != info:
                    camera, info = self._camera_from(message), message.data[STAMPED:]

    def _frame(
        self, message: Message, camera: Camera, unit: float | None, fitter: Fitter
    ) -> Frame | Unreadable:
        stamp_ns = None
        try:
            image, own_unit = realsense.image_and_unit(message)
            stamp_ns = stamp_ns_of(image) if self._is_stamped else message.time_ns
            if self._projector:
                depth, camera = self._projector.image_of(points_of(image))
                return Frame(depth, camera, stamp_ns, image.header.frame_id)
            depth = decode_depth(image, self.depth_topic)
            unit = self._choices.depth_unit or own_unit or unit
            frame_id = image.header.frame_id
            # The Viewer keeps a version number there.
            frame_id = 'camera' if frame_id in ('', '0', '1') else frame_id
            return Frame(depth, fitter.fitted(camera, *depth.shape[::-1]), stamp_ns, frame_id, unit)
        except InputError as error:
            return Unreadable(stamp_ns, str(error))

    def _camera_from(self, message: Message) -> Camera:
        info = deserialized(message)
        if message.topic.type == STRING:
            return realsense.camera_from_text(info.data)
        return camera_from_info(info, self._rectified)

    def _first_camera(self) -> Camera:
        cause = 'none survives'
        for message in self._bag.messages({self.info_topic}):
            try:
                return self._camera_from(message)
            except InputError as error:
                cause = str(error)
        raise InputError(
            f'{self._bag.path} has no valid camera_info on {self.info_topic} ({cause}): '
            'give --camera-info FILE'
        )

    def _has_stamps(self) -> bool:
        """Hand-made publishers leave them at 0. The times of recording then stand in."""
        zeros = 0
        for message in first_messages(self._bag, [self.depth_topic]):
            with suppress(InputError):
                if stamp_ns_of(realsense.image_and_unit(message)[0]):
                    return True
                zeros += 1
        return zeros < 2
