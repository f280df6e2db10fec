"""RViz markers: each person's cylinder and label, and the zones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from posture_descriptor.drawing import shapes
from posture_descriptor.drawing.shapes import Colour
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.outputs.messages import MessageWriter
from posture_descriptor.results import Posture, Report, Scene, Zone

CYLINDER, LINE_STRIP, TEXT, DELETE_ALL = 3, 4, 9, 3  # constants of visualization_msgs/Marker
TEXT_HEIGHT, LINE_WIDTH = 0.18, 0.02  # metres
LIFETIME = 2  # seconds, so that people do not outlive a dead camera


class MarkerWriter:
    """`make(type_name, **fields)` builds one message."""

    def __init__(self, make: Callable[..., Any]) -> None:
        self._make, self._writer = make, MessageWriter(make)

    def marker_array(self, report: Report) -> Any:
        scene = report.scene
        header = self._writer.header(scene.stamp_ns, scene.frame_id)
        markers = [self._make('visualization_msgs/msg/Marker', action=DELETE_ALL)]
        for number, posture in enumerate(report.postures):
            markers += self._person(number, posture, scene)
        for number, zone in enumerate(report.zones):
            markers += self._zone(number, zone, scene)
        for marker in markers:
            marker.header = header
        return self._make('visualization_msgs/msg/MarkerArray', markers=markers)

    def _person(self, number: int, posture: Posture, scene: Scene) -> list[Any]:
        cylinder, colour = posture.person.cylinder, shapes.colour_of(posture.label)
        middle, above = (
            scene.floor_pose @ Pose(IDENTITY.rotation, np.add(cylinder.base, (0, 0, height)))
            for height in (cylinder.height / 2, posture.person.top_height + TEXT_HEIGHT)
        )
        size = (2 * cylinder.radius, 2 * cylinder.radius, cylinder.height)
        return [
            self._marker('cylinders', number, CYLINDER, middle, size, colour, opacity=0.25),
            self._text('labels', number, above, shapes.caption(posture), colour),
        ]

    def _zone(self, number: int, zone: Zone, scene: Scene) -> list[Any]:
        outline, colour = shapes.zone_outline(zone, scene), shapes.colour_of_zone(zone)
        edge = self._marker('zones', number, LINE_STRIP, IDENTITY, (LINE_WIDTH, 0, 0), colour)
        edge.points = [self._writer.point(*corner) for corner in outline.T]
        middle = Pose(IDENTITY.rotation, outline[:, :-1].mean(1))
        return [edge, self._text('zone_names', number, middle, zone.name, colour)]

    def _text(self, group: str, number: int, pose: Pose, text: str, colour: Colour) -> Any:
        marker = self._marker(group, number, TEXT, pose, (0, 0, TEXT_HEIGHT), colour)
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
        (x, y, z), (r, g, b) = map(float, size), (part / 255 for part in colour)
        return self._make(
            'visualization_msgs/msg/Marker',
            ns=group,
            id=number,
            type=kind,
            pose=self._writer.pose(pose),
            scale=self._make('geometry_msgs/msg/Vector3', x=x, y=y, z=z),
            color=self._make('std_msgs/msg/ColorRGBA', r=r, g=g, b=b, a=opacity),
            lifetime=self._make('builtin_interfaces/msg/Duration', sec=LIFETIME),
        )
