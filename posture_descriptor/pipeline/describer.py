"""The first pipeline stage: depth frames in, a descriptor for each person out."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import hypot

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.descriptor import Cylinder, Grid, occupancy
from posture_descriptor.floor.given import GivenFloor
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.people.cameras import Body, merged
from posture_descriptor.people.detections import View, is_hidden
from posture_descriptor.people.finder import RoomFinder
from posture_descriptor.people.masked import MaskFinder
from posture_descriptor.people.measures import top_and_support
from posture_descriptor.people.segmented import SegmentedFinder
from posture_descriptor.people.segmenter import floor_in
from posture_descriptor.people.tracks import Track, Tracker
from posture_descriptor.results import Description, Descriptor, Person, Scene
from posture_descriptor.settings import DescribeSettings

LATE_NS = 450_000_000  # a frame that steps back less than this is late; more, and time restarted
PREDICTED_FOR = 0.65  # seconds that a hidden person is still reported


@dataclass(frozen=True)
class Mounting:
    """What a robot knows of its camera at one stamp."""

    floor: Floor | None = None
    fixed_frame: str = ''
    pose: Pose = IDENTITY  # of the camera in the fixed frame


@dataclass(frozen=True)
class OtherCamera:
    """A further camera's frame of about the same moment, and its pose in the first's frame."""

    number: int  # from 1, and the same in each call
    frame: Frame
    pose: Pose


UNMOUNTED = Mounting()


class Describer:
    def __init__(self, grid: Grid, settings: DescribeSettings | None = None) -> None:
        self.grid = grid
        self._settings = settings = settings or DescribeSettings()
        self._given = None
        if settings.camera_height:
            self._given = GivenFloor(
                Floor.under(settings.camera_height, settings.camera_pitch, settings.camera_roll),
                floor_in,
            )
        self._resets = -1
        self.reset()

    def reset(self) -> None:
        """Forget the people, the room and the floor."""
        self._finders: dict[int, SegmentedFinder | RoomFinder] = defaultdict(
            SegmentedFinder if self._settings.segmented else RoomFinder
        )
        self._mask_finder: MaskFinder | None = None
        self._tracker = Tracker()
        self._last: Description | None = None
        self._last_seen: dict[Track, Descriptor] = {}
        self._resets += 1

    def is_late(self, stamp_ns: int) -> bool:
        return self._last is not None and 0 < self._last.scene.stamp_ns - stamp_ns < LATE_NS

    def describe(
        self,
        frame: Frame,
        mounting: Mounting = UNMOUNTED,
        others: tuple[OtherCamera, ...] = (),
        mask: Array | None = None,
    ) -> Description:
        """`mask` is from the user's own detector: 0 is nobody, and each other value is one person,
        or several who are apart. A late frame changes nothing, and gets the last answer again."""
        if self._last and self.is_late(frame.stamp_ns):
            return replace(self._last, scene=replace(self._last.scene, stamp_ns=frame.stamp_ns))
        if self._last and frame.stamp_ns < self._last.scene.stamp_ns:
            self.reset()

        checked = self._given and not mounting.floor and not self._settings.segmented
        warnings = self._given.check(frame) if self._given and checked else ()
        view = self._find(
            frame, mounting.floor or (self._given.floor if self._given else None), mask
        )
        looks = [(other, self._look(other, view)) for other in others]
        view = _with_any_floor(view, looks)
        camera_pose = view.floor.camera_pose
        views = [(0, view, camera_pose), *((o.number, v, camera_pose @ o.pose) for o, v in looks)]
        scene = Scene(
            frame.stamp_ns,
            mounting.fixed_frame or frame.frame_id,
            any(view.seeing for _, view, _ in views),
            mounting.pose @ camera_pose.inverse,
            view.floor_source,
            self._resets,
            bool(mounting.fixed_frame),
        )
        descriptors, points = self._follow(merged(views), scene, frame, camera_pose)
        descriptors.sort(key=lambda item: hypot(*item.person.cylinder.base[:2]))
        self._last = Description(
            scene, self.grid, tuple(descriptors), points, camera_pose, warnings
        )
        return self._last

    def _find(self, frame: Frame, floor: Floor | None, mask: Array | None) -> View:
        if mask is None:
            return self._finders[0].find(frame, floor)
        self._mask_finder = self._mask_finder or MaskFinder()
        return self._mask_finder.find(frame, floor, mask)

    def _look(self, other: OtherCamera, first: View) -> View:
        pose = first.floor.camera_pose @ other.pose
        floor = None if first.floor_source == 'assumed' else Floor.beneath(pose)
        return self._finders[other.number].find(other.frame, floor)

    def _follow(
        self, bodies: list[Body], scene: Scene, frame: Frame, camera_pose: Pose
    ) -> tuple[list[Descriptor], dict[int, Array]]:
        # Tracks live in the fixed frame if there is one, so that the robot's motion is not theirs.
        to_tracking = scene.floor_pose if scene.fixed else IDENTITY
        to_reported = IDENTITY if scene.fixed else scene.floor_pose
        centres = [to_tracking.apply(body.centroid) for body in bodies]
        tracks = self._tracker.update(centres, [body.keys for body in bodies], scene.stamp)
        elapsed = scene.stamp - self._last.scene.stamp if self._last else 0.0
        points = {track.id: body.points for track, body in zip(tracks, bodies, strict=True)}

        described = {}
        for track, body in zip(tracks, bodies, strict=True):
            track.measure(body.points, elapsed)
            described[track] = self._describe(track, body, to_reported.apply(track.centre))
        to_camera = (to_tracking @ camera_pose).inverse
        hidden = {
            track: last
            for track, last in self._last_seen.items()
            if track not in described and scene.stamp - track.last_seen < PREDICTED_FOR
            and is_hidden(frame, to_camera.apply(track.expected(scene.stamp)))
        }  # fmt: skip
        self._last_seen = hidden | described
        predicted = [
            _predicted(last, to_reported.apply(track.expected(scene.stamp)), scene.floor_pose)
            for track, last in hidden.items()
        ]
        return [*described.values(), *predicted] if scene.seeing else [], points

    def _describe(self, track: Track, body: Body, position: Array) -> Descriptor:
        cylinder = Cylinder.around(body.points.T, stature=track.stature)
        top, support = top_and_support(body.points, body.cut)
        count = body.points.shape[1]
        person = Person(
            track.id, tuple(position.tolist()), top, support, count, body.cut, True, cylinder
        )
        return Descriptor(person, occupancy(body.points.T, cylinder, self.grid))


def _with_any_floor(first: View, looks: list[tuple[OtherCamera, View]]) -> View:
    """A first camera that has seen no floor takes another's."""
    for other, view in looks:
        if first.floor_source == 'assumed' != view.floor_source:
            floor = Floor.beneath(view.floor.camera_pose @ other.pose.inverse)
            return replace(first, floor=floor, floor_source=view.floor_source)
    return first


def _predicted(last: Descriptor, position: Array, floor_pose: Pose) -> Descriptor:
    x, y, _ = floor_pose.inverse.apply(position).tolist()
    cylinder = replace(last.person.cylinder, base=(x, y, 0.0))
    person = replace(
        last.person, position=tuple(position.tolist()), point_count=0, seen=False, cylinder=cylinder
    )
    return Descriptor(person, last.occupancy)
