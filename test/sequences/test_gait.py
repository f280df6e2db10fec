from dataclasses import replace

import numpy as np
import pytest
from support.movements import SEGMENTED, gesturing, performed, walking
from support.rooms import restamped

from posture_descriptor import InputError, Performance, measure_gait, open_recording
from posture_descriptor.sequences.estimates import alternation
from posture_descriptor.sequences.gait import TooLittleWalkingError
from training.simulator.actor import Actor
from training.simulator.shapes import moved, turn
from training.simulator.video import LEVEL, render_video
from training.simulator.walks import Walk

WAYS = {'towards': ((5, 0), 180), 'across': ((3.5, -1.5), 90), 'away': ((2.2, 0), 0)}


@pytest.mark.parametrize('way', WAYS)
def test_an_even_walk(way):
    walk, frames = walking(*WAYS[way])
    gait = measure_gait(performed(frames))
    strikes = [(time, side) for time, side in walk.strikes if 0.2 < time < walk.duration - 0.2]
    assert [step.side for step in gait.steps[: len(strikes)]] == [side for _, side in strikes]
    assert all(abs(s.time - t) < 0.05 for s, (t, _) in zip(gait.steps, strikes, strict=False))
    assert gait.cycles[0] == (gait.steps[0].time, gait.steps[2].time, 'left')
    assert gait.cadence == pytest.approx(108, rel=0.03)
    assert gait.speed == pytest.approx(walk.speed, rel=0.04)
    assert gait.symmetry_index < 0.06


@pytest.mark.parametrize(('way', 'asymmetry'), [('towards', 0.1), ('across', -0.1), ('away', 0.3)])
def test_a_longer_step_shows_on_its_side(way, asymmetry):
    gait = measure_gait(performed(walking(*WAYS[way], asymmetry=asymmetry)[1]))
    left, right = (gait.mean('length', side) for side in ('left', 'right'))
    assert 2 * (left - right) / (left + right) == pytest.approx(asymmetry, rel=0.4)
    assert gait.symmetry_index == pytest.approx(abs(asymmetry), rel=0.35)
    low, high = gait.interval('symmetry_index')
    assert low < abs(asymmetry) < high


def test_a_walk_across_a_room():
    walk = Walk((3.6, -1.5), 90, steps=4.6, asymmetry=0.2)
    gait = measure_gait(Performance.of(render_video([walk], fps=15), with_points=True))
    strikes = np.array([time for time, _ in walk.strikes])
    assert len(gait.steps) >= 4
    assert all(abs(strikes - step.time).min() < 0.05 for step in gait.steps)
    assert gait.mean('length', 'left') > 1.1 * gait.mean('length', 'right')


def test_a_mirror_swaps_the_sides_and_keeps_the_index():
    frames = walking(*WAYS['towards'], asymmetry=0.2)[1]
    gait = measure_gait(performed(frames))
    mirrored = measure_gait(performed([replace(f, depth=f.depth[:, ::-1].copy()) for f in frames]))
    assert all(a.side != b.side for a, b in zip(gait.steps, mirrored.steps, strict=True))
    assert mirrored.symmetry_index == pytest.approx(gait.symmetry_index, rel=0.15)


def test_no_step_spans_the_time_between_two_passes():
    there, back = (walking(*WAYS[way])[1] for way in ('towards', 'away'))
    later = restamped(back, [6 + frame.stamp_ns / 1e9 for frame in back])
    gait = measure_gait(performed([*there, *later]))
    assert len(gait.runs) == 2
    assert max(cycle.end - cycle.start for cycle in gait.cycles) < 1.2
    assert gait.cadence == pytest.approx(108, rel=0.03)
    assert gait.symmetry_index < 0.06


def test_too_few_steps_give_a_pace_and_no_index():
    walk, frames = walking(*WAYS['across'])
    gait = measure_gait(performed(frames[:24]))
    low, high = gait.interval('speed')
    assert low < walk.speed < high
    assert (gait.symmetry_index, gait.mean('length', 'left')) == (None, None)
    assert 'no symmetry index' in gait.summary
    assert 'a dozen steps' in gait.as_json()['note']


def test_steps_round_a_corner_are_left_out():
    actor = Actor((4.6, -1.2), 90).walk_to((4.6, 0.8)).walk_to((2.6, 0.8))
    gait = measure_gait(performed(render_video([actor], viewpoint=LEVEL, segmented=True)))
    ways = np.array([bout.axes[0] for bout in gait.bouts])
    assert ways == pytest.approx(np.array([(0, 1), (-1, 0)]), abs=0.1)


def test_intervals_hold_the_truth_and_a_change_of_pace_is_no_limp():
    rng, numbers, held = np.random.default_rng(0), np.arange(5), []
    sides = (-1) ** numbers
    for asymmetry in rng.uniform(-0.2, 0.2, 200):
        even = numbers + 0.05 * numbers**2 + asymmetry / 4 * sides
        runs = [(even + rng.normal(0, 0.025, 5), sides) for _ in range(3)]
        value, margin = alternation(runs, 0.02, 0.012).asymmetry
        held.append(abs(value - asymmetry) < margin < 0.13)
    assert np.mean(held) > 0.9


def test_too_little_walking():
    frames = walking(*WAYS['towards'])[1]
    for few in (frames[:1], frames[:10], gesturing('left_up')):
        with pytest.raises(TooLittleWalkingError, match='no two steps in a row'):
            measure_gait(performed(few))
    with pytest.raises(TooLittleWalkingError, match=r'8 frames a second, and it has 5\.0'):
        measure_gait(performed(frames[::3]))
    with pytest.raises(TooLittleWalkingError, match='head to foot'):
        measure_gait(performed(walking((1.7, -0.7), 90, steps=2.2)[1]))


def test_gliding_is_no_walking():
    walk = walking(*WAYS['across'])[0]
    figure = walk.figure(0.25)

    class Glider:
        duration = 2.5

        def figure(self, time):
            return figure._replace(parts=moved(figure.parts, (0, time, 0), turn('z', 0)))

    with pytest.raises(TooLittleWalkingError):
        measure_gait(performed(render_video([Glider()], viewpoint=LEVEL, segmented=True, fps=10)))


def test_needs_points():
    with pytest.raises(InputError, match='with_points'):
        measure_gait(Performance.of(gesturing('left_up')[:2], settings=SEGMENTED))


def test_real_cycles_are_plausible(real_data):
    paths = sorted((real_data / 'gait').glob('p?_1.npz'))
    gaits = [measure_gait(performed(open_recording(path))) for path in paths]
    assert all(70 < gait.cadence < 170 and 0.6 < gait.speed < 2 for gait in gaits)
    assert all(gait.symmetry_index is None and 'a dozen steps' in gait.note for gait in gaits)
