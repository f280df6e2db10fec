"""Between our results and the messages in msg/, for rclpy and for bag libraries alike."""

from collections.abc import Callable, Sequence
from math import isfinite, log, prod, sqrt
from typing import Any, get_args

import numpy as np

from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.descriptor import Cylinder, Grid
from posture_descriptor.errors import InputError
from posture_descriptor.events.coverage import SHAPE, SIGNATURE
from posture_descriptor.events.fall_detection import trouble_with
from posture_descriptor.geometry import Pose, read_pose
from posture_descriptor.results import (
    Action,
    Coverage,
    Description,
    Descriptor,
    Event,
    FallDetection,
    FloorSource,
    Incident,
    Person,
    Posture,
    Report,
    Scene,
    Status,
    TrackedPerson,
    Zone,
)

OURS = 'posture_descriptor/msg/'
SEEING, BLIND = 0, 1
MOST_LISTED = 512  # people in one message: all that every camera can see, and as many hidden
FLOOR_SOURCES: tuple[FloorSource, ...] = ('seen', 'remembered', 'given', 'assumed')


class MessageWriter:
    """`make(type_name, **fields)` builds one message in the caller's library."""

    def __init__(self, make: Callable[..., Any]) -> None:
        self._make = make

    def header(self, stamp_ns: int, frame_id: str) -> Any:
        return self._make('std_msgs/msg/Header', stamp=self._time(stamp_ns), frame_id=frame_id)

    def point(self, x: float, y: float, z: float = 0.0) -> Any:
        return self._make('geometry_msgs/msg/Point', x=float(x), y=float(y), z=float(z))

    def vector(self, x: float, y: float, z: float) -> Any:
        return self._make('geometry_msgs/msg/Vector3', x=float(x), y=float(y), z=float(z))

    def pose(self, pose: Pose) -> Any:
        x, y, z, w = pose.quaternion
        orientation = self._make('geometry_msgs/msg/Quaternion', x=x, y=y, z=z, w=w)
        position = self.point(*pose.position)
        return self._make('geometry_msgs/msg/Pose', position=position, orientation=orientation)

    def descriptor_array(self, description: Description) -> Any:
        descriptors = [
            self._make(
                OURS + 'Descriptor',
                person=self._person(item.person),
                occupancy=item.occupancy.ravel(),
            )
            for item in description.descriptors
        ]
        grid = self._make(OURS + 'Grid', **vars(description.grid))
        return self._array('DescriptorArray', description.scene, grid=grid, descriptors=descriptors)

    def posture_array(self, report: Report) -> Any:
        postures = [
            self._like('Posture', item, person=self._person(item.person), zones=list(item.zones))
            for item in report.postures
        ]
        zones = [
            self._like('Zone', zone, corners=[self.point(*corner) for corner in zone.corners])
            for zone in report.zones
        ]
        labels = list(report.labels)
        return self._array(
            'PostureArray', report.scene, labels=labels, postures=postures, zones=zones
        )

    def posture_event(self, event: Event, scene: Scene) -> Any:
        header, position = self.header(scene.stamp_ns, scene.frame_id), self.point(*event.position)
        return self._like(
            'PostureEvent',
            event,
            'action',
            header=header,
            position=position,
            zones=list(event.zones),
        )

    def action(self, event: Event, action: Action, scene: Scene) -> Any:
        return self._make(
            OURS + 'Action',
            header=self.header(scene.stamp_ns, scene.frame_id),
            event_id=event.id,
            person_id=int(event.person_id),
            label=event.label,
            confidence=float(event.confidence),
            start=self._time(action.start_ns),
            end=self._time(action.end_ns),
            count=action.count,
        )

    def tracked_people(self, people: Sequence[TrackedPerson], scene: Scene) -> Any:
        return self._make(
            OURS + 'TrackedPersonArray',
            header=self.header(scene.stamp_ns, scene.frame_id),
            floor_pose=self.pose(scene.floor_pose),
            people=[self._tracked(person) for person in people],
        )

    def uncertain_pose(self, person: TrackedPerson) -> Any:
        """As unsure each way, so in any frame. The angle's is that of a wrapped normal."""
        turn = -2 * log(max(person.facing_confidence, 0.01))
        up = person.pose.rotation[:, 2]
        covariance = np.diag([person.spread**2] * 3 + [1e-4] * 3)
        covariance[3:, 3:] += turn * np.outer(up, up)
        fields = {'pose': self.pose(person.pose), 'covariance': covariance.ravel()}
        return self._make('geometry_msgs/msg/PoseWithCovariance', **fields)

    def _tracked(self, person: TrackedPerson) -> Any:
        return self._make(
            OURS + 'TrackedPerson',
            id=person.id,
            label=person.label,
            confidence=float(person.confidence),
            seen=bool(person.seen),
            pose=self.uncertain_pose(person),
            facing_confidence=float(person.facing_confidence),
            velocity=self.vector(*person.velocity),
            box_centre=self.pose(person.box_centre),
            box_size=self.vector(*person.box_size),
        )

    def coverage(self, coverage: Coverage) -> Any:
        return self._make(
            OURS + 'Coverage',
            header=self.header(coverage.stamp_ns, coverage.frame_id),
            floor_pose=self.pose(coverage.floor_pose),
            free_space=coverage.free_space.ravel(),
            signature=coverage.signature,
            trouble=self._like('FallDetection', coverage.trouble),
            floor_error=coverage.floor_error,
        )

    def incident_array(self, report: Report) -> Any:
        return self._make(
            OURS + 'IncidentArray',
            header=self.header(report.scene.stamp_ns, report.scene.frame_id),
            fall_detection=self._like('FallDetection', report.fall_detection),
            incidents=[self._incident(item) for item in report.incidents],
        )

    def _incident(self, incident: Incident) -> Any:
        fields = vars(incident) | {
            'position': self.point(*incident.position),
            'seconds': float(incident.seconds),
            'zones': list(incident.zones),
            'raised': list(incident.raised),
        }
        del fields['start_ns']
        return self._make(OURS + 'Incident', start=self._time(incident.start_ns), **fields)

    def _time(self, stamp_ns: int) -> Any:
        sec, nanosec = divmod(stamp_ns, 10**9)
        return self._make('builtin_interfaces/msg/Time', sec=sec, nanosec=nanosec)

    def _like(self, name: str, result: object, *left_out: str, **converted: Any) -> Any:
        # rclpy aborts on a NumPy bool, or on an int where a float belongs.
        kinds = type(result).__annotations__
        plain = {
            key: kinds[key](value) if kinds[key] in (bool, int, float, str) else value
            for key, value in vars(result).items()
            if key not in left_out
        }
        return self._make(OURS + name, **plain | converted)

    def _person(self, person: Person) -> Any:
        cylinder = self._like('Cylinder', person.cylinder, base=self.point(*person.cylinder.base))
        return self._like(
            'Person', person, position=self.point(*person.position), cylinder=cylinder
        )

    def _array(self, name: str, scene: Scene, **fields: Any) -> Any:
        message = self._make(
            OURS + 'Scene',
            status=SEEING if scene.seeing else BLIND,
            floor_pose=self.pose(scene.floor_pose),
            floor_source=FLOOR_SOURCES.index(scene.floor_source),
            resets=scene.resets,
            fixed=scene.fixed,
        )
        header = self.header(scene.stamp_ns, scene.frame_id)
        return self._make(OURS + name, header=header, scene=message, **fields)


def read_description(message: Any) -> Description:
    grid = Grid(message.grid.sections, message.grid.circles, message.grid.sectors)
    if len(message.descriptors) > MOST_LISTED:
        raise InputError(
            f'{len(message.descriptors)} people are listed; the limit is {MOST_LISTED}'
        )
    descriptors = []
    for item in message.descriptors:
        cells = np.asarray(item.occupancy, np.float32)
        if cells.size != grid.size:
            raise InputError(f'an occupancy of {cells.size} cells does not fit grid {grid}')
        descriptors.append(Descriptor(_person(item.person), cells.reshape(grid.shape)))
    return Description(_scene(message), grid, tuple(descriptors))


def read_report(message: Any) -> Report:
    postures = tuple(
        Posture(
            _person(m.person), m.label, m.confidence, m.frame_label, tuple(m.zones), m.time_on_floor
        )
        for m in message.postures
    )
    zones = tuple(
        Zone(m.name, tuple((p.x, p.y) for p in m.corners), m.ignored, m.resting, m.people, m.label)
        for m in message.zones
    )
    scene = _scene(message)
    return Report(scene, tuple(message.labels), postures, zones, fall_detection=trouble_with(scene))


def read_coverage(m: Any) -> Coverage:
    free_space, signature = np.asarray(m.free_space, np.uint8), np.asarray(m.signature, np.float32)
    if (free_space.size, signature.size) != (prod(SHAPE), prod(SIGNATURE)):
        raise InputError(f'a coverage of {free_space.size} cells does not have our layout')
    pose = read_pose(m.floor_pose.position, m.floor_pose.orientation)
    arrays = free_space.reshape(SHAPE), signature
    trouble = _fall_detection(m.trouble)
    return Coverage(stamp_ns_of(m), m.header.frame_id, pose, *arrays, trouble, m.floor_error)


def read_tracked(message: Any) -> tuple[TrackedPerson, ...]:
    return tuple(
        TrackedPerson(
            m.id, m.seen, read_pose(m.pose.pose.position, m.pose.pose.orientation),
            sqrt(m.pose.covariance[0]), m.facing_confidence, _xyz(m.velocity),
            read_pose(m.box_centre.position, m.box_centre.orientation), _xyz(m.box_size),
            m.label, m.confidence,
        )
        for m in message.people
    )  # fmt: skip


def read_incidents(message: Any) -> tuple[FallDetection, tuple[Incident, ...]]:
    incidents = tuple(
        Incident(
            m.id, _xyz(m.position), m.start.sec * 10**9 + m.start.nanosec, m.seconds, m.cause,
            m.in_sight, m.person_id, tuple(m.zones), tuple(m.raised),
        )
        for m in message.incidents
    )  # fmt: skip
    return _fall_detection(message.fall_detection), incidents


def _fall_detection(m: Any) -> FallDetection:
    if m.status not in get_args(Status):
        raise InputError(f'the status {m.status[:40]!r} is not defined')
    return FallDetection(m.status, m.advice)


def read_event(m: Any) -> Event:
    position, zones = _xyz(m.position), tuple(m.zones)
    return Event(
        m.type, m.person_id, m.label, m.previous_label, m.confidence, position, zones, m.id
    )


def _xyz(point: Any) -> tuple[float, float, float]:
    return point.x, point.y, point.z


def _person(m: Any) -> Person:
    shape = m.cylinder
    cylinder = Cylinder(_xyz(shape.base), shape.height, shape.radius, shape.heading)
    if not all(map(isfinite, (*_xyz(m.position), m.top_height))):
        raise InputError(f'the position or height of person {m.id} is not finite')
    heights = m.top_height, m.support_height
    return Person(m.id, _xyz(m.position), *heights, m.point_count, m.cut, m.seen, cylinder)


def _scene(message: Any) -> Scene:
    scene = message.scene
    if scene.floor_source >= len(FLOOR_SOURCES):
        raise InputError(f'floor_source {scene.floor_source} is not defined')
    return Scene(
        stamp_ns_of(message),
        message.header.frame_id,
        scene.status == SEEING,
        read_pose(scene.floor_pose.position, scene.floor_pose.orientation),
        FLOOR_SOURCES[scene.floor_source],
        scene.resets,
        scene.fixed,
    )
