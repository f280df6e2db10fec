import pytest
from hypothesis import given
from hypothesis import strategies as st

from posture_descriptor.errors import InputError
from posture_descriptor.home.memory import MAX_KNOWN, MAX_WAITING, Memory, Notice

STEPS = st.lists(st.sampled_from('abcd') | st.sampled_from(['press', 'copy', 'merge', 'reload']))


def fall(memory, name):
    return memory.with_event(Notice(name, 'fall', 1, ('hall',), 'noon'), alarming=True)


@given(STEPS)
def test_open_alarms_are_those_raised_and_not_yet_acknowledged(steps):
    memory, copy, raised, acknowledged = Memory(), Memory(), set(), set()
    for step in steps:
        if step == 'press':
            memory, acknowledged = memory.acknowledged(raised), set(raised)
        elif step == 'copy':
            copy = memory
        elif step == 'merge':
            assert set(copy.merged(memory).alarms) == set(memory.alarms)
            memory = memory.merged(copy)
        elif step == 'reload':
            memory = Memory.from_json(memory.to_json().encode())
        else:
            memory, raised = fall(memory, step), raised | {step}
        assert sorted(notice.id for notice in memory.alarms) == sorted(raised - acknowledged)


def test_the_memory_is_bounded_and_keeps_the_newest():
    memory = Memory()
    for number in range(MAX_KNOWN + 5):
        memory = fall(memory, str(number))
    assert (len(memory.known), len(memory.unsent)) == (MAX_KNOWN, MAX_WAITING)
    assert memory.alarms[-1].id == memory.known[-1] == str(MAX_KNOWN + 4)


@given(st.data())
def test_damaged_text_gives_our_error_or_a_usable_memory(data):
    text = fall(Memory(), 'a').to_json().encode()
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.binary(max_size=2)) + text[at + 1 :]
    try:
        memory = Memory.from_json(damaged)
    except InputError:
        return
    assert fall(memory, 'new').alarms[-1].id == 'new'


def test_another_format_version_is_refused():
    with pytest.raises(InputError, match='format version 2'):
        Memory.from_json(b'{"version": 2}')
