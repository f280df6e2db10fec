"""Render the room of `posture-descriptor watch --demo`: python -m training.watch_demo"""

from dataclasses import replace

import cv2
import numpy as np

from posture_descriptor.recordings.demo import FPS, PATH
from training.simulator import clutter, furniture
from training.simulator.actor import Actor
from training.simulator.render import Mesh, render
from training.simulator.shapes import moved
from training.simulator.snapshots import pinhole
from training.simulator.video import ON_A_WALL, bare_room

VIEW = replace(ON_A_WALL, camera=pinhole(320, 240, 70), position=(0, 0, 2.0), pitch=22)
STEP = 4  # millimetres, which compress better than one


def main() -> None:
    rng = np.random.default_rng(2)
    bed = furniture.bed(rng).placed((4.4, 1.45, 0), 180)
    pieces = [
        bed,
        furniture.shelves(rng).placed((5.2, -1.5, 0), 180),
        furniture.cabinet(rng).placed((4.0, -2.65, 0), 90),
    ]
    things = moved(clutter.plant(rng), (5.0, -0.4, 0)) + [p for it in pieces for p in it.parts]
    room, seat = Mesh(bare_room() + things), min(bed.spots[-2:], key=lambda s: s[0][1]).position
    beside, start = (seat[0], seat[1] - 0.55), (3.9, -1.3)
    actor = Actor(start, heading=150, seed=4).stay(1.5).walk_to(beside).face(-90)
    actor.become('sitting', at=seat * (1, 1, 0)).stay(4).become('standing', at=beside)
    actor.walk_to((2.9, -0.4)).face(110).stay(1).fall().stay(7).become('crouching', 1.5)
    actor.become('standing').stay(1).walk_to(start).face(150).stay(5)

    def depth(*meshes: Mesh) -> np.ndarray:
        metres = render([room, *meshes], VIEW).depth.clip(0, 20)
        return (metres * 1000 / STEP).round().astype(np.uint16) * STEP

    empty, boxes, changes = depth(), [], {}
    for index in range(round(actor.duration * FPS)):
        image = depth(Mesh(actor.figure(index / FPS).parts))
        image *= image != empty
        boxes.append(cv2.boundingRect((image > 0).view(np.uint8)))
        x, y, width, height = boxes[-1]
        changes[f'change_{index}'] = image[y : y + height, x : x + width]
    np.savez_compressed(PATH, room=empty, k=VIEW.camera.matrix, boxes=boxes, **changes)


if __name__ == '__main__':
    main()
