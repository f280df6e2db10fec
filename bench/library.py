"""CPU time of the library's calls, for bench.speed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import sin
from time import process_time

from bench.reference import Timer
from bench.scenes import CROWDS, FPS, SIZES, busy_room
from posture_descriptor import Classifier, Describer, DescribeSettings, Frame, Kinematics, Model
from posture_descriptor.drawing.overlay import overlay
from training.demo_recording import living_room
from training.simulator.actor import Actor
from training.simulator.snapshots import pinhole
from training.simulator.video import LEVEL, ON_A_WALL, render_video

SECONDS = 12
VGA = pinhole(640, 480, 70)


def depth_to_label(
    frames: Iterable[Frame], *, draw: bool = False, track: bool = False, **settings: bool
) -> Timer:
    model, frames = Model.load(), list(frames)

    def timer() -> float:
        start = process_time()
        describer = Describer(model.grid, DescribeSettings(**settings))
        classifier, kinematics = Classifier(model), Kinematics()
        for frame in frames:
            description = describer.describe(frame)
            report = classifier.classify(description)
            if track:
                kinematics.update(description)
            if draw:
                overlay(frame, report, description.points)
        return 1000 * (process_time() - start) / len(frames)

    return timer


def cut_out() -> Iterator[Frame]:
    actor = Actor((3, 0), heading=130).become('hand_raised').become('bending').become('sitting')
    return render_video([actor], viewpoint=replace(LEVEL, camera=VGA), segmented=True, fps=FPS)


def from_a_robot() -> Iterator[Frame]:
    def viewpoint(time: float):
        return replace(ON_A_WALL, camera=VGA, position=(0.2 * time, 0, 1.2), yaw=12 * sin(time))

    actor = Actor((3.4, -0.5)).walk_to((3.4, 0.5), 0.5).become('crouching', 1.5).become('standing')
    return render_video([actor], things=living_room(11), viewpoint=viewpoint, fps=FPS)


def timers() -> Iterator[tuple[str, Timer]]:
    for width, height in SIZES:
        for people in CROWDS:
            frames = busy_room(width, height, people, SECONDS)
            yield f'{width}x{height}, {people} people', depth_to_label(frames)
    for people in CROWDS[1:]:
        frames = busy_room(640, 480, people, 10 * SECONDS)
        yield f'640x480, {people} people, ten times as long', depth_to_label(frames)
    room = busy_room(640, 480, 1, SECONDS)
    yield '640x480, 1 person, with kinematics', depth_to_label(room, track=True)
    yield '640x480, 1 person, moving camera', depth_to_label(from_a_robot())
    yield (
        '640x480, 1 person, every_frame',
        depth_to_label(busy_room(640, 480, 1, SECONDS), every_frame=True),
    )
    yield '640x480, 1 person, at 10 fps', depth_to_label(list(busy_room(640, 480, 1, SECONDS))[::3])
    yield '640x480, 1 person, segmented', depth_to_label(cut_out(), segmented=True)
    yield (
        '640x480, 1 person, with the overlay',
        depth_to_label(busy_room(640, 480, 1, 3), draw=True),
    )
