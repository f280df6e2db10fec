"""Coats, wheelchairs, crowds and beds in simulated rooms: python -m bench.tracking"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from bench.accuracy import played
from posture_descriptor import Frame
from posture_descriptor.results import Report
from training.simulator import aids, bedding, figures, furniture, poses
from training.simulator.actor import Actor
from training.simulator.episodes import falling
from training.simulator.render import Mesh, render
from training.simulator.shapes import Part, moved, turn
from training.simulator.snapshots import parts_of
from training.simulator.stage import Stage

FIRST_SEED = 5000  # training uses none of these rooms
APART = 0.5  # metres that people who cross keep between them


def rendered(
    stage: Stage, scene: object, moves_for: float, rest: float, fps: float = 8
) -> Iterator[Frame]:
    """`scene` gives the people and the things at a time. At rest there are two frames a second."""
    room, view = Mesh(stage.things), stage.viewpoint
    for time in (*np.arange(0, moves_for, 1 / fps), *np.arange(moves_for, moves_for + rest, 0.5)):
        if time <= moves_for:
            people, things = scene(time)
            parts = parts_of(people) + things
            picture = render([room, Mesh(parts)] if parts else [room], view)
        depth = stage.sensor.capture(stage.rng, picture, view.camera.fx, stage.seed).depth
        yield Frame(depth, view.camera, round(time * 1e9))


def alarmed(seen: Iterable[Report]) -> bool:
    return any(event.type in ('fall', 'on_floor') for report in seen for event in report.events)


def dropped_coat(seed: int) -> Iterator[Frame]:
    """Someone drops it at their feet, and leaves."""
    stage = Stage(seed, 'coat')
    actor, rng = stage.arrival(), stage.rng
    place = actor.place + 0.5 * turn('z', rng.uniform(0, 360))[:, 0]
    coat = moved(bedding.dropped_clothes(rng), place, turn('z', rng.uniform(0, 360)))
    drop = falling(coat, actor.duration)
    actor.stay(0.7).walk_to((0.3, rng.choice([-2.2, 2.2])), 1.4)
    return rendered(
        stage, lambda time: ([actor.figure(time)], drop(time)), actor.duration + 0.5, 35
    )


def wheelchair(seed: int) -> tuple[Iterator[Frame], float]:
    """Someone rolls up, waits, and falls out forwards at the time that is also given."""
    stage = Stage(seed, 'wheelchair')
    rng, heading = stage.rng, stage.rng.uniform(0, 360)
    way, stature = turn('z', heading), rng.uniform(1.5, 1.9)
    pose = poses.sitting(rng, (aids.SEAT - aids.FOOTREST) / stature)
    seat = stage.spot - 0.4 * way[:, 0] + (0, 0, aids.FOOTREST)
    actor = Actor(seat - way[:, 0], heading, 'sitting', stature, seed, pose)
    falls_at = actor.become('sitting', 2.5, seat, pose).stay(1.5).duration
    actor.fall(rng.uniform(0.6, 1), (seat + 1.2 * way[:, 0]) * (1, 1, 0), poses.lying(rng))
    chair = aids.wheelchair(rng)

    def scene(time: float) -> tuple[list[figures.Figure], list[Part]]:
        share = min(time / 2.5, 1)
        place = seat * (1, 1, 0) - way[:, 0] * (1 - share**2 * (3 - 2 * share))
        return [actor.figure(time)], moved(chair, place, way)

    return rendered(stage, scene, actor.duration + 2, 35), falls_at


def night(seed: int) -> tuple[Iterator[Frame], float]:
    """Someone gets into bed and under the covers, gets up at the time given, and leaves them."""
    stage = Stage(seed, 'night')
    rng = stage.rng
    (spot,) = stage.put(furniture.bare_bed(rng), np.array([0.4, 0, 0]), rng.choice([-90, 90])).spots
    actor = stage.arrival((-0.8, 0, 0)).face(spot.heading)
    lies_at = actor.become('lying', 2, spot.position, poses.lying(rng, 0.4)).duration
    asleep = figures.covered(rng, actor.figure(lies_at), spot)
    rises_at, left = actor.stay(12).duration, furniture.left_bedding(rng, spot)
    actor.become('sitting', 1, spot.position * (1, 1, 0)).face(180)
    actor.become('standing', 1.5, stage.spot - (0.8, 0, 0)).stay(1).walk_to((0.3, 2.2), 1.3)

    def scene(time: float) -> tuple[list[figures.Figure], list[Part]]:
        is_asleep = lies_at + 0.5 < time < rises_at
        return [asleep if is_asleep else actor.figure(time)], left if time >= rises_at else []

    return rendered(stage, scene, actor.duration + 0.5, 6, 4), rises_at


def crowd(seed: int) -> tuple[list[Frame], list[list[np.ndarray]]]:
    """Five people who walk to and fro, and where each is in each frame."""
    stage = Stage(seed, 'crowd')
    stage.viewpoint = replace(stage.viewpoint, position=(-0.5, 0, stage.viewpoint.position[2]))
    rng, stops = stage.rng, []
    while len(stops) < 5:
        places = stage.spot + rng.uniform(-1, 1, (5, 3)) * (1.3, 1.5, 0)
        ways = np.linspace(stops[-1] if stops else places, places, 20)
        if all(
            np.hypot(*(ways[:, a] - ways[:, b]).T[:2]).min() > APART
            for a, b in combinations(range(5), 2)
        ):
            stops.append(places)
    actors = [stage.actor(place).stay(0.5) for place in stops[0]]
    for places in stops[1:]:
        for actor, place in zip(actors, places, strict=True):
            actor.walk_to(place, np.linalg.norm(place - actor.place) / 2)
    truth = []

    def scene(time: float) -> tuple[list[figures.Figure], list[Part]]:
        people = [actor.figure(time) for actor in actors]
        truth.append([stage.viewpoint.from_world(one.centre) for one in people])
        return people, []

    return list(rendered(stage, scene, actors[0].duration, 0, 10)), truth


def identity_switches(seen: list[Report], truth: list[list[np.ndarray]]) -> int:
    """How often someone is reported under another id than last time, as in CLEAR MOT."""
    last, switches = {}, 0
    for report, centres in zip(seen, truth, strict=True):
        to_floor = report.scene.floor_pose.inverse
        places = np.array([to_floor.apply(centre)[:2] for centre in centres])
        nearest = {}
        for person in (posture.person for posture in report.postures if posture.person.seen):
            gaps = np.hypot(*(places - person.cylinder.base[:2]).T)
            who = int(gaps.argmin())
            if gaps[who] < APART and nearest.get(who) != last.get(who, 0):
                nearest[who] = person.id
        switches += sum(last.get(who, key) != key for who, key in nearest.items())
        last |= nearest
    return switches


def coats(seeds: range) -> str:
    return f'{sum(alarmed(played(dropped_coat(seed))) for seed in seeds)} alarms'


def wheelchairs(seeds: range) -> str:
    sitting, alarms = [], 0
    for frames, falls_at in map(wheelchair, seeds):
        seen = played(frames)
        seated = [report for report in seen if 0.5 < report.scene.stamp < falls_at]
        sitting += [[p.label for p in report.postures] == ['sitting'] for report in seated]
        alarms += alarmed(seen) and not alarmed(seated)
    return f'sitting in {np.mean(sitting):.1%} of frames; {alarms} falls from the chair alarm'


def nights(seeds: range) -> str:
    kept = emptied = 0
    for frames, rises_at in map(night, seeds):
        seen = played(frames)
        kept += all(len(r.postures) == 1 for r in seen if rises_at - 5 < r.scene.stamp < rises_at)
        emptied += not seen[-1].postures
    return f'{kept} sleepers kept under the covers; {emptied} beds empty once they had left'


def crowds(seeds: range) -> str:
    switches = sum(identity_switches(played(frames), truth) for frames, truth in map(crowd, seeds))
    return f'{switches} identity switches'


def main() -> None:
    kinds = {kind.__name__: kind for kind in (coats, wheelchairs, nights, crowds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--only', nargs='+', choices=kinds, default=list(kinds))
    parser.add_argument('--scenes', type=int, default=40, help='of each kind')
    parser.add_argument('--first-seed', type=int, default=FIRST_SEED)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.scenes)
    for name in options.only:
        print(f'{len(seeds)} {name}: {kinds[name](seeds)}', flush=True)


if __name__ == '__main__':
    main()
