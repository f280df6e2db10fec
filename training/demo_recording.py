"""Render the demo, a furnished room with two people: python -m training.demo_recording OUT.npz"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from posture_descriptor.depth import Frame
from posture_descriptor.recordings.npz import save_npz
from training.simulator import clutter, furniture
from training.simulator.actor import Actor
from training.simulator.shapes import Part, moved
from training.simulator.snapshots import pinhole
from training.simulator.video import LEVEL, ON_A_WALL, bare_room, render_video


def living_room(seed: int = 3) -> list[Part]:
    rng = np.random.default_rng(seed)
    pieces = [
        furniture.sofa(rng, 3).placed((4.75, 1.1, 0), 180),
        furniture.shelves(rng).placed((5.2, -1.4, 0), 180),
        furniture.cabinet(rng).placed((4.0, -2.65, 0), 90),
        furniture.chair(rng).placed((3.4, 2.0, 0), -120),
    ]
    things = moved(clutter.plant(rng), (5.0, 2.6, 0)) + moved(clutter.lamp(rng), (5.1, -0.3, 0))
    return bare_room() + things + [part for piece in pieces for part in piece.parts]


def two_people() -> Iterator[Frame]:
    resident = Actor((3.6, -1.2), seed=4).stay(1).become('hand_raised', 0.6).stay(1.2)
    resident.become('standing', 0.6).walk_to((3.0, -0.7)).face(110).become('bending').stay(1.2)
    resident.become('standing').stay(1).fall().stay(4)
    visitor = Actor((4.5, 1.2), posture='sitting', stature=1.66, seed=8).stay(4.5)
    visitor.become('standing', at=(4.1, 1.2)).stay(3).walk_to((3.3, 0.75)).face(-110).stay(0.6)
    visitor.become('crouching').stay(1.5)
    return render_video([resident, visitor], things=living_room())


def one_person() -> Iterator[Frame]:
    actor = Actor((3, 0), heading=130).stay(1.5)
    for posture in ('hand_raised', 'bending', 'crouching', 'sitting', 'lying'):
        actor.become(posture).stay(1.5)
    return render_video([actor], viewpoint=LEVEL, segmented=True)


def small_room() -> Iterator[Frame]:
    """Few and small frames, since it is installed with the package."""
    actor = Actor((3.0, -0.4), heading=110, seed=4).stay(1)
    actor.become('hand_raised', 0.6).stay(1.2).become('standing', 0.6).stay(0.8).fall().stay(2.5)
    viewpoint = replace(ON_A_WALL, camera=pinhole(160, 120, 70))
    return render_video([actor], things=living_room(), viewpoint=viewpoint, fps=10)


SCENES = {'two_people': two_people, 'one_person': one_person, 'small_room': small_room}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('out', type=Path)
    parser.add_argument(
        '--scene',
        choices=SCENES,
        default='two_people',
        help='resource/demo.npz is one_person, cut out, and demo_room.npz is small_room',
    )
    options = parser.parse_args()
    options.out.parent.mkdir(parents=True, exist_ok=True)
    save_npz(options.out, list(SCENES[options.scene]()))


if __name__ == '__main__':
    main()
