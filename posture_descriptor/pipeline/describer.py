"""The first pipeline stage: depth frames in, a descriptor for each person out."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import hypot
from typing import Any

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.clock import Clock
from posture_descriptor.depth import Frame
from posture_descriptor.descriptor import Cylinder, Grid, occupancy
from posture_descriptor.floor.given import GivenFloorCheck
from posture_descriptor.floor.plane import Floor
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.people.cameras import Body, merged
from posture_descriptor.people.detections import View, is_hidden
from posture_descriptor.people.finder import RoomFinder
from posture_descriptor.people.masked import MaskFinder
from posture_descriptor.people.measures import Shape, top_and_support
from posture_descriptor.people.motion_gate import MotionGate
from posture_descriptor.people.segmented import SegmentedFinder
from posture_descriptor.people.segmenter import floor_in
from posture_descriptor.people.tracks import State, Track, Tracker
from posture_descriptor.pipeline.room_state import RoomState
from posture_descriptor.pipeline.view_monitor import Look, ViewMonitor
from posture_descriptor.results import Description, Descriptor, Person, Scene
from posture_descriptor.settings import DescribeSettings

PREDICTED_FOR = 0.65  # seconds that a hidden person is still reported
RESUMED_WITHIN = 3.0  # seconds, since a camera's first frames are often poor
IN_MILLIMETRES = 'the depth is float but cannot be metres, so its unit is taken to be a millimetre'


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
    def __init__(
        self, grid: Grid, settings: DescribeSettings | None = None, saved: RoomState | None = None
    ) -> None:
        """`saved` is an earlier `state()`, which is taken up if the view is the same."""
        self.grid = grid
        self._settings = settings = settings or DescribeSettings()
        self._given = None
        if settings.camera_height:
            self._given = Floor.under(
                settings.camera_height, settings.camera_pitch, settings.camera_roll
            )
        self._clock = Clock()
        self._resets = -1
        self.reset()
        self._saved = None if settings.segmented else saved

    def reset(self) -> None:
        """Forget the people, the room and the floor."""
        self._finders: dict[int, SegmentedFinder | RoomFinder] = defaultdict(
            SegmentedFinder if self._settings.segmented else RoomFinder
        )
        self._mask_finder: MaskFinder | None = None
        self._tracker, self._gate = Tracker(), MotionGate()
        self._given_check = GivenFloorCheck(floor_in)
        self._monitor = ViewMonitor(segmented=self._settings.segmented)
        self._first: Frame | None = None  # since the stamps last broke off
        self._last: Description | None = None
        self._view: View | None = None  # the first camera's last that was not blind
        self._saved = None
        self._last_seen: dict[Track, Descriptor] = {}
        self._resets += 1

    def state(self) -> RoomState | None:
        """What is worth keeping across a restart."""
        if self._saved or self._view is None or self._view.floor_source == 'assumed':
            return self._saved
        return RoomState.of(self._view)

    def describe(
        self,
        frame: Frame,
        mounting: Mounting = UNMOUNTED,
        others: tuple[OtherCamera, ...] = (),
        mask: Array | None = None,
    ) -> Description:
        """`mask` is from the user's own detector: 0 is nobody, and each other value is one person,
        or several who are apart. A late frame changes nothing, and gets the last answer again."""
        before, stamp_ns = self._clock.time, frame.stamp_ns
        now, kind = self._clock.tick(stamp_ns, lambda: self._is_new_scene(frame))
        if kind == 'late' and self._last:
            return replace(
                self._last, scene=replace(self._last.scene, stamp_ns=stamp_ns), late=True
            )
        if kind == 'restart':
            self.reset()
        if self._first is None or kind == 'jump':
            self._first = replace(frame, depth=frame.depth.copy())
        warnings = [IN_MILLIMETRES] if frame.is_in_float_millimetres else []
        # From here on, stamps are steady time.
        frame = replace(frame, stamp_ns=round(now * 1e9))
        others = tuple(replace(x, frame=replace(x.frame, stamp_ns=frame.stamp_ns)) for x in others)
        if mask is None and not self._holds_news(frame, others, now) and self._last:
            return self._coasted(self._last, stamp_ns, now)
        self._resume(frame, now)
        given = mounting.floor or self._given
        is_checked = not self._settings.segmented
        if given and is_checked and (objection := self._given_check.objection(given, frame, now)):
            given = None
            warnings.append(objection)
        looks = self._look(frame, given, others, mask)
        camera_pose = looks[0].pose
        scene = Scene(
            stamp_ns,
            mounting.fixed_frame or frame.frame_id,
            any(look.view.seeing for look in looks),
            mounting.pose @ camera_pose.inverse,
            looks[0].view.floor_source,
            self._resets,
            bool(mounting.fixed_frame),
        )
        people = self._track(looks, scene, now)
        looks = [_only_people(look, people.values()) for look in looks]
        self._view = looks[0].view if looks[0].view.seeing else self._view
        descriptors, points = self._follow(people, scene, frame, camera_pose, now - before)
        descriptors.sort(key=lambda item: hypot(*item.person.cylinder.base[:2]))
        coverage = self._monitor.coverage(looks, scene, now)
        self._last = Description(
            scene,
            self.grid,
            tuple(descriptors),
            coverage,
            points,
            camera_pose,
            tuple(warnings),
        )
        return self._last

    def _holds_news(self, frame: Frame, others: tuple[OtherCamera, ...], now: float) -> bool:
        if self._settings.every_frame or self._settings.segmented:
            return True
        frames = {0: frame} | {other.number: other.frame for other in others}
        # Every frame of a moving camera differs, which is no news of the people.
        moving = {n for n, x in self._finders.items() if isinstance(x, RoomFinder) and x.is_moving}
        clouds = {number: own.coarse for number, own in frames.items() if number not in moving}
        return self._gate.passes(clouds, now, self._clock.period)

    def _coasted(self, last: Description, stamp_ns: int, now: float) -> Description:
        """The last answer, with each person moved on at their velocity."""
        scene = replace(last.scene, stamp_ns=stamp_ns)
        places = {track.id: track.expected(now) for track in self._last_seen}
        descriptors = (_moved(item, places[item.person.id], scene) for item in last.descriptors)
        return replace(last, scene=scene, descriptors=tuple(descriptors))

    def _is_new_scene(self, frame: Frame) -> bool:
        """For a frame whose stamp steps back: whether a recording has started again."""
        first = self._first
        if first and frame.stamp_ns <= first.stamp_ns and np.array_equal(first.depth, frame.depth):
            return True
        return self._view is not None and RoomState.of(self._view).is_left_by_all(
            frame, self._settings.segmented
        )

    def _resume(self, frame: Frame, now: float) -> None:
        saved, finder = self._saved, self._finders[0]
        if saved and isinstance(finder, RoomFinder) and saved.shows_in(frame):
            self._finders[0] = finder = RoomFinder()
            finder.resume(frame, saved.floor, saved.who_stayed(frame))
            self._saved = None
        elif now > RESUMED_WITHIN and self._view:
            self._saved = None

    def _look(
        self, frame: Frame, given: Floor | None, others: tuple[OtherCamera, ...], mask: Array | None
    ) -> list[Look]:
        first, further = self._find(frame, given, mask), []
        for other in others:
            pose = first.floor.camera_pose @ other.pose
            floor = None if first.floor_source == 'assumed' else Floor.beneath(pose)
            further.append((other, self._finders[other.number].find(other.frame, floor)))
        first = _with_any_floor(first, further)
        pose = first.floor.camera_pose
        return [
            Look(0, frame, first, pose),
            *(Look(other.number, other.frame, view, pose @ other.pose) for other, view in further),
        ]

    def _find(self, frame: Frame, floor: Floor | None, mask: Array | None) -> View:
        if mask is None:
            return self._finders[0].find(frame, floor)
        self._mask_finder = self._mask_finder or MaskFinder()
        return self._mask_finder.find(frame, floor, mask)

    def _track(self, looks: list[Look], scene: Scene, now: float) -> dict[Track, Body]:
        bodies = merged([(look.number, look.view, look.pose) for look in looks])
        centres = [_to_tracking(scene).apply(body.centroid) for body in bodies]
        people = self._tracker.update(bodies, centres, now)
        for number, finder in self._finders.items():
            if isinstance(finder, RoomFinder):
                finder.trust(self._tracker.trusted(number))
        return people

    def _follow(
        self,
        people: dict[Track, Body],
        scene: Scene,
        frame: Frame,
        camera_pose: Pose,
        elapsed: float,
    ) -> tuple[list[Descriptor], dict[int, Array]]:
        now = frame.stamp_ns / 1e9
        to_reported = IDENTITY if scene.fixed else scene.floor_pose
        points = {track.id: body.points for track, body in people.items()}

        described = {}
        for track, body in people.items():
            track.measure(shape := Shape.of(body.points), elapsed)
            described[track] = self._describe(track, body, shape, to_reported.apply(track.centre))
        hidden = {
            track: last
            for track, last in self._last_seen.items()
            if track.state is State.LOST and now - track.last_seen < PREDICTED_FOR
            and is_hidden(frame, _to_tracking(scene) @ camera_pose, track.expected(now))
        }  # fmt: skip
        self._last_seen = hidden | described
        predicted = [
            _moved(last, track.expected(now), scene, point_count=0, seen=False)
            for track, last in hidden.items()
        ]
        return [*described.values(), *predicted] if scene.seeing else [], points

    def _describe(self, track: Track, body: Body, shape: Shape, position: Array) -> Descriptor:
        cylinder = Cylinder.around(body.points.T, stature=track.stature)
        top, support = top_and_support(shape, body.cut)
        count = body.points.shape[1]
        person = Person(
            track.id, tuple(position.tolist()), top, support, count, body.cut, True, cylinder
        )
        return Descriptor(person, occupancy(body.points.T, cylinder, self.grid))


def _to_tracking(scene: Scene) -> Pose:
    """Tracks live in the fixed frame if there is one, so that the robot's motion is not theirs."""
    return scene.floor_pose if scene.fixed else IDENTITY


def _only_people(look: Look, people: Iterable[Body]) -> Look:
    """Without the candidates that the tracker has not confirmed."""
    own = [body.detections[look.number] for body in people if look.number in body.detections]
    if len(own) == len(look.view.detections):
        return look
    return look._replace(view=replace(look.view, detections=own))


def _with_any_floor(first: View, looks: list[tuple[OtherCamera, View]]) -> View:
    """A first camera that has seen no floor takes another's."""
    for other, view in looks:
        if first.floor_source == 'assumed' != view.floor_source:
            floor = Floor.beneath(view.floor.camera_pose @ other.pose.inverse)
            return replace(first, floor=floor, floor_source=view.floor_source)
    return first


def _moved(last: Descriptor, place: Array, scene: Scene, **changes: Any) -> Descriptor:
    """To that place in the frame that tracks live in."""
    x, y, _ = (scene.floor_pose.inverse.apply(place) if scene.fixed else place).tolist()
    position = place if scene.fixed else scene.floor_pose.apply(place)
    was = last.person.cylinder
    changes['cylinder'] = Cylinder((x, y, 0.0), was.height, was.radius, was.heading)
    changes['position'] = tuple(position.tolist())
    return Descriptor(Person(**vars(last.person) | changes), last.occupancy)
