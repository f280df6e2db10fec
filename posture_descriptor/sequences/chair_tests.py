"""Finds the usual chair tests among a recording's episodes. None is validated for clinical use."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from posture_descriptor.sequences.summary import Episode, Walk
from posture_descriptor.sequences.transfers import Transfer

SAME_SEAT = 0.6  # metres
LONGEST_REST = 10.0  # seconds between the rises of one test
CHAIR_STAND = 30.0  # seconds
TURNS_AT = 2.4, 3.8  # metres from the seat: the mark is at 3, and the trunk turns round it
LONGEST_PAUSE = 5.0  # seconds of a timed up-and-go before, between or after its walks
TITLES = {  # and how each one's result is written
    'five_times_sit_to_stand': ('five-times sit-to-stand', '{seconds:.1f} s'),
    'chair_stand_30_s': ('30-second chair stand', '{rises} rises'),
    'timed_up_and_go': ('timed up-and-go', '{seconds:.1f} s'),
}


class ChairTest(NamedTuple):
    """Timed from the first lean forward, since nobody hears the word "go"."""

    name: str
    start: float
    end: float
    rises: int


def chair_tests(episodes: Sequence[Episode]) -> list[ChairTest]:
    """By seat and not by id, which changes when the person leaves the view."""
    transfers = sorted((e for e in episodes if isinstance(e, Transfer)), key=lambda e: e.start)
    walks = sorted((e for e in episodes if isinstance(e, Walk)), key=lambda e: e.start)
    seats: list[list[Transfer]] = []
    for transfer in transfers:
        own = next((s for s in seats if dist(s[-1].seat, transfer.seat) < SAME_SEAT), None)
        if own is None:
            seats.append(own := [])
        own.append(transfer)
    tests = [test for seat in seats for test in _up_and_go(seat, walks)]
    tests += [test for seat in seats for rises in _series(seat, walks) for test in _stands(rises)]
    return sorted(tests, key=lambda test: (test.start, test.end))


def _walks_between(first: Transfer, second: Transfer, walks: Sequence[Walk]) -> list[Walk]:
    ids = first.person_id, second.person_id
    return [w for w in walks if w.person_id in ids and first.end < w.end and w.start < second.start]


def _series(seat: Sequence[Transfer], walks: Sequence[Walk]) -> list[list[Transfer]]:
    """Rises with neither a long rest nor a walk between them."""
    series: list[list[Transfer]] = []
    for rise in (transfer for transfer in seat if transfer.kind == 'sit_to_stand'):
        last = series[-1][-1] if series else None
        if not last or rise.start - last.end > LONGEST_REST or _walks_between(last, rise, walks):
            series.append([])
        series[-1].append(rise)
    return series


def _stands(rises: Sequence[Transfer]) -> Iterator[ChairTest]:
    start = rises[0].start
    if len(rises) >= 5:
        yield ChairTest('five_times_sit_to_stand', start, rises[4].end, 5)
    # They kept going if their next rise would have come too late to count. Half way up counts.
    middles = [(rise.start + rise.end) / 2 - start for rise in rises]
    slowest = max((later - earlier for earlier, later in pairwise(middles)), default=0)
    if middles[-1] + 1.5 * slowest > CHAIR_STAND:
        count = sum(middle <= CHAIR_STAND for middle in middles)
        yield ChairTest('chair_stand_30_s', start, start + CHAIR_STAND, count)


def _up_and_go(seat: Sequence[Transfer], walks: Sequence[Walk]) -> Iterator[ChairTest]:
    for rise, sitting in pairwise(seat):
        between = _walks_between(rise, sitting, walks)
        if (rise.kind, sitting.kind) != ('sit_to_stand', 'stand_to_sit') or not between:
            continue
        reach = max(dist(rise.seat, place) for w in between for place in (w.origin, w.furthest))
        parts: list[Transfer | Walk] = [rise, *between, sitting]
        pause = max(later.start - earlier.end for earlier, later in pairwise(parts))
        is_direct = sum(walk.distance for walk in between) < 2.5 * reach
        if TURNS_AT[0] < reach < TURNS_AT[1] and pause < LONGEST_PAUSE and is_direct:
            yield ChairTest('timed_up_and_go', rise.start, sitting.end, 1)
