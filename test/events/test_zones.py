from itertools import pairwise

import numpy as np
import pytest
from support.rooms import WALL, blanked, rendered
from support.scenes import reports, shipped_model

from posture_descriptor import Classifier, ClassifySettings, Describer, InputError
from posture_descriptor.events.zones import Zones
from posture_descriptor.geometry import Pose
from posture_descriptor.pipeline.describer import Mounting
from training.simulator.actor import Actor

LEFT, RIGHT = 'left: (1, 0) (5, 0) (5, 3) (1, 3)', 'right: (1, 0) (5, 0) (5, -3) (1, -3)'


def names_at(x, y, **settings):
    return [zone.name for zone in Zones(ClassifySettings(**settings)).around(x, y, [])]


def test_each_zone_has_its_own_count_and_posture():
    frames = rendered(Actor((3, 1)).stay(0.6), Actor((3, -1), posture='crouching', heading=130))
    report = reports(frames, ClassifySettings(zones=[LEFT, RIGHT, 'far: (6,0) (7,0) (7,1)']))[-1]
    assert [(zone.name, zone.people, zone.label) for zone in report.zones] == [
        ('left', 1, 'standing'),
        ('right', 1, 'crouching'),
        ('far', 0, 'nobody'),
    ]


def test_nobody_is_reported_in_an_ignored_zone():
    frames = rendered(Actor((3, 1)).stay(0.6), Actor((3, -1)))
    seen = reports(frames, ClassifySettings(zones=[LEFT, RIGHT], ignored_zones=['Left']))
    assert [posture.zones for posture in seen[-1].postures] == [('right',)]
    assert {event.zones for report in seen for event in report.events} == {('right',)}


def test_jitter_on_an_edge_and_blank_frames_make_one_transition():
    actor, rng = Actor((3, -0.5)).stay(0.5).become('standing', 1, (3, 0)), np.random.default_rng(0)
    for _ in range(30):
        actor.become('standing', 0.1, (3, rng.normal(0, 0.03)))
    frames = [blanked(f) if i % 9 == 8 else f for i, f in enumerate(rendered(actor))]
    seen = reports(frames, ClassifySettings(zones=[LEFT]))
    counts = [report.zones[0].people for report in seen if report.scene.seeing]
    assert sum(before != after for before, after in pairwise(counts)) == 1


def test_with_a_fixed_frame_zones_are_drawn_in_it():
    mounting = Mounting(WALL.floor, 'map', Pose(WALL.rotation, np.array([10, 20, 1.6])))
    settings = ClassifySettings(zones=[LEFT, 'hall: (12, 20) (14, 20) (14, 22) (12, 22)'])
    describer, classifier = Describer(shipped_model().grid), Classifier(shipped_model(), settings)
    for frame in rendered(Actor((3, 1)).stay(0.3)):
        report = classifier.classify(describer.describe(frame, mounting))
    assert [posture.zones for posture in report.postures] == [('hall',)]


@pytest.mark.parametrize(
    'text',
    [
        'bed: (1, 0) (3, 0) (3, 1.5) (1, 1.5)',
        '  bed :(1,0),(3,0),(3,1.5),(1,1.5) ',
        'bed: [[1, 0], [3, 0], [3., 1.5], [+1, 1.5]]',
        'bed: (1; 0) (1; 1.5) (3; 1.5) (3; 0) (1; 0)',
    ],
)
def test_zones_as_people_type_them(text):
    assert (names_at(2, 1, zones=[text]), names_at(2, 2, zones=[text])) == (['bed'], [])


@pytest.mark.parametrize(
    ('settings', 'cause'),
    [
        ({'zones': ['(1, 0) (3, 0) (3, 1)']}, 'must be a name'),
        ({'zones': ['bed: (1, 0) (3, 0)']}, 'three or more corners'),
        ({'zones': ['bed: (1,5, 0) (3, 0) (3, 1) (1, 1)']}, 'decimal points'),
        ({'zones': ['bed: (0, 0) (3, 2) (3, 0) (0, 1)']}, 'in order'),
        ({'zones': [LEFT, LEFT.upper()]}, 'twice'),
        ({'zones': [LEFT], 'resting_zones': ['bed']}, "resting_zones names 'bed'"),
        ({'zones': [LEFT] * 65}, 'limit is 64'),
    ],
)
def test_bad_zones_are_refused_by_name(settings, cause):
    with pytest.raises(InputError, match=cause):
        names_at(0, 0, **settings)
