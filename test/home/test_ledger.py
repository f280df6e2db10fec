import pytest
from hypothesis import given
from hypothesis import strategies as st

from posture_descriptor.errors import InputError
from posture_descriptor.home.ledger import MAX_KNOWN, MAX_WAITING, Ledger, Notice

STEPS = st.lists(st.sampled_from('abcd') | st.sampled_from(['press', 'copy', 'merge', 'reload']))


def fall(ledger, name):
    return ledger.with_event(Notice(name, 'fall', 1, ('hall',), 'noon'), alarming=True)


@given(STEPS)
def test_open_alarms_are_those_raised_and_not_yet_acknowledged(steps):
    ledger, copy, raised, acknowledged = Ledger(), Ledger(), set(), set()
    for step in steps:
        if step == 'press':
            ledger, acknowledged = ledger.acknowledged(raised), set(raised)
        elif step == 'copy':
            copy = ledger
        elif step == 'merge':
            assert set(copy.merged(ledger).alarms) == set(ledger.alarms)
            ledger = ledger.merged(copy)
        elif step == 'reload':
            ledger = Ledger.from_json(ledger.to_json().encode())
        else:
            ledger, raised = fall(ledger, step), raised | {step}
        assert sorted(notice.id for notice in ledger.alarms) == sorted(raised - acknowledged)


def test_the_memory_is_bounded_and_keeps_the_newest():
    ledger = Ledger()
    for number in range(MAX_KNOWN + 5):
        ledger = fall(ledger, str(number))
    assert (len(ledger.known), len(ledger.unsent)) == (MAX_KNOWN, MAX_WAITING)
    assert ledger.alarms[-1].id == ledger.known[-1] == str(MAX_KNOWN + 4)


@given(st.data())
def test_damaged_text_gives_our_error_or_a_usable_memory(data):
    text = fall(Ledger(), 'a').to_json().encode()
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.binary(max_size=2)) + text[at + 1 :]
    try:
        ledger = Ledger.from_json(damaged)
    except InputError:
        return
    assert fall(ledger, 'new').alarms[-1].id == 'new'


def test_another_format_version_is_refused():
    with pytest.raises(InputError, match='format version 2'):
        Ledger.from_json(b'{"version": 2}')
