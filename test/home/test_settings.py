import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posture_descriptor.errors import InputError
from posture_descriptor.home.device import Device, identifier
from posture_descriptor.settings import HomeSettings

NAMES = st.text() | st.text('aB _-/+#', max_size=4)


@given(NAMES, NAMES)
def test_any_name_is_one_topic_level_of_its_own(one, other):
    assert re.fullmatch(r'[a-z0-9_-]{1,50}', identifier(one))
    assert (identifier(one) == identifier(other)) == (one.casefold() == other.casefold())


def test_the_namespace_names_a_device_that_has_no_name():
    assert Device(HomeSettings(), '/').topic('alarm') == 'posture/room/alarm'
    assert Device(HomeSettings(), '/flat/hall').topic('alarm') == 'posture/flat-hall/alarm'
    assert Device(HomeSettings(device_name='Den'), '/hall').id == 'den'


@pytest.mark.parametrize('host', ['localhost', 'core-mosquitto.local.', '127.0.0.1', '::1'])
def test_hosts_are_names_or_addresses(host):
    assert HomeSettings(broker=host).broker == host


@pytest.mark.parametrize(
    ('name', 'value'),
    [
        ('broker', 'mqtt://me:secret@localhost'),
        ('broker', 'localhost:1883'),
        ('broker', ''),
        ('topic_prefix', 'a/#'),
        ('discovery_prefix', ''),
        ('alarm_on', ('falls',)),
        ('alarm_on', ()),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name) as refusal:
        HomeSettings(**{name: value})
    assert 'secret' not in str(refusal.value)
