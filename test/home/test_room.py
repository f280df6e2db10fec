from dataclasses import replace

from support.mqtt import report

from posture_descriptor.home.room import Room


def said(key, reports, fps=10):
    room, values = Room(unavailable_after=3), []
    for frame, item in enumerate(reports):
        room.update(item, frame / fps)
        values.append(room.payloads(room.layout, frame / fps)[key])
    return values


def test_arriving_shows_at_once_and_leaving_after_a_second():
    values = said('people', [report(), report('standing'), *[report()] * 12])
    assert values == ['0', *['1'] * 10, *['0'] * 3]


def test_a_blind_camera_holds_the_last_view_and_then_knows_nothing():
    values = said('occupancy', [report('sitting'), *[report(seeing=False)] * 40])
    assert values == ['ON'] * 30 + ['None'] * 11


def test_a_camera_that_dies_as_it_loses_someone_is_never_an_empty_room():
    values = said('occupancy', [report('sitting'), report(), *[report(seeing=False)] * 40])
    assert set(values) == {'ON', 'None'}


def test_the_posture_does_not_swap_with_whoever_is_nearer():
    both = report('sitting', 'standing')
    swapped = replace(both, postures=both.postures[::-1])
    assert said('posture', [both, swapped]) == ['sitting', 'sitting']


def test_time_on_the_floor_is_in_whole_seconds_and_keeps_running():
    times = [0.2, 0.9, 1800.5, float('nan')]
    reports = [report('lying', time_on_floor=seconds) for seconds in times]
    assert said('time_on_floor', reports) == ['0', '0', '1800', '0']
