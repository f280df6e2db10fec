"""The depth image with each person's cylinder and label, and the zones, drawn on it."""

from collections.abc import Mapping

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.drawing import shapes
from posture_descriptor.drawing.shapes import Colour
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.results import Posture, Report

WIDTH = 640
TURN = np.linspace(0, 2 * np.pi, 33)
FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.55
NOTES = {'assumed': 'floor assumed: falls cannot be judged', 'remembered': 'floor remembered'}


def overlay(
    frame: Frame,
    report: Report,
    points: Mapping[int, Array] | None = None,
    to_camera: Pose = IDENTITY,
) -> Array:
    """An RGB image WIDTH across. `points`, by id and in the floor frame, tint the people.
    `to_camera` is the pose of the report's frame in the camera's, if they differ."""
    height = max(1, round(frame.camera.height * WIDTH / frame.camera.width))
    camera = frame.camera.resized(WIDTH, height)
    image = _shaded(frame, camera)
    from_floor = to_camera @ report.scene.floor_pose
    for zone in report.zones:
        colour = shapes.colour_of_zone(zone)
        outline = to_camera.apply(shapes.zone_outline(zone, report.scene))
        # Short pieces, so that an edge which passes behind the camera is still drawn.
        pieces = np.linspace(outline[:, :-1], outline[:, 1:], 24, axis=2).reshape(3, -1)
        if len(pixels := _line(image, camera, pieces, colour)):
            _text(image, zone.name, np.median(pixels, 0), colour)
    for posture in reversed(report.postures):
        if points and posture.person.id in points:
            _tint(image, camera, from_floor.apply(points[posture.person.id]), posture.label)
        _person(image, camera, from_floor, posture)
    note = NOTES.get(report.scene.floor_source) if report.scene.seeing else 'the camera is blind'
    if note:
        _text(image, note, np.array([0, height]), shapes.ZONE_COLOUR)
    return image


def _shaded(frame: Frame, camera: Camera) -> Array:
    depth = frame.cloud(WIDTH * WIDTH // 2).depth
    # Holes flicker and hide the scene, so they take their farthest neighbour.
    depth = np.where(depth > 0, depth, cv2.dilate(depth, np.ones((7, 7), np.uint8)))
    # Shade behind each outline sets furniture off from a wall that is nearly as far.
    behind = depth - cv2.erode(cv2.medianBlur(depth, 3), np.ones((3, 3), np.uint8)) > 0.06 * depth
    grey = np.where(depth > 0, 200 - 20 * depth.clip(0, 7) - 40 * behind, 20).astype(np.uint8)
    sized = cv2.resize(grey, (camera.width, camera.height), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(sized.astype(np.uint8) & 0xFC, cv2.COLOR_GRAY2RGB)


def _tint(image: Array, camera: Camera, points: Array, label: str) -> None:
    mask = np.zeros(image.shape[:2], np.uint8)
    u, v = camera.pixels(points)[1].T
    inside = (u >= 0) & (u < camera.width) & (v >= 0) & (v < camera.height)
    mask[v[inside], u[inside]] = 1
    covered = cv2.dilate(mask, np.ones((5, 5), np.uint8)) > 0
    image[covered] = image[covered] // 3 + np.multiply(shapes.colour_of(label), 0.66).astype(
        np.uint8
    )


def _person(image: Array, camera: Camera, from_floor: Pose, posture: Posture) -> None:
    cylinder, colour = posture.person.cylinder, shapes.colour_of(posture.label)
    base = np.array(cylinder.base)[:, None]
    ring = base + cylinder.radius * np.array([np.cos(TURN), np.sin(TURN), 0 * TURN])
    for rise in (0, cylinder.height):
        _line(image, camera, from_floor.apply(ring + np.array([[0], [0], [rise]])), colour)
    for side in cylinder.heading + np.array([-0.5, 0.5]) * np.pi:
        foot = base + cylinder.radius * np.array([[np.cos(side)], [np.sin(side)], [0]])
        edge = foot + np.outer((0, 0, 1), np.linspace(0, cylinder.height, 8))
        _line(image, camera, from_floor.apply(edge), colour)
    above = from_floor.apply(base + np.array([[0], [0], [posture.person.top_height + 0.15]]))
    for pixel in camera.pixels(above)[1]:
        _text(image, shapes.caption(posture), pixel, colour)


def _line(image: Array, camera: Camera, points: Array, colour: Colour) -> Array:
    """Draws what is in front of the camera, and gives those of its pixels that are in the image."""
    ahead, pixels = camera.pixels(points)
    runs = np.split(pixels, np.flatnonzero(np.diff(ahead) > 1) + 1)
    cv2.polylines(image, [run for run in runs if len(run)], False, colour, 1, cv2.LINE_AA)
    return np.asarray(pixels[((pixels >= 0) & (pixels < (camera.width, camera.height))).all(1)])


def _text(image: Array, text: str, middle: Array, colour: Colour) -> None:
    (width, height), descent = cv2.getTextSize(text, FONT, FONT_SCALE, 1)
    x = int(np.clip(middle[0] - width / 2, 4, max(4, image.shape[1] - width - 4)))
    y = int(np.clip(middle[1], height + 4, image.shape[0] - descent - 4))
    cv2.rectangle(
        image, (x - 4, y - height - 4), (x + width + 4, y + descent + 2), (20, 20, 20), -1
    )
    cv2.putText(image, text, (x, y), FONT, FONT_SCALE, colour, 1, cv2.LINE_AA)
