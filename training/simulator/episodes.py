"""Short random videos of furnished rooms, with the truth of each pixel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from math import sin

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from training.simulator import bedding, clutter, figures, furniture, poses
from training.simulator.actor import Actor
from training.simulator.body import Body
from training.simulator.figures import Figure
from training.simulator.furniture import Spot
from training.simulator.render import Mesh, Viewpoint, render
from training.simulator.room import Room
from training.simulator.sensor import Sensor
from training.simulator.shapes import Part, Random, moved, turn
from training.simulator.snapshots import (
    POSTURES,
    clear_viewpoint,
    in_view,
    loose_things,
    parts_of,
    place_in_view,
    random_people,
)

Person = Callable[[float], Figure | None]  # at a time; None while they are away
Thing = Callable[[float], list[Part]]
DOWN = {'lying': 5, 'sitting': 1, 'crouching': 1}
SECONDS = 9.0


@dataclass
class Episode:
    room: Room
    viewpoint: Callable[[float], Viewpoint]
    people: list[Person] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    seconds: float = SECONDS
    rests_from: float = SECONDS  # when nothing moves any more

    def frames(
        self, rng: Random, sensor: Sensor, fps: float
    ) -> Iterator[tuple[Frame, Array, list[Figure | None], Viewpoint]]:
        """With each pixel's owner. Once all is at rest, frames come twice a second."""
        time, materials, picture = 0.0, int(rng.integers(1 << 30)), None
        while time < self.seconds:
            if picture is None or time < self.rests_from:
                viewpoint, cast = self.viewpoint(time), [person(time) for person in self.people]
                parts = parts_of(cast) + [part for thing in self.things for part in thing(time)]
                picture = render([self.room.mesh, *([Mesh(parts)] if parts else [])], viewpoint)
            depth, owner, _ = sensor.capture(rng, picture, viewpoint.camera.fx, materials)
            yield Frame(depth, viewpoint.camera, round(time * 1e9)), owner, cast, viewpoint
            time += 1 / fps if time < self.rests_from + 0.6 else 0.5


def first_look(rng: Random, room: Room) -> Episode:
    """Nothing moves, so there is only the network's word to go by."""
    viewpoint = clear_viewpoint(rng, room, 160, 120)
    people = random_people(rng, room, viewpoint, [Body(rng)], POSTURES)[: rng.integers(0, 4)]
    things = loose_things(rng, room, viewpoint, people)
    cast: list[Person] = [lambda time, one=one: one for one in people]
    return Episode(
        room, lambda time: viewpoint, cast, [lambda time: things], rng.choice([0.5, 2.2]), 0
    )


def happening(rng: Random, room: Room) -> Episode:
    """People come, go down, go to bed and leave, and things are moved and dropped."""
    episode = first_look(rng, room)
    viewpoint = episode.viewpoint(0)
    episode.people, episode.seconds, episode.rests_from = episode.people[:1], SECONDS, 6.0
    plots = {_goes_down: 4, _sits: 1.5, _in_bed: 3, _drops_something: 2.5, _thing_moves: 1.5}
    for _ in range(rng.integers(1, 3)):
        poses.pick(rng, plots)(rng, episode)
    if rng.random() < 0.3:
        swing, pace, speed = rng.uniform(3, 45), rng.uniform(0.5, 1.1), rng.uniform(0, 0.25)
        way = turn('z', viewpoint.yaw)[:, 0] * speed * (rng.random() < 0.5)
        episode.viewpoint = lambda time: replace(
            viewpoint,
            yaw=viewpoint.yaw + swing * sin(pace * time),
            position=viewpoint.position + way * time,
        )
    return episode


def free_place(rng: Random, episode: Episode, near: Array | None = None, reach: float = 2) -> Array:
    """In view, or else within `reach` of a place."""
    for _ in range(15):
        if near is None:
            place = place_in_view(rng, episode.viewpoint(0))
        else:
            place = near * (1, 1, 0) + turn('z', rng.uniform(0, 360))[:, 0] * reach * rng.uniform(
                0.6, 1
            )
        if episode.room.is_free(place + rng.normal(0, 0.2, (8, 3)), 0.15):
            break
    return place


def _comes_to(rng: Random, episode: Episode, place: Array) -> Actor:
    actor = Actor(free_place(rng, episode, place), stature=None, seed=int(rng.integers(1 << 30)))
    episode.people.append(actor.figure)
    return actor.stay(rng.uniform(0.01, 0.6)).walk_to(place, rng.uniform(0.9, 1.5))


def _leaves(rng: Random, episode: Episode, actor: Actor) -> None:
    actor.walk_to(free_place(rng, episode, actor.place, 2.5), 1.5)
    if rng.random() < 0.6:  # through a door
        index = episode.people.index(actor.figure)
        episode.people[index] = lambda time: actor.figure(time) if time < actor.duration else None
    episode.rests_from = max(episode.rests_from, actor.duration + 0.3)
    episode.seconds = episode.rests_from + 3


def _goes_down(rng: Random, episode: Episode) -> None:
    place, label = free_place(rng, episode), poses.pick(rng, DOWN)
    actor = _comes_to(rng, episode, place).face(rng.uniform(0, 360))
    actor.fall(
        rng.uniform(0.5, 1.6), place + actor.ahead * rng.uniform(-0.7, 0), poses.BY_NAME[label](rng)
    )
    then = rng.random()
    if then < 0.2:
        _leaves(rng, episode, actor.stay(1).become('standing'))
    elif then < 0.45:
        helper = _comes_to(rng, episode, free_place(rng, episode, actor.place, 0.8)).stay(1.5)
        helper.become('crouching', pose=poses.crouching(rng))


def _spot_in_view(rng: Random, episode: Episode, posture: str) -> Spot | None:
    view = episode.viewpoint(0)
    spots = [s for s in episode.room.spots if s.posture == posture and in_view(view, s)]
    return spots[rng.integers(len(spots))] if spots else None


def _sits(rng: Random, episode: Episode) -> None:
    if (spot := _spot_in_view(rng, episode, 'sitting')) is None:
        return _goes_down(rng, episode)
    front = (spot.position + 0.5 * turn('z', spot.heading)[:, 0]) * (1, 1, 0)
    actor = _comes_to(rng, episode, front).face(spot.heading)
    pose = poses.sitting(rng, spot.position[2] / actor.stature)
    actor.become('sitting', 0.9, spot.position * (1, 1, 0), pose).stay(1)
    if rng.random() < 0.6:
        _leaves(rng, episode, actor.become('standing', 0.9, front))
    return None


def _in_bed(rng: Random, episode: Episode) -> None:
    """Someone gets in and draws the cover up, or gets out and leaves it."""
    if (spot := _spot_in_view(rng, episode, 'lying')) is None:
        return _goes_down(rng, episode)
    pose, side = poses.lying(rng, spot.width / 2), free_place(rng, episode, spot.position, 1.2)
    if gets_in := rng.random() < 0.55:
        actor = _comes_to(rng, episode, side).face(spot.heading)
        change = actor.become('lying', 1.3, spot.position, pose).duration
    else:
        seed, change = int(rng.integers(1 << 30)), rng.uniform(1, 2)
        actor = Actor(spot.position, spot.heading, 'lying', None, seed, pose).stay(change)
        episode.people.append(actor.figure)
        _leaves(rng, episode, actor.become('standing', 1.5, side))
        left = furniture.left_bedding(rng, spot)
        episode.things.append(lambda time: left if time > change else [])
    awake, asleep = episode.people[-1], figures.covered(rng, actor.figure(change), spot)
    episode.people[-1] = lambda time: asleep if (time > change) == gets_in else awake(time)
    return None


def _drops_something(rng: Random, episode: Episode) -> None:
    place = free_place(rng, episode)
    make = poses.pick(rng, {bedding.dropped_clothes: 3, bedding.heap: 1, clutter.bag: 1})
    thing, actor = (
        moved(make(rng), place, turn('z', rng.uniform(0, 360))),
        _comes_to(rng, episode, free_place(rng, episode, place, 0.6)),
    )
    start = actor.stay(0.3).duration
    episode.things.append(falling(thing, start))
    _leaves(rng, episode, actor.stay(rng.uniform(0.1, 1)))


def falling(parts: list[Part], start: float, height: float = 1.1) -> Thing:
    """Held at that height for half a second, and then let go."""
    return lambda time: (
        moved(parts, (0, 0, max(height - 3 * max(time - start, 0) ** 2, 0)))
        if time > start - 0.5
        else []
    )


def _thing_moves(rng: Random, episode: Episode) -> None:
    make = poses.pick(
        rng, {clutter.pet: 2, clutter.floor_thing: 1, lambda r: furniture.chair(r).parts: 1}
    )
    parts, end, heading = make(rng), free_place(rng, episode), turn('z', rng.uniform(0, 360))
    velocity, stops = heading[:, 0] * rng.uniform(0.2, 0.7), rng.uniform(1.5, 5)
    episode.things.append(lambda time: moved(parts, end + velocity * min(time - stops, 0), heading))
