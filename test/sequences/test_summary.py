import pickle
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.movements import SMALL
from support.scenes import reports

from posture_descriptor import Summary, open_recording
from posture_descriptor.results import FallDetection
from posture_descriptor.sequences.chair_tests import chair_tests
from posture_descriptor.sequences.summary import Bout, Walk
from posture_descriptor.sequences.transfers import Transfer
from training.simulator.actor import Actor
from training.simulator.chair_tests import Sitter
from training.simulator.video import render_video


def seen(actor):
    frames = render_video([actor], viewpoint=SMALL, segmented=True, fps=10)
    return list(reports(frames, segmented=True))


def summed(stream):
    summary = Summary()
    episodes = [episode for report in stream for episode in summary.add(report)]
    return summary, episodes + summary.finish()


def rises(episodes):
    return [e for e in episodes if isinstance(e, Transfer) and e.kind == 'sit_to_stand']


@cache
def five_times():
    sitter = Sitter((3, 0), 150)
    for _ in range(5):
        sitter.rise(1).stay(0.1).sit(1).stay(0.3)
    return sitter, seen(sitter.stay(0.5))


def test_five_rises_are_timed_and_make_a_test():
    sitter, stream = five_times()
    summary, episodes = summed(stream)
    times = [time for rise in rises(episodes) for time in (rise.start, rise.end)]
    assert times == pytest.approx([time for rise in sitter.rises for time in rise], abs=0.3)
    (test,) = chair_tests(episodes)
    assert test.name == 'five_times_sit_to_stand'
    assert test.end - test.start == pytest.approx(sitter.rises[4][1] - 1.5, abs=0.3)
    assert (summary.totals.rises, summary.totals.bouts['sitting']) == (5, 6)
    assert sum(summary.totals.seconds.values()) == pytest.approx(stream[-1].time)
    assert summary.totals.distance == 0


def test_a_timed_up_and_go():
    sitter = Sitter((3.6, -1.5), 90).rise().go_and_return(speed=1.0).sit().stay(1)
    summary, episodes = summed(seen(sitter))
    (test,) = chair_tests(episodes)
    assert test.name == 'timed_up_and_go'
    assert test.end - test.start == pytest.approx(sitter.sittings[0][1] - 1.5, abs=0.3)
    assert summary.totals.distance == pytest.approx(2 * 2.57, rel=0.1)
    assert summary.totals.speed == pytest.approx(1.0, rel=0.15)


@pytest.mark.parametrize('posture', ['crouching', 'bending', 'lying'])
def test_only_a_seat_gives_a_rise(posture):
    actor = Actor((3, 0), 140).stay(0.5).become(posture).stay(1).become('standing').stay(0.5)
    assert rises(summed(seen(actor))[1]) == []


def test_getting_up_from_sitting_on_the_floor_is_no_rise():
    stream = [
        replace(r, postures=tuple(replace(p, time_on_floor=3.0) for p in r.postures))
        for r in five_times()[1]
    ]
    assert rises(summed(stream)[1]) == []


def rising(*starts, seat=(3.0, 0.0)):
    return [Transfer('sit_to_stand', 1, start, start + 1, seat) for start in starts]


@pytest.mark.parametrize(
    ('episodes', 'expected'),
    [
        (rising(0, 3, 6, 9), []),
        (rising(0, 3, 6, 9, 40), []),
        (rising(0, 3, 6) + rising(9, 12, seat=(3.0, 1.0)), []),
        ([*rising(0, 3, 6, 9, 15), Walk(1, 10, 14, 3, 1, (3, 0), (3, 1.5))], []),
        (rising(*range(0, 20, 2)), [('five_times_sit_to_stand', 5)]),
        (rising(*range(0, 36, 2)), [('five_times_sit_to_stand', 5), ('chair_stand_30_s', 15)]),
        (rising(0, 8, 16, 24), [('chair_stand_30_s', 4)]),
    ],
)
def test_which_rises_make_a_test(episodes, expected):
    assert [(test.name, test.rises) for test in chair_tests(episodes)] == expected


def test_time_that_nobody_watched_is_no_posture():
    report = five_times()[1][5]
    frozen = replace(report, fall_detection=FallDetection('frozen'))
    kinds = [(0, report), (1, report), (61, report), (62, report), (63, frozen)]
    kinds.append((64, replace(report, postures=())))
    summary, episodes = summed([replace(kind, time=time) for time, kind in kinds])
    totals = summary.totals
    assert (totals.seconds, totals.unseen, totals.empty) == ({'sitting': 2}, 61, 1)
    assert episodes == [Bout(1, 'sitting', 0, 1), Bout(1, 'sitting', 61, 62)]


def test_memory_stays_flat():
    summary, sizes, stream = Summary(), [], five_times()[1]
    for lap in range(20):
        for report in stream:
            summary.add(replace(report, time=report.time + lap * len(stream) / 10))
        sizes.append(len(pickle.dumps(summary)))
    assert summary.totals.rises == 100
    assert sizes[-1] < 1.05 * sizes[1]


@given(st.lists(st.tuples(st.integers(0, 130), st.sampled_from([0, 0.03, 0.3, 1.9, 9]))))
def test_any_order_of_frames_accounts_for_all_time(picks):
    stream, time = [], 0.0
    for index, step in picks:
        stream.append(replace(five_times()[1][index], time=(time := time + step)))
    summary, episodes = summed(stream)
    spent = sum(summary.totals.seconds.values()) + summary.totals.empty + summary.totals.unseen
    assert spent == pytest.approx(time - picks[0][1] if picks else 0)
    assert all(0 <= episode.start <= episode.end <= time for episode in episodes)


@pytest.mark.parametrize(('action', 'count'), [('a24', 1), ('a25', 0), ('a27', 0)])
def test_real_rises_sitting_down_and_squats(real_data, action, count):
    paths = sorted((real_data / 'utd_mhad').glob(f'{action}_*_t1.npz'))
    streams = [reports(open_recording(path), segmented=True) for path in paths]
    assert [len(rises(summed(stream)[1])) for stream in streams] == [count] * 4
