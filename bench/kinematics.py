"""Velocity, facing and the head's end, against the truth: python -m bench.kinematics"""

import argparse
from cmath import phase
from collections.abc import Iterator
from dataclasses import replace
from math import degrees
from pathlib import Path

import numpy as np

from bench.accuracy import DATA
from posture_descriptor import Describer, DescribeSettings, Grid, Kinematics, open_recording
from posture_descriptor.results import TrackedPerson
from training.simulator.shapes import turn
from training.simulator.stage import Stage

SEEN_FOR = 0.5  # seconds before a person is scored, since no velocity shows at first sight


def tracked(stage: Stage, rest: float) -> Iterator[tuple[float, TrackedPerson]]:
    """Each frame's time and its nearest person, in the simulator's own frame."""
    describer, kinematics, stage.has_tf = Describer(Grid()), Kinematics(), True
    for frame, mounting in stage.frames(rest):
        people = kinematics.update(describer.describe(frame, mounting))
        time = frame.stamp_ns / 1e9
        truth = stage.actors[0].figure(time).centre
        near = [p for p in people if p.seen and np.hypot(*(p.pose.position - truth)[:2]) < 0.6]
        if near and time >= SEEN_FOR:
            yield time, near[0]


def angle_to(person: TrackedPerson, way: complex) -> float:
    return abs(degrees(phase(complex(*person.pose.rotation[:2, 0]) / way)))


def walker(seed: int, driving: bool) -> Iterator[tuple[float, float]]:
    """The errors of velocity and facing, as someone walks a curve at 0.4 to 1.3 m/s."""
    stage = Stage(seed, 'walker', robot=driving)
    rng, still, stage.fps = stage.rng, stage.viewpoint, 15
    speed, course, bend = rng.uniform(0.4, 1.3), rng.uniform(0, 360), rng.uniform(-25, 25)
    start = stage.spot - 1.4 * turn('z', course + bend)[:, 0]
    actor = stage.actor(start, course).walk_on(2.8, bend, speed)
    if driving:
        forward, turning = rng.uniform(0.1, 0.4), rng.uniform(-6, 6)
        stage.moving = lambda time: replace(
            still, position=np.add(still.position, (forward * (time - 3), 0, 0)), yaw=turning * time
        )
    for time, person in tracked(stage, rest=0):
        if time < actor.duration - 0.05:
            truth = complex(*(actor.place_at(time + 0.01) - actor.place_at(time))[:2]) / 0.01
            yield abs(complex(*person.velocity[:2]) - truth), angle_to(person, truth)


def head_end(seed: int) -> bool | None:
    """None if they are not found."""
    stage = Stage(seed, 'lying')
    actor, stage.fps = stage.actor(stage.spot).stay(0.6), 6
    actor.become('lying', 1.5, pose=stage.pose('lying')).stay(1)
    last = [person for time, person in tracked(stage, rest=0) if time > actor.duration - 0.3]
    return angle_to(last[-1], -complex(*actor.ahead[:2])) < 90 if last else None


def facing_the_camera(paths: list[Path]) -> list[bool]:
    """For each frame in which a cut-out person is upright."""
    right = []
    for path in paths:
        describer, kinematics = Describer(Grid(), DescribeSettings(segmented=True)), Kinematics()
        for description in map(describer.describe, open_recording(path)):
            for person, item in zip(
                kinematics.update(description), description.descriptors, strict=True
            ):
                if item.person.top_height > 0.9 * item.person.cylinder.height / 1.25:
                    way = person.pose.rotation[:, 0]  # in the optical frame
                    right.append(abs(degrees(np.arctan2(way[0], -way[2]))) <= 30)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--scenes', type=int, default=60, help='of each kind')
    parser.add_argument('--seed', type=int, default=1000, help='the first; lower ones tuned it')
    parser.add_argument('--data', type=Path, default=DATA, help='holds msr_action3d and utd_mhad')
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.scenes)
    for name, driving in ('fixed', False), ('driving', True):
        speeds, angles = np.array([row for seed in seeds for row in walker(seed, driving)]).T
        print(
            f'{name} camera, {len(speeds)} frames: velocity within 0.15 m/s: '
            f'{np.mean(speeds <= 0.15):.1%}, facing within 25 degrees: {np.mean(angles <= 25):.1%}'
        )
    ends = [head_end(seed) for seed in seeds]
    print(f"the head's end is right for {ends.count(True)} of {len(ends)} people lying")
    for name in ('msr_action3d', 'utd_mhad') if options.data.is_dir() else ():
        right = facing_the_camera(sorted((options.data / name).glob('*.npz'))[::5])
        print(f'{name}: within 30 degrees of the camera in {np.mean(right):.1%}')


if __name__ == '__main__':
    main()
