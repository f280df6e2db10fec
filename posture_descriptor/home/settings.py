"""The settings of mqtt_node. The password is not among them: anyone can read a ROS parameter."""

import re
from dataclasses import dataclass

from posture_descriptor.errors import InputError
from posture_descriptor.settings import Settings, setting

PASSWORD_VARIABLE = 'POSTURE_MQTT_PASSWORD'
ALARM_TYPES = ('fall', 'on_floor')
HOST = re.compile(r'([\w-]{1,63}\.)*[\w-]{1,63}\.?|[\da-fA-F]*:[\da-fA-F]*:[\w:.%]*')
PREFIX = re.compile(r'[\w-]+(/[\w-]+)*', re.ASCII)


@dataclass(frozen=True, kw_only=True)
class HomeSettings(Settings):
    broker: str = setting('localhost', 'Host name or address of the MQTT broker.')
    port: int = setting(0, "The broker's port. 0: 1883, or 8883 with TLS.", (0, 65535))
    username: str = setting('', 'User name at the broker. Empty: none.')
    password_file: str = setting(
        '', f'File that holds the password. Empty: the variable {PASSWORD_VARIABLE}, if set.'
    )
    tls: bool = setting(
        False, 'Encrypt, and verify the broker. Also on with ca_file or with port 8883.'
    )
    ca_file: str = setting('', "Certificate that signed the broker's. Empty: the system's.")
    device_name: str = setting(
        '', 'Name in Home Assistant, different for each camera. Empty: the namespace, or Room.'
    )
    topic_prefix: str = setting('posture', "Start of this device's MQTT topics.")
    discovery_prefix: str = setting('homeassistant', "Home Assistant's discovery prefix.")
    alarm_on: tuple[str, ...] = setting(
        ALARM_TYPES, 'Events that turn the alarm on: fall, on_floor or both.'
    )
    unavailable_after: float = setting(
        3.0, 'Seconds without a usable frame after which the room is unavailable.', (0.1, 3600)
    )
    state_folder: str = setting(
        '~/.local/state/posture_descriptor', 'Where alarms are kept across restarts.'
    )
    remove_device: bool = setting(
        False, 'Remove the device from Home Assistant and the broker, then exit.'
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not HOST.fullmatch(self.broker):  # not quoted: a URL may hold a password
            raise InputError(
                'broker must be only a host name or address, such as homeassistant.local; '
                'port, username and tls are settings of their own'
            )
        for name in ('topic_prefix', 'discovery_prefix'):
            if not PREFIX.fullmatch(prefix := getattr(self, name)):
                raise InputError(
                    f'{name} must be letters, digits, _ and -, with / between levels, '
                    f'not {prefix!r}'
                )
        object.__setattr__(self, 'alarm_on', tuple(kind.strip().lower() for kind in self.alarm_on))
        if not self.alarm_on or not set(self.alarm_on) <= set(ALARM_TYPES):
            raise InputError(f'alarm_on must list fall, on_floor or both, not {[*self.alarm_on]}')
