"""Train the score that a track is a person: python -m training.train_person_score"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.floor.plane import Floor
from posture_descriptor.people.cameras import Body, merged
from posture_descriptor.people.detections import Cues
from posture_descriptor.people.finder import RoomFinder
from posture_descriptor.people.network import Network, Prediction
from posture_descriptor.people.person_score import SHIPPED, History
from posture_descriptor.people.segmenter import Segmenter
from posture_descriptor.people.thresholds import LOW
from posture_descriptor.people.tracks import Tracker
from training.perceptrons import fit_mean
from training.simulator.episodes import first_look, happening
from training.simulator.room import Room
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, Random

WIDTH, DECAY, MEMBERS = 32, 0.5, 5
HEAD_AND_SHOULDERS, HALF_A_BODY = 0.32, 0.45  # roots of square metres
FIRST_LOOKS = 4  # for each longer episode

Shot = tuple[Frame, Array, Array, Floor]  # with the owners, which of them lie, and the true floor


class Misled(Network):
    """On real depth the network is at times surer or less sure than here, and may lose someone
    who lies. The score must not count on it."""

    def mislead(self, rng: Random) -> None:
        self._bias = rng.normal(0, 0.6)
        self._loss = rng.uniform(1, 6) if rng.random() < 0.35 else 0.0
        self._rng, self.lying = rng, np.zeros(1, bool)

    def predict(self, *arguments: object) -> Prediction:
        prediction = super().predict(*arguments)
        odds = prediction.person * np.exp(
            np.float32(self._bias + self._rng.normal(0, 0.5)) - np.float32(self._loss) * self.lying
        )
        return replace(prediction, person=odds / (odds + 1.000001 - prediction.person))


def videos(rng: Random) -> Iterator[Iterator[Shot]]:
    while True:
        room = Room(rng)
        for make in (happening, *[first_look] * FIRST_LOOKS):
            fps = 10 if make is first_look else rng.choice([3, 5, 5, 8])
            yield _shots(
                make(rng, room).frames(rng, Sensor.of_any_kind(rng), fps), make is happening
            )


def _shots(frames: Iterable, may_mislead: bool) -> Iterator[Shot]:
    for frame, owner, cast, viewpoint in frames:
        lying = [may_mislead and one is not None and one.label == 'lying' for one in cast]
        yield frame, owner, np.array([False] * FIRST_PERSON + lying), viewpoint.floor


def examples(rng: Random, network: Misled, video: Iterable[Shot]) -> Iterator[tuple[Array, bool]]:
    """The features of each track at each pass, and whether it is a person."""
    seen: dict[History, Array] = {}

    def lenient(history: History, features: Array) -> float:
        """Keeps more than the trained score will, so that it sees what becomes of them."""
        seen[history] = features
        return float(max(history.peak, history.quick) > 0.7)

    network.mislead(rng)
    finder, tracker = RoomFinder(Segmenter(network)), Tracker(lenient)
    is_given = rng.random() < 0.9  # which spares passes
    for frame, owner, lying, floor in video:
        network.lying = lying[owner]
        view = finder.find(frame, floor if is_given else None)
        bodies = merged([(0, view, view.floor.camera_pose)])
        seen.clear()
        tracker.update(bodies, [body.centroid for body in bodies], frame.stamp_ns / 1e9)
        finder.trust(tracker.trusted(0))
        people = {body.keys for body in _people_among(bodies, owner)}
        cues = {body.keys: body.cues for body in bodies}
        yield from (
            (
                seen[track.history],
                track.keys in people and is_enough(track.history, cues[track.keys]),
            )
            for track in tracker.tracks
            if track.history in seen
        )


def is_enough(history: History, cues: Cues) -> bool:
    """Too much looks like part of a body at the image's edge. It counts if it moves, or is low."""
    least = HEAD_AND_SHOULDERS if cues.top < LOW else HALF_A_BODY
    return cues.size > least or history.proof > 0.05 or cues.top < 0.6 or not cues.cut


def _people_among(bodies: list[Body], owner: Array) -> list[Body]:
    """For each person the body that has most of them, if it is largely them."""
    best: dict[int, tuple[int, Body]] = {}
    for body in bodies:
        counts = np.bincount(owner.take(body.detections[0].pixels), minlength=FIRST_PERSON + 1)
        whose = FIRST_PERSON + int(counts[FIRST_PERSON:].argmax())
        if counts[whose] > max(0.4 * counts.sum(), best.get(whose, (0,))[0]):
            best[whose] = counts[whose], body
    return [body for _, body in best.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--videos', type=int, default=4000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    rng, network = np.random.default_rng(options.seed), Misled()
    chosen = islice(videos(rng), options.videos)
    features, truth = zip(
        *(e for video in chosen for e in examples(rng, network, video)), strict=True
    )
    seeds = range(options.seed, options.seed + MEMBERS)
    fit_mean(np.array(features), np.array(truth), WIDTH, DECAY, seeds).save(options.out)


if __name__ == '__main__':
    main()
