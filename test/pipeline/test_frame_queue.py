import pytest

from posture_descriptor.pipeline import frame_queue
from posture_descriptor.pipeline.frame_queue import FrameQueue
from posture_descriptor.pipeline.topic_statistics import TopicStatistics


def holding(count):
    queue = FrameQueue(3)
    for number in range(count):
        queue.add(number)
    return queue


def test_a_short_backlog_is_kept_and_a_long_one_gives_way_to_the_newest():
    assert holding(3).shed() == 0
    queue = holding(4)
    assert queue.shed() == 3
    assert [item.message for item in queue.items] == [3]


def test_frames_that_wait_for_something_else_are_no_overload():
    queue = holding(0)
    for number in range(10):
        queue.add(number)
        assert (queue.shed(), queue.hold()) == (0, 0)
    queue.finish()
    assert queue.shed() == 0
    assert not queue.stuck


def test_but_they_do_not_wait_for_ever(monkeypatch):
    queue = holding(frame_queue.MOST_HELD + 5)
    assert queue.hold() == 5
    monkeypatch.setattr(frame_queue, 'PATIENCE', -1)
    assert queue.stuck
    assert queue.hold() == frame_queue.MOST_HELD


@pytest.mark.parametrize(
    ('milliseconds', 'lost'),
    [
        ([0, 30, 71, 100, 128, 170], 0),
        ([0, 33, 66, 166, 200], 2),
        ([0, 33, 66, 9000, 9033], 0),
        ([900, 933, 966, 0, 33], 0),
        ([5, 5, 5], 0),
    ],
)
def test_loss_is_told_from_jitter_outages_and_laps(milliseconds, lost):
    statistics = TopicStatistics()
    for stamp in milliseconds:
        statistics.arrive(stamp * 10**6)
    assert statistics.lost == lost
