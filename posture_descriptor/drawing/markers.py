"""RViz markers: each person's box, facing and caption, the zones, and the incidents."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from posture_descriptor.drawing import shapes
from posture_descriptor.drawing.shapes import Colour
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.outputs.messages import MessageWriter
from posture_descriptor.results import (
    WATCHING,
    Incident,
    Posture,
    Report,
    Scene,
    TrackedPerson,
    Zone,
)

ARROW, CUBE, CYLINDER, LINE_STRIP, TEXT, DELETE_ALL = 0, 1, 3, 4, 9, 3  # of Marker
TEXT_HEIGHT, LINE_WIDTH, DISC = 0.18, 0.02, (1.6, 1.6, 0.01)  # metres
SPACE = 0.35  # of the text's height: RViz takes the width of a space from scale.x
LIFETIME = 2  # seconds, so that people do not outlive a dead camera
ALARM_COLOUR = 255, 60, 60


class MarkerWriter(MessageWriter):
    def marker_array(self, report: Report, people: Sequence[TrackedPerson] = ()) -> Any:
        scene = report.scene
        markers = [self._make('visualization_msgs/msg/Marker', action=DELETE_ALL)]
        for person in people:
            markers += self._body(person)
        for posture in report.postures:
            markers.append(self._caption(posture, scene))
        for number, zone in enumerate(report.zones):
            markers += self._zone(number, zone, scene)
        for number, incident in enumerate(report.incidents):
            markers += self._incident_markers(number, incident, scene)
        if report.fall_detection != WATCHING:
            text, place = f'not watching: {report.fall_detection.status}', _above(scene, 2, 0, 2.2)
            markers.append(self._text('status', 0, place, text, ALARM_COLOUR))
        header = self.header(scene.stamp_ns, scene.frame_id)
        for marker in markers:
            marker.header = header
        return self._make('visualization_msgs/msg/MarkerArray', markers=markers)

    def _body(self, person: TrackedPerson) -> list[Any]:
        colour, key = shapes.colour_of(person.label), person.id
        arrow = person.box_size[0] / 2 + 0.4, 0.05, 0.05
        return [
            self._marker('boxes', key, CUBE, person.box_centre, person.box_size, colour, 0.35),
            self._marker(
                'facing', key, ARROW, person.pose, arrow, colour, person.facing_confidence
            ),
        ]

    def _caption(self, posture: Posture, scene: Scene) -> Any:
        person = posture.person
        place = _above(scene, *person.cylinder.base[:2], person.top_height + TEXT_HEIGHT)
        colour = shapes.colour_of(posture.label)
        return self._text('labels', person.id, place, shapes.caption(posture), colour)

    def _incident_markers(self, number: int, incident: Incident, scene: Scene) -> list[Any]:
        x, y, _ = scene.floor_pose.inverse.apply(np.array(incident.position))
        text = (
            f'{incident.cause}, {incident.seconds:.0f} s{"" if incident.in_sight else ", hidden"}'
        )
        return [
            self._marker(
                'incidents', number, CYLINDER, _above(scene, x, y, 0), DISC, ALARM_COLOUR, 0.4
            ),
            self._text('incident_names', number, _above(scene, x, y, 1.2), text, ALARM_COLOUR),
        ]

    def _zone(self, number: int, zone: Zone, scene: Scene) -> list[Any]:
        outline, colour = shapes.zone_outline(zone, scene), shapes.colour_of_zone(zone)
        edge = self._marker('zones', number, LINE_STRIP, IDENTITY, (LINE_WIDTH, 0, 0), colour)
        edge.points = [self.point(*corner) for corner in outline.T]
        middle = Pose(IDENTITY.rotation, outline[:, :-1].mean(1))
        return [edge, self._text('zone_names', number, middle, zone.name, colour)]

    def _text(self, group: str, number: int, pose: Pose, text: str, colour: Colour) -> Any:
        size = SPACE * TEXT_HEIGHT, 0, TEXT_HEIGHT
        marker = self._marker(group, number, TEXT, pose, size, colour)
        marker.text = text
        return marker

    def _marker(
        self,
        group: str,
        number: int,
        kind: int,
        pose: Pose,
        size: tuple[float, float, float],
        colour: Colour,
        opacity: float = 1.0,
    ) -> Any:
        r, g, b = (part / 255 for part in colour)
        return self._make(
            'visualization_msgs/msg/Marker',
            ns=group,
            id=number,
            type=kind,
            pose=self.pose(pose),
            scale=self.vector(*size),
            color=self._make('std_msgs/msg/ColorRGBA', r=r, g=g, b=b, a=float(opacity)),
            lifetime=self._make('builtin_interfaces/msg/Duration', sec=LIFETIME),
        )


def _above(scene: Scene, x: float, y: float, height: float) -> Pose:
    return scene.floor_pose @ Pose(IDENTITY.rotation, np.array([x, y, height], float))
