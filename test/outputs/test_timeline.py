from dataclasses import replace

from posture_descriptor.clock import Clock
from posture_descriptor.descriptor import Cylinder
from posture_descriptor.geometry import IDENTITY
from posture_descriptor.outputs.timeline import Timeline
from posture_descriptor.pipeline.playback import Step
from posture_descriptor.results import Event, Person, Posture, Report, Scene

PERSON = Person(1, (0, 0, 3), 1.7, 0, 900, False, True, Cylinder((3, 0, 0), 2, 1, 0))
FALL = Event('fall', 1, 'lying', 'standing', 1, (0, 0, 3))


def lines(labels, fall_at=-1, stamps=None):
    """One label every 0.1 s, where None is nobody."""
    timeline, clock = Timeline('a'), Clock()
    for index, label in enumerate(labels):
        stamp_ns = (stamps[index] if stamps else 500 + index) * 10**8
        scene = Scene(stamp_ns, 'camera', label != 'blind', IDENTITY, 'seen')
        postures = () if label in (None, 'blind') else (Posture(PERSON, label, 1, label),)
        report = replace(Report(scene, (), postures), events=(FALL,) * (index == fall_at))
        report = replace(report, time=clock.tick(stamp_ns).time)
        timeline.add(Step(index, stamp_ns, report=report))
    return [' '.join(line.split()) for line in timeline.text().splitlines()]


def test_who_did_what_when():
    labels = (
        ['standing'] * 5 + ['unknown', None] + ['standing'] * 3 + ['lying'] * 11 + ['blind'] * 5
    )
    assert lines(labels, fall_at=12) == [
        'a: 26 frames, 2.5 s, 1 person',
        '0.0 to 0.9 s person 1 standing',
        '1.0 to 2.0 s person 1 lying',
        '1.2 s person 1 FALL',
        '2.1 to 2.5 s the camera is blind',
        'fall_detection is watching in 26 frames',
    ]


def test_someone_whose_posture_is_never_known_is_not_passed_over():
    assert 'every posture is unknown' in lines(['unknown'] * 5)


def test_an_absence_ends_a_posture():
    assert len(lines(['sitting'] * 5 + [None] * 30 + ['sitting'] * 5)) == 4


def test_time_runs_on_where_a_recording_loops():
    assert lines([None] * 42, stamps=[*range(21)] * 2)[0] == 'a: 42 frames, 4.1 s, nobody'


def test_a_long_recording_keeps_its_alarms_and_longest_postures():
    found = lines(['bending'] * 50 + ['standing', 'sitting'] * 500, fall_at=60)
    assert len(found) == 19
    assert found[1:3] == ['0.0 to 4.9 s person 1 bending', '6.0 s person 1 FALL']
    assert found[-2] == 'and 986 more'
