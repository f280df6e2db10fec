"""The tracker on its own, with candidates made by hand."""

import numpy as np
import pytest

from posture_descriptor.people.cameras import Body
from posture_descriptor.people.detections import Cues, Detection
from posture_descriptor.people.person_score import History, person_score
from posture_descriptor.people.tracks import State, Tracker

UPRIGHT = Cues(0.98, 1, 1, 0.9, 0, 0.3, 0.7, 1.7, 0.05, 0.17, 3, 0.1, 0, 1.5)
DOWN = UPRIGHT._replace(top=0.3, size=0.5, length=0.45, changed=0)
HEAP = DOWN._replace(score=0.45, best=0.55, size=0.35, length=0.25, scatter=0.25)


class Scene:
    """Passes a fifth of a second apart. A mask overlaps the last one of the same name."""

    def __init__(self, score=lambda history, features: history.quick):
        self.tracker, self.passes = Tracker(score), 0

    def see(self, passes=1, **masks):
        """Each is x, y and its cues. Gives the ids of those that are confirmed."""
        for _ in range(passes):
            self.passes += 1
            bodies = {}
            for name, (x, y, cues) in masks.items():
                points, overlaps = np.array([[x], [y], [0.5]]), {(self.passes - 1, name): 0.8}
                detection = Detection((self.passes, name), [0], points, False, cues, overlaps)
                bodies[Body(points, {0: detection})] = name
            centres = [body.centroid for body in bodies]
            confirmed = self.tracker.update(list(bodies), centres, self.passes / 5)
        return {bodies[body]: track.id for track, body in confirmed.items()}

    @property
    def states(self):
        return [track.state for track in self.tracker.tracks]


def test_a_track_is_tentative_then_confirmed_then_lost_then_deleted():
    scene = Scene()
    assert scene.see(a=(3, 0, UPRIGHT._replace(score=0.5))) == {}
    assert scene.states == [State.TENTATIVE]
    assert scene.see(5, a=(3, 0, UPRIGHT)) == {'a': 1}
    assert (scene.see(15), scene.states) == ({}, [State.LOST])
    assert (scene.see(10), scene.states) == ({}, [])


def test_candidates_that_come_to_nothing_use_up_no_id_and_are_not_trusted():
    scene = Scene()
    scene.see(3, heap=(2, 2, HEAP))
    assert scene.see(heap=(2, 2, HEAP), a=(4, 0, UPRIGHT)) == {'a': 1}
    assert list(scene.tracker.trusted(0)) == [(4, 'a')]
    assert scene.tracker.trusted(1) == {}


def test_a_score_that_wavers_does_not_make_someone_come_and_go():
    scene = Scene()
    scene.see(a=(3, 0, UPRIGHT))
    assert scene.see(10, a=(3, 0, UPRIGHT._replace(score=0.5))) == {'a': 1}
    assert scene.see(10, a=(3, 0, UPRIGHT._replace(score=0.05))) == {}


@pytest.mark.parametrize(('cues', 'key'), [(DOWN, 1), (UPRIGHT, 2)])
def test_only_someone_low_is_still_the_same_after_half_a_minute_unseen(cues, key):
    scene = Scene()
    scene.see(3, a=(3, 0, cues))
    scene.see(150)
    assert scene.see(b=(3.2, 0, cues)) == {'b': key}


def test_a_heap_does_not_inherit_the_id_of_someone_who_left():
    scene = Scene()
    scene.see(3, a=(3, 0, UPRIGHT))
    assert scene.see(5, heap=(3.8, 0, HEAP)) == {}
    assert scene.see(heap=(3.8, 0, HEAP), b=(3, 0.3, UPRIGHT)) == {'b': 1}


def test_a_newcomer_does_not_take_the_id_of_someone_whom_the_network_has_lost():
    scene = Scene()
    scene.see(3, a=(3, 0, DOWN))
    carried = DOWN._replace(found=0)
    assert scene.see(a=(3, 0, carried), b=(3.6, 0, UPRIGHT)) == {'a': 1, 'b': 2}


@pytest.mark.parametrize('seed', range(10))
def test_ids_follow_people_in_whatever_order_they_are_listed(seed):
    rng, scene = np.random.default_rng(seed), Scene()
    places, steps = rng.uniform(0, 4, (5, 2)), rng.normal(0, 0.1, (5, 2))
    seen = [
        scene.see(**{f'p{i}': (*places[i] + n * steps[i], UPRIGHT) for i in rng.permutation(5)})
        for n in range(15)
    ]
    assert sorted(seen[0].values()) == [1, 2, 3, 4, 5]
    assert all(ids == seen[0] for ids in seen)


def scored(*stages):
    history = History()
    for passes, cues in stages:
        for _ in range(passes):
            features = history.add(cues, 0.4, linked=True)
    return person_score(history, features)


def test_the_shipped_score_weighs_what_went_before():
    faint = DOWN._replace(score=0.3, best=0.4, found=0)
    assert scored((2, UPRIGHT)) > 0.9
    assert scored((10, HEAP)) < 0.5
    assert scored((8, UPRIGHT), (2, DOWN), (10, faint)) > 0.6


def test_a_night_scores_like_a_minute():
    faint = DOWN._replace(score=0.3, best=0.4, found=0)
    minute, night = (scored((8, UPRIGHT), (passes, faint)) for passes in (150, 5000))
    assert night == pytest.approx(minute)
