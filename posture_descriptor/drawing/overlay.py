"""The room, with each person and their label, and the zones, drawn on it."""

from collections.abc import Mapping

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.drawing import shapes
from posture_descriptor.drawing.room import room_picture
from posture_descriptor.drawing.shapes import Colour
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.results import Posture, Report

WIDTH = 640
_TURN = np.linspace(0, 2 * np.pi, 33)
RING = 0.3 * np.array([np.cos(_TURN), np.sin(_TURN), 0 * _TURN])  # on the floor under each person
FONT, FONT_SCALE, INK = cv2.FONT_HERSHEY_SIMPLEX, 0.55, (20, 20, 20)
NOTES = {'assumed': 'floor assumed: falls cannot be judged', 'remembered': 'floor remembered'}


def overlay(
    frame: Frame,
    report: Report,
    points: Mapping[int, Array] | None = None,
    to_camera: Pose = IDENTITY,
    free_space: Array | None = None,
) -> Array:
    """An RGB image WIDTH across. `points`, by id and in the floor frame, tint the people.
    `to_camera` is the pose of the report's frame in the camera's, if they differ."""
    camera, from_floor = drawn_camera(frame), to_camera @ report.scene.floor_pose
    pose = None if report.scene.floor_source == 'assumed' else from_floor.inverse
    image = room_picture(frame, camera, pose, free_space)
    for zone in report.zones:
        colour = shapes.colour_of_zone(zone)
        outline = to_camera.apply(shapes.zone_outline(zone, report.scene))
        # Short pieces, so that an edge which passes behind the camera is still drawn.
        pieces = np.linspace(outline[:, :-1], outline[:, 1:], 24, axis=2).reshape(3, -1)
        if len(pixels := _line(image, camera, pieces, colour)):
            _text(image, zone.name, np.median(pixels, 0), colour)
    for posture in reversed(report.postures):
        _person(image, camera, from_floor, posture, (points or {}).get(posture.person.id))
    note = NOTES.get(report.scene.floor_source) if report.scene.seeing else 'the camera is blind'
    if note:
        _text(image, note, np.array([0, camera.height]), shapes.ZONE_COLOUR)
    return image


def drawn_camera(frame: Frame) -> Camera:
    height = max(1, round(frame.camera.height * WIDTH / frame.camera.width))
    return frame.camera.resized(WIDTH, height)


def _person(
    image: Array, camera: Camera, from_floor: Pose, posture: Posture, points: Array | None
) -> None:
    base, colour = np.array(posture.person.cylinder.base)[:, None], shapes.colour_of(posture.label)
    stem = from_floor.apply(base + np.outer((0, 0, 1), (0, posture.person.top_height + 0.15)))
    _line(image, camera, from_floor.apply(base + RING), colour)
    if points is None:
        _line(image, camera, stem, colour)
    else:
        _tint(image, camera.pixels(from_floor.apply(points))[1], colour)
    for pixel in camera.pixels(stem[:, 1:])[1]:
        _text(image, shapes.caption(posture), pixel, colour)


def _tint(image: Array, pixels: Array, colour: Colour) -> None:
    u, v = pixels.T
    inside = (u >= 0) & (u < image.shape[1]) & (v >= 0) & (v < len(image))
    if inside.any():
        u, v = u[inside], v[inside]
        left, top = max(u.min() - 3, 0), max(v.min() - 3, 0)
        patch = image[top : v.max() + 4, left : u.max() + 4]
        mask: Array = np.zeros(patch.shape[:2], np.uint8)
        mask[v - top, u - left] = 1
        mask = cv2.blur(cv2.dilate(mask, np.ones((5, 5), np.uint8)), (5, 5))
        tinted = cv2.transform(patch, np.outer(colour, np.full(3, 1 / 600)))
        patch[:] = cv2.copyTo(tinted, mask, patch.copy())


def _line(image: Array, camera: Camera, points: Array, colour: Colour) -> Array:
    """Draws what is in front of the camera, and gives those of its pixels that are in the image."""
    ahead, pixels = camera.pixels(points)
    runs = np.split(pixels, np.flatnonzero(np.diff(ahead) > 1) + 1)
    cv2.polylines(image, [run for run in runs if len(run)], False, colour, 2, cv2.LINE_AA)
    return np.asarray(pixels[((pixels >= 0) & (pixels < (camera.width, camera.height))).all(1)])


def _text(image: Array, text: str, middle: Array, colour: Colour) -> None:
    (width, height), descent = cv2.getTextSize(text, FONT, FONT_SCALE, 1)
    x = int(np.clip(middle[0] - width / 2, 6, max(6, image.shape[1] - width - 6)))
    y = int(np.clip(middle[1], height + 4, image.shape[0] - descent - 4))
    cv2.rectangle(image, (x - 6, y - height - 4), (x + width + 6, y + descent + 2), colour, -1)
    cv2.putText(image, text, (x, y), FONT, FONT_SCALE, INK, 1, cv2.LINE_AA)
