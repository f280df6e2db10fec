"""The colours, captions and outlines that the overlay and the RViz markers share."""

from zlib import crc32

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import IDENTITY
from posture_descriptor.results import UNKNOWN, Posture, Scene, Zone

Colour = tuple[int, int, int]  # red, green, blue

COLOURS = {
    'standing': (86, 180, 233),
    'sitting': (0, 190, 140),
    'lying': (240, 100, 40),
    'bending': (240, 228, 66),
    'crouching': (220, 130, 190),
    'hand_raised': (240, 170, 30),
    UNKNOWN: (165, 140, 255),
}
ZONE_COLOUR, IGNORED_COLOUR = (255, 255, 255), (150, 150, 150)


def colour_of(label: str) -> Colour:
    """A user's own label borrows one of the shipped labels' colours."""
    return COLOURS.get(label) or list(COLOURS.values())[crc32(label.encode()) % (len(COLOURS) - 1)]


def colour_of_zone(zone: Zone) -> Colour:
    return IGNORED_COLOUR if zone.ignored else ZONE_COLOUR


def caption(posture: Posture) -> str:
    floor = f', {posture.time_on_floor:.0f} s on the floor' if posture.time_on_floor >= 1 else ''
    return f'{posture.person.id} {posture.label}{floor}'


def zone_outline(zone: Zone, scene: Scene) -> Array:
    """3 x corners on the floor, in the scene's frame; the first corner is repeated at the end."""
    level = scene.floor_pose.position[2] if scene.fixed else 0.0
    corners = np.array([(x, y, level) for x, y in (*zone.corners, zone.corners[0])]).T
    return (IDENTITY if scene.fixed else scene.floor_pose).apply(corners)
