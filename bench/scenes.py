"""Simulated recordings for timing, of a room that nothing was tuned to. They are kept in out/."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from posture_descriptor import Frame, open_recording
from posture_descriptor.recordings.npz import save_npz
from training.demo_recording import living_room
from training.simulator.actor import Actor
from training.simulator.snapshots import pinhole
from training.simulator.video import ON_A_WALL, render_video

KEPT_IN = Path(__file__).parents[1] / 'out' / 'bench'
SIZES = ((320, 240), (640, 480), (1280, 720))
CROWDS = (0, 1, 5)
FPS, CLIP_SECONDS = 30, 3.0


def busy_room(width: int, height: int, people: int, seconds: float) -> Iterator[Frame]:
    """People who never stop moving, at 30 fps: a short clip, played forwards and backwards."""
    frames = _rendered(width, height, people)
    there_and_back = frames + frames[-2:0:-1]
    for index in range(round(seconds * FPS)):
        yield replace(there_and_back[index % len(there_and_back)], stamp_ns=index * 10**9 // FPS)


@cache
def _rendered(width: int, height: int, people: int) -> list[Frame]:
    path = KEPT_IN / f'room_{width}x{height}_{people}.npz'
    if not path.exists():
        viewpoint = replace(ON_A_WALL, camera=pinhole(width, height, 70 if width < 1000 else 86))
        frames = render_video(
            _actors()[:people],
            things=living_room(11),
            viewpoint=viewpoint,
            seconds=CLIP_SECONDS,
            fps=FPS,
        )
        KEPT_IN.mkdir(parents=True, exist_ok=True)
        save_npz(path, list(frames))
    return list(open_recording(path))


def _actors() -> list[Actor]:
    return [
        Actor((3.0, -0.4), heading=90, seed=21).walk_to((3.0, 0.5), 0.6).become('bending', 1.3),
        Actor((3.6, -1.8), seed=22).become('hand_raised', 1.5).become('standing', 1.5),
        Actor((4.2, -0.9), stature=1.6, seed=23).become('crouching', 1.5).become('standing', 1.5),
        Actor((2.6, 1.3), heading=0, stature=1.85, seed=24).walk_to((3.9, 1.3), 0.45),
        Actor((4.5, 0.4), posture='sitting', seed=25).stay(1).become('standing', 2, (4.2, 0.4)),
    ]
