"""Judges the images themselves: what they show of the floor, and whether they can be trusted."""

from collections.abc import Sequence
from math import atan, degrees
from typing import NamedTuple

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Camera, Frame
from posture_descriptor.events.coverage import CELL, LOW, SHAPE, Probes, furniture_in, signature_of
from posture_descriptor.events.fall_detection import FLOOR_UNKNOWN
from posture_descriptor.geometry import Pose
from posture_descriptor.people.detections import View
from posture_descriptor.results import WATCHING, Coverage, FallDetection, Scene

EVERY = 0.45  # seconds
NO_READING = 1000.0
FROZEN_AFTER = 3.0  # seconds
FEWEST_PIXELS, NARROWEST, WIDEST = 80 * 60, 25, 150  # and degrees across
OFF_CENTRE = 0.2  # share of the image that no lens's principal point is from its middle
OUT_OF_REACH = 6.0  # metres
SMALLEST_FLOOR = 1.2  # square metres in which someone who falls would show
CLOSE, SUNKEN = 0.9, 0.15  # metres to what fills the view, and the share under the floor

FROZEN = FallDetection(
    'frozen',
    'the camera sends the same image again and again: restart its driver, '
    'or give a simulated camera some noise',
)
BLOCKED = FallDetection(
    'blocked', 'the camera sees too little of the floor: turn it to the room, or clear its view'
)


class Look(NamedTuple):
    """What one camera made of one frame."""

    number: int
    frame: Frame
    view: View
    pose: Pose  # of the camera in the floor frame


class ViewMonitor:
    def __init__(self, *, segmented: bool) -> None:
        self._segmented = segmented
        self._probes: dict[int, Probes] = {}
        self._images: dict[int, tuple[Array, float]] = {}  # and since when they are the same
        self._last: tuple[float, tuple[object, ...], Coverage] | None = None

    def coverage(self, looks: Sequence[Look], scene: Scene, now: float) -> Coverage:
        """The same object until the next is due."""
        state = scene.seeing, scene.floor_source == 'assumed'
        if self._last is None or now - self._last[0] >= EVERY or state != self._last[1]:
            self._last = now, state, self._measure(looks, scene, now)
        return self._last[2]

    def _measure(self, looks: Sequence[Look], scene: Scene, now: float) -> Coverage:
        free, unhidden = np.zeros((2, *SHAPE), np.uint8)
        seeing = [look for look in looks if look.view.seeing]
        for look in seeing:
            own_free, own_unhidden = self._probe(look)
            free |= own_unhidden if self._segmented else own_free
            unhidden |= own_unhidden
            cloud = look.view.cloud
            free |= furniture_in(look.pose.apply(cloud.points(np.flatnonzero(cloud.valid)[::3])))
        first = looks[0].view
        heights = first.floor.heights(first.cloud.depth, first.cloud.rays)
        troubles = [
            *(_misconfiguration(look.frame) for look in looks),
            *(FROZEN for look in seeing if self._same_for(look, now) >= FROZEN_AFTER),
        ]
        if seeing and not self._segmented:
            troubles.append(_obstruction(seeing, scene, heights, unhidden))
        trouble = next(filter(None, troubles), WATCHING)
        signature = signature_of(first.cloud, heights, first.label_image > 0)
        error = first.floor_error if scene.floor_source == 'assumed' else 0.0
        return Coverage(
            scene.stamp_ns, scene.frame_id, scene.floor_pose, free, signature, trouble, error
        )

    def _probe(self, look: Look) -> tuple[Array, Array]:
        camera, cloud = look.frame.camera, look.view.cloud
        fitting = camera, round((camera.fx * camera.fy) ** 0.5 / cloud.focal), look.pose
        if look.number not in self._probes or not self._probes[look.number].fit(*fitting):
            self._probes[look.number] = Probes(*fitting)
        # Each probe stands for its cell, so it takes the nearest reading to its sides. Not those
        # above and below, where the floor itself comes nearer.
        kernel = np.ones((5, 1) if (look.view.floor.quarters or 0) % 2 else (1, 5), np.uint8)
        nearest = cv2.erode(cloud.filled(NO_READING), kernel)
        filled = nearest * (nearest < NO_READING)
        return self._probes[look.number].look(filled)

    def _same_for(self, look: Look, now: float) -> float:
        """A real sensor's noise changes each image, however still the room."""
        depth = look.view.cloud.depth
        last, since = self._images.get(look.number, (depth, now))
        self._images[look.number] = depth, since if np.array_equal(last, depth) else now
        is_blank = not depth.any()  # as is segmented depth with nobody in it
        return 0.0 if is_blank else now - self._images[look.number][1]


def _obstruction(
    looks: Sequence[Look], scene: Scene, heights: Array, unhidden: Array
) -> FallDetection | None:
    clouds = [look.view.cloud for look in looks]
    if all(np.count_nonzero(x.depth > CLOSE) < np.count_nonzero(x.valid) / 2 for x in clouds):
        return BLOCKED
    if scene.floor_source == 'assumed':
        return None
    if scene.floor_source != 'seen' and looks[0].number == 0:
        # Nothing lies under a true floor, so the camera has turned since, or was given wrongly.
        sunken = heights < -0.15 - 0.05 * clouds[0].depth
        if np.count_nonzero(sunken) > SUNKEN * np.count_nonzero(clouds[0].valid):
            return FLOOR_UNKNOWN
    return BLOCKED if np.count_nonzero(unhidden & LOW) * CELL**2 < SMALLEST_FLOOR else None


def _misconfiguration(frame: Frame) -> FallDetection | None:
    advice = _lens_fault(frame.camera) or _unit_fault(frame)
    return FallDetection('misconfigured', advice) if advice else None


def _lens_fault(camera: Camera) -> str:
    size = f'{camera.width}x{camera.height}'
    if camera.width * camera.height < FEWEST_PIXELS:
        return f'images of {size} are too small to show a person: set the camera to 160x120 or more'
    angle = degrees(2 * atan(max(camera.width / camera.fx, camera.height / camera.fy) / 2))
    offset = max(abs(camera.cx / camera.width - 0.5), abs(camera.cy / camera.height - 0.5))
    if camera.cropped or (offset <= OFF_CENTRE and NARROWEST < angle < WIDEST):
        return ''
    return (
        f'the intrinsics cannot be those of an image of {size}, since the principal point is at '
        f'{camera.cx:.0f}, {camera.cy:.0f} and the view {angle:.0f} degrees wide: check camera_info'
    )


def _unit_fault(frame: Frame) -> str:
    readings = frame.readings()
    if len(readings) and readings[len(readings) // 10] > OUT_OF_REACH:
        return (
            f'nearly all the depth is beyond {OUT_OF_REACH:.0f} m: move the camera nearer or, if '
            'that is not so, set depth_unit to the metres in one step of its values'
        )
    return ''
