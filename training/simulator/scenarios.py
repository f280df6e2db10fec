"""Scenes that must raise an alarm, and scenes that must not. Each scripts a random stage."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from posture_descriptor.arrays import Array
from training.simulator import furniture, poses
from training.simulator.actor import Actor
from training.simulator.furniture import Piece
from training.simulator.render import Viewpoint
from training.simulator.shapes import FLOOR, box, vertices_of
from training.simulator.skeleton import Pose
from training.simulator.stage import Stage

X, Y, _ = np.eye(3)


def _topple(stage: Stage, actor: Actor, at: Array | None = None) -> Actor:
    """Backwards or forwards, to lying."""
    rng, pose, way = stage.rng, stage.pose('lying'), -1
    if rng.random() < 0.5:
        lean, side, spin = pose.pelvis
        pose.pelvis, way = (-lean, side, spin % 360 - 180), 1
    place = actor.place * (1, 1, 0) + way * 0.5 * actor.ahead if at is None else at
    return actor.fall(rng.uniform(0.6, 1.0), place, pose)


def _seated(stage: Stage, actor: Actor, seat: Array) -> Pose:
    return poses.sitting(stage.rng, seat[2] / actor.stature)


def _with_seat(make: Callable[[], Piece]) -> Piece:
    while not (piece := make()).spots:
        pass
    return piece


def _sit(stage: Stage, piece: Piece, seconds: float, *, drop: bool = False) -> Actor:
    """Someone walks up to its first seat and sits down."""
    seat = next(spot for spot in piece.spots if spot.posture == 'sitting')
    front = Actor(heading=seat.heading).ahead
    actor = stage.arrival(seat.position * (1, 1, 0) + 0.45 * front - stage.spot).face(seat.heading)
    at, pose = seat.position * (1, 1, 0), _seated(stage, actor, seat.position)
    return actor.fall(seconds, at, pose) if drop else actor.become('sitting', seconds, at, pose)


def _low_table(stage: Stage) -> Piece:
    depth, width = stage.rng.uniform((0.5, 1.0), (0.8, 1.8))
    return Piece([box((0, 0, 0.225), (depth, width, 0.45))])


def _behind(stage: Stage, piece: Piece, heading: float) -> Array:
    """Puts the piece before the spot, and gives the offset of a place just behind it."""
    far = vertices_of(piece.placed((0, 0, 0), heading).parts)[:, 0].max()
    stage.put(piece, -far * X, heading)
    return stage.rng.uniform(0.35, 0.55) * X


def _screen(stage: Stage) -> Array:
    """A table, a sofa or a bed to land behind."""
    kind = stage.seed % 3
    if kind == 0:
        return _behind(stage, _low_table(stage), 0)
    if kind == 1:
        return _behind(stage, furniture.sofa(stage.rng, 3), 180)
    return _behind(stage, furniture.bed(stage.rng), 90)


def fall_to_sitting_kneeling_or_crawling(stage: Stage) -> None:
    actor, rng = stage.arrival(), stage.rng
    name = ('sitting', 'kneeling', 'crawling')[stage.seed % 3]
    if rng.random() < 0.3:  # by way of lying
        _topple(stage, actor).stay(rng.uniform(0, 2)).become('sitting', 2, pose=stage.pose(name))
    else:
        step = (-0.3 if name == 'sitting' else 0.2) * actor.ahead
        actor.fall(rng.uniform(0.45, 0.8), actor.place + step, stage.pose(name))


def slide_down_a_wall(stage: Stage) -> None:
    heading = stage.rng.uniform(110, 250)
    back = -Actor(heading=heading).ahead
    stage.put(Piece([box((0, 0, 1.3), (0.1, 1.6, 2.6))]), 0.27 * back, heading)
    actor = stage.actor(stage.spot - 0.9 * back, heading).stay(0.6).walk_to(stage.spot)
    actor.face(heading).stay(0.5)
    actor.become('sitting', stage.rng.uniform(3, 8), pose=stage.pose('sitting'))


def hidden_landing(stage: Stage) -> None:
    _topple(stage, stage.arrival(_screen(stage)))


def fall_from_a_bed_or_chair(stage: Stage) -> None:
    rng = stage.rng
    if stage.seed % 2:
        chair = stage.put(_with_seat(lambda: furniture.chair(rng)), 0 * X, rng.uniform(90, 270))
        actor = _sit(stage, chair, 1.5).stay(2)
        _topple(stage, actor, actor.place + 0.9 * actor.ahead)
        return
    bed = stage.put(furniture.bed(rng), 0.5 * X, rng.choice([90, 270]))
    lying, reach = bed.spots[0], vertices_of(bed.parts)[:, 0]
    start = np.array([reach.min() - 0.4, lying.position[1], 0])
    edge, way = (reach.max(), 1) if stage.seed % 4 else (reach.min(), -1)  # far side, or near
    actor, pose = stage.arrival(start - stage.spot).face(lying.heading), poses.lying(rng, 0.4)
    actor.become('lying', 2.5, lying.position, pose).stay(2.5)
    actor.become('lying', 2, (edge - 0.1 * way, *lying.position[1:]), pose)
    actor.fall(rng.uniform(0.35, 0.55), (edge + 0.4 * way, start[1]), poses.lying(rng, 0.4))


def helper_kneels_in_front(stage: Stage) -> None:
    rng = stage.rng
    fallen = _topple(stage, stage.arrival())
    door, beside = stage.spot + rng.choice([-3, 3]) * Y - 0.6 * X, fallen.place - 0.75 * X
    helper = stage.actor(door).stay(fallen.duration + 1).walk_to(beside).face(rng.normal(0, 25))
    helper.become('crouching', 1.8, pose=stage.pose('kneeling')).stay(rng.uniform(4, 8))
    helper.become('standing', 1.5).stay(2)
    if rng.random() < 0.5:
        helper.walk_to(door)


def robot_looks_away_or_drives_up(stage: Stage) -> None:
    actor, rng, still = stage.arrival(), stage.rng, stage.viewpoint
    if rng.random() < 0.5:
        _topple(stage, actor)
    else:  # no fall, so that the alarm hangs on the timer
        actor.become('crouching', 2, pose=stage.pose('crawling')).stay(1)
        actor.become('lying', 2.5, pose=stage.pose('lying'))
    start, yaw, way = (
        actor.duration + 3,
        rng.choice([-1, 1]) * rng.uniform(70, 120),
        stage.spot[0] - 1,
    )
    looks_away = stage.seed // 2 % 2

    def viewpoint(time: float) -> Viewpoint:
        if looks_away:
            return replace(still, yaw=np.interp(time - start, (0, 2, 22, 24), (0, yaw, yaw, 0)))
        return replace(
            still, position=still.position + np.interp(time - start, (0, 5), (0, way)) * X
        )

    stage.moving, stage.busy_until = viewpoint, start + (24 if looks_away else 5)
    stage.fps = min(stage.fps, 10)


def tie_a_shoe_or_kneel_at_a_cupboard(stage: Stage) -> None:
    rng, actor = stage.rng, stage.arrival()
    if stage.seed % 2:
        heading = rng.uniform(-110, 110)
        stage.put(furniture.cabinet(rng), Actor(heading=heading).ahead, heading + 180)
        actor.face(heading).become('crouching', rng.uniform(1.2, 2.5), pose=stage.pose('kneeling'))
        actor.stay(60)
    else:
        pose = poses.crouching(rng, {'deep': 1, 'one_knee': 1})
        actor.become('crouching', rng.uniform(1, 2), pose=pose).stay(rng.uniform(15, 40))
    actor.become('standing', 1.5).stay(1)


def drop_onto_a_sofa_chair_or_bed(stage: Stage) -> None:
    rng, kind = stage.rng, stage.seed % 3
    if kind == 2:
        bed = stage.put(furniture.bed(rng), 0.5 * X, rng.choice([90, 270]))
        lying, edge = bed.spots[0], vertices_of(bed.parts)[:, 0].min()
        actor = stage.arrival(np.array([edge - 0.3, lying.position[1], 0]) - stage.spot)
        actor.face(lying.heading).fall(rng.uniform(0.6, 1), lying.position, poses.lying(rng, 0.5))
        return
    seat = _with_seat(lambda: furniture.sofa(rng, (3, 1)[kind]))
    _sit(stage, stage.put(seat, 0.3 * X, rng.uniform(100, 260)), rng.uniform(0.45, 0.8), drop=True)


def sit_behind_a_table_or_sofa(stage: Stage) -> None:
    rng = stage.rng
    if stage.seed % 2:
        seat = stage.put(furniture.sofa(rng, 3), -0.3 * X, rng.normal(0, 15))
    else:
        top = box((0, 0, 0.72), (0.8, 1.5, 0.05))
        stage.put(Piece([top, box((0, 0, 0.35), (0.1, rng.uniform(0.1, 1.4), 0.7))]), -0.6 * X, 0)
        seat = stage.put(_with_seat(lambda: furniture.chair(rng)), 0.35 * X, rng.normal(180, 10))
    _sit(stage, seat, rng.uniform(0.9, 2))


def walk_out(stage: Stage) -> None:
    """Under the camera, behind furniture, or down stairs."""
    rng, kind = stage.rng, stage.seed % 3
    actor, speed = stage.arrival(), rng.uniform(0.7, 1.5)
    if kind == 0:
        actor.walk_to((-0.8, rng.choice([-1, 1]) * rng.uniform(0.35, 0.6)), speed)
    elif kind == 1:
        side = rng.choice([-1, 1])
        stage.put(Piece([box((0, 0, 1), (0.6, 1.6, 2))]), -0.8 * X + side * 1.75 * Y, 0)
        actor.walk_to(stage.spot + side * 2.3 * Y, speed)
    else:
        (near, middle, _), slope = stage.spot + 0.5 * X, 0.72
        floor = [
            ((near - 10, 0), (20, 20)),
            *(((near + 10, middle + side * 10.5), (20, 20)) for side in (-1, 1)),
        ]
        stage.things[0:2] = [box((*at, -2), (*size, 4))._replace(owner=FLOOR) for at, size in floor]
        stage.things.append(box((near + 3.7, 0, 0), (0.1, stage.width, 5.6)))
        stage.things += [
            box((near + 0.25 * (n + 0.5), middle, -0.18 * (n + 1) - 1), (0.25, 1, 2))
            for n in range(14)
        ]
        actor.walk_to((near, middle), speed)
        actor.walk_to((near + 3.2, middle, -3.2 * slope), rng.uniform(0.35, 0.6))


def pick_something_up_behind_furniture(stage: Stage) -> None:
    rng, actor = stage.rng, stage.arrival(_screen(stage))
    actor.face(rng.choice([90, 270]))
    pose = stage.pose(rng.choice(['bending', 'squatting']))
    actor.become('bending', rng.uniform(0.7, 1.4), pose=pose).stay(rng.uniform(0.3, 2.5))
    actor.become('standing', rng.uniform(0.8, 1.4)).stay(1)


def robot_drives_past_sofas(stage: Stage) -> None:
    rng, still = stage.rng, stage.viewpoint
    for side in (-1, 1):
        sofa = stage.put(furniture.sofa(rng, 3), side * 1.25 * Y - stage.spot[1] * Y, -side * 90)
        spot = sofa.spots[rng.integers(len(sofa.spots))]
        stature, seed = rng.uniform(1.45, 2), int(rng.integers(1 << 30))
        if spot.posture == 'lying':
            at, pose = spot.position, poses.lying(rng, spot.width / 2)
        else:
            at, pose = spot.position * (1, 1, 0), poses.sitting(rng, spot.position[2] / stature)
        stage.actors.append(Actor(at, spot.heading, spot.posture, stature, seed, pose))
    way, speed = stage.spot[0] + 0.6, rng.uniform(0.3, 0.7)
    stage.busy_until = 1 + way / speed
    stage.moving = lambda time: replace(
        still, position=still.position + np.clip((time - 1) * speed, 0, way) * X
    )


def ordinary_life(stage: Stage, seconds: float = 600) -> None:
    """Someone sits, naps, tidies up, and comes and goes, at five frames a second."""
    rng, stage.fps = stage.rng, 5
    bed = furniture.bed(rng) if rng.random() < 0.4 else furniture.sofa(rng, 3)
    chair = _with_seat(lambda: furniture.chair(rng))
    side = rng.choice([-1, 1])
    spots = stage.put(bed, 1.3 * X, 90 if bed.spots[0].posture == 'lying' else 180).spots
    spots += stage.put(chair, side * 1.2 * Y - 0.3 * X, -side * rng.uniform(70, 150)).spots
    if rng.random() < 0.5:
        stage.put(_low_table(stage), -0.8 * X - side * 0.6 * Y, 0)
    actor = stage.arrival()
    while actor.duration < seconds:
        doing = poses.pick(rng, {'rest': 5, 'tidy': 3, 'stand': 1, 'leave': 1})
        actor.walk_to(stage.spot + rng.uniform(-0.4, 0.2) * X + rng.uniform(-0.7, 0.7) * Y)
        if doing == 'rest':
            _rest(stage, actor, spots[rng.integers(len(spots))])
        elif doing == 'tidy':
            pose = stage.pose(poses.pick(rng, {'bending': 3, 'squatting': 2, 'kneeling': 1}))
            actor.face(rng.uniform(0, 360)).become('bending', rng.uniform(1.2, 2.5), pose=pose)
            actor.stay(rng.uniform(1, 20)).become('standing', rng.uniform(1, 2))
        elif doing == 'stand':
            actor.become('standing', pose=stage.pose('standing')).stay(rng.uniform(5, 30))
        else:
            actor.walk_to(stage.spot - side * 4 * Y - 0.5 * X).stay(rng.uniform(10, 60))


def _rest(stage: Stage, actor: Actor, spot: furniture.Spot) -> None:
    rng, lying = stage.rng, spot.posture == 'lying'
    beside = stage.spot[0] + 0.3, spot.position[1], 0
    front = spot.position * (1, 1, 0) + 0.45 * Actor(heading=spot.heading).ahead
    start, at = (beside, spot.position) if lying else (front, spot.position * (1, 1, 0))
    actor.walk_to(start).face(spot.heading)
    for _ in range(rng.integers(1, 4)):  # they shift now and then
        pose = poses.lying(rng, 0.4) if lying else _seated(stage, actor, spot.position)
        actor.become(spot.posture, rng.uniform(1.2, 2) * (1 + lying), at, pose)
        actor.stay(rng.uniform(20, 90))
    actor.become('standing', rng.uniform(1.5, 2.5), start)


MUST_ALARM = (
    fall_to_sitting_kneeling_or_crawling,
    slide_down_a_wall,
    hidden_landing,
    fall_from_a_bed_or_chair,
    helper_kneels_in_front,
    robot_looks_away_or_drives_up,
)
MUST_NOT_ALARM = (
    tie_a_shoe_or_kneel_at_a_cupboard,
    drop_onto_a_sofa_chair_or_bed,
    sit_behind_a_table_or_sofa,
    walk_out,
    pick_something_up_behind_furniture,
    robot_drives_past_sofas,
)


def staged(scenario: Callable[[Stage], None], seed: int) -> Stage:
    stage = Stage(seed, scenario.__name__, robot=scenario.__name__.startswith('robot'))
    scenario(stage)
    return stage
