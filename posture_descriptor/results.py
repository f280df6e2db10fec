"""What the two pipeline stages give. Each class mirrors a message in msg/, which has the units."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal
from uuid import NAMESPACE_OID, uuid4, uuid5

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.descriptor import Cylinder, Grid
from posture_descriptor.geometry import IDENTITY, Pose

FloorSource = Literal['seen', 'remembered', 'given', 'assumed']
EventType = Literal['posture_changed', 'fall', 'on_floor', 'recovered', 'action']
Status = Literal[
    'watching',
    'floor_unknown',
    'blind',
    'no_data',
    'blocked',
    'frozen',
    'too_slow',
    'misconfigured',
]
Cause = Literal['fall', 'lying', 'low']
INCIDENT_EVENTS = 'fall', 'on_floor', 'recovered'
UNKNOWN, NOBODY = 'unknown', 'nobody'


@dataclass(frozen=True)
class FallDetection:
    status: Status
    advice: str = ''


WATCHING = FallDetection('watching')


@dataclass(frozen=True)
class Scene:
    stamp_ns: int
    frame_id: str
    seeing: bool
    floor_pose: Pose
    floor_source: FloorSource
    resets: int = 0
    fixed: bool = False

    @property
    def stamp(self) -> float:
        return self.stamp_ns / 1e9

    def place_of(self, person: 'Person') -> tuple[float, float]:
        """In the frame of the zones: the fixed frame, or else the floor frame."""
        return (person.position if self.fixed else person.cylinder.base)[:2]

    def height_of(self, person: 'Person') -> float:
        """Of their centroid above the floor."""
        return float(self.floor_pose.inverse.apply(np.array(person.position))[2])


@dataclass(frozen=True)
class Person:
    id: int
    position: tuple[float, float, float]
    top_height: float
    support_height: float
    point_count: int
    cut: bool
    seen: bool
    cylinder: Cylinder


@dataclass(frozen=True, eq=False)
class Descriptor:
    person: Person
    occupancy: Array  # sections x circles x sectors


@dataclass(frozen=True, eq=False)
class Coverage:
    stamp_ns: int
    frame_id: str
    floor_pose: Pose
    free_space: Array
    signature: Array
    trouble: FallDetection
    floor_error: float = 0.0


@dataclass(frozen=True)
class Description:
    """DescriptorArray. People are in order of distance from the camera."""

    scene: Scene
    grid: Grid
    descriptors: tuple[Descriptor, ...]
    coverage: Coverage | None = None  # the latest, which has a topic of its own
    # The rest is not published.
    points: Mapping[int, Array] = field(default_factory=dict, compare=False)  # by id; floor frame
    camera_pose: Pose = IDENTITY  # of the first camera, in the floor frame
    warnings: tuple[str, ...] = ()  # what seems wrong with the set-up, for the user to read
    late: bool = False  # the frame came out of order, and this is the last answer again


@dataclass(frozen=True)
class Posture:
    person: Person
    label: str
    confidence: float
    frame_label: str
    zones: tuple[str, ...] = ()
    time_on_floor: float = 0.0


@dataclass(frozen=True, eq=False)
class TrackedPerson:
    id: int
    seen: bool
    pose: Pose
    spread: float  # the standard deviation of its position
    facing_confidence: float
    velocity: tuple[float, ...]
    box_centre: Pose
    box_size: tuple[float, float, float]
    label: str = UNKNOWN
    confidence: float = 0.0


@dataclass(frozen=True)
class Zone:
    name: str
    corners: tuple[tuple[float, float], ...]
    ignored: bool = False
    resting: bool = False
    people: int = 0
    label: str = NOBODY


@dataclass(frozen=True)
class Action:
    """What Action.msg adds to its event."""

    start_ns: int
    end_ns: int
    count: int


@dataclass(frozen=True)
class Event:
    type: EventType
    person_id: int
    label: str
    previous_label: str
    confidence: float
    position: tuple[float, float, float]
    zones: tuple[str, ...] = ()
    id: str = field(default_factory=lambda: str(uuid4()), compare=False)
    action: Action | None = None


@dataclass(frozen=True)
class Incident:
    id: str
    position: tuple[float, float, float]
    start_ns: int
    seconds: float
    cause: Cause
    in_sight: bool
    person_id: int
    zones: tuple[str, ...] = ()
    raised: tuple[EventType, ...] = ()

    def event_id(self, kind: EventType) -> str:
        """The same after a restart, so that an alarm that is raised again rings only once."""
        return str(uuid5(NAMESPACE_OID, f'{self.id} {kind}'))


@dataclass(frozen=True)
class Report:
    """PostureArray, with what the other topics say of the same frame."""

    scene: Scene
    labels: tuple[str, ...]
    postures: tuple[Posture, ...]
    zones: tuple[Zone, ...] = ()
    events: tuple[Event, ...] = ()
    incidents: tuple[Incident, ...] = ()
    fall_detection: FallDetection = WATCHING
    time: float = 0.0  # steady seconds from the first frame

    @property
    def nearest_label(self) -> str:
        if self.postures:
            return self.postures[0].label
        return NOBODY if self.scene.seeing else UNKNOWN


def with_labels(people: Iterable[TrackedPerson], report: Report) -> tuple[TrackedPerson, ...]:
    """Without those whom the report leaves out, as in an ignored zone."""
    postures = {posture.person.id: posture for posture in report.postures}
    return tuple(
        replace(item, label=postures[item.id].label, confidence=postures[item.id].confidence)
        for item in people
        if item.id in postures
    )
