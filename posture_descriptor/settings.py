"""Each setting, declared once. ROS parameters and command-line options are made from these."""

import re
from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar

from posture_descriptor.errors import InputError

T = TypeVar('T')
MAX_DIVISIONS = 64
KINDS = {
    bool: 'true or false',
    int: 'a whole number',
    float: 'a number',
    str: 'text',
    tuple: 'a list of text',
}


def setting(
    default: T,
    description: str,
    limits: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> T:
    metadata = {'description': description, 'limits': limits, 'choices': choices}
    return field(default=default, metadata=metadata)


def checked(item: 'Field[Any]', value: Any) -> Any:
    """The value in the setting's own type, or an error that names the setting."""
    kind = type(item.default)
    if kind is float and type(value) is int:
        value = float(value)
    if kind is tuple and isinstance(value, list | tuple) and all(isinstance(x, str) for x in value):
        value = tuple(text for text in value if text)
    elif kind is tuple or not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise InputError(f'{item.name} must be {KINDS[kind]}, not {value!r}')
    limits, choices = item.metadata['limits'], item.metadata['choices']
    if limits and not limits[0] <= value <= limits[1]:
        raise InputError(f'{item.name} must be between {limits[0]} and {limits[1]}, not {value}')
    if choices and value not in choices:
        raise InputError(f'{item.name} must be one of {", ".join(choices)}, not {value!r}')
    return value


@dataclass(frozen=True, kw_only=True)
class Settings:
    def __post_init__(self) -> None:
        for item in fields(self):
            object.__setattr__(self, item.name, checked(item, getattr(self, item.name)))


def all_settings(group: type[Settings] = Settings) -> 'dict[str, Field[Any]]':
    found = {item.name: item for item in fields(group)}
    for subclass in group.__subclasses__():
        found |= all_settings(subclass)
    return found


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    model: str = setting(
        '', 'Posture model file, which also sets the grid. Empty: the shipped one.'
    )


@dataclass(frozen=True, kw_only=True)
class GridSettings(Settings):
    sections: int = setting(
        0, "Horizontal slices of the cylinder. 0: the model's.", (0, MAX_DIVISIONS)
    )
    circles: int = setting(0, "Rings of the cylinder. 0: the model's.", (0, MAX_DIVISIONS))
    sectors: int = setting(0, "Wedges of the cylinder. 0: the model's.", (0, MAX_DIVISIONS))


@dataclass(frozen=True, kw_only=True)
class DescribeSettings(Settings):
    segmented: bool = setting(False, 'The depth holds one person and nothing else.')
    every_frame: bool = setting(False, 'Turn off the motion gate, and measure each frame anew.')
    camera_height: float = setting(0.0, 'Metres above the floor. 0: find the floor.', (0, 10))
    camera_pitch: float = setting(0.0, 'Degrees below level, used with camera_height.', (-90, 90))
    camera_roll: float = setting(
        0.0, 'Degrees clockwise seen from behind, used with camera_height.', (-180, 180)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.camera_pitch or self.camera_roll) and not self.camera_height:
            raise InputError('camera_pitch and camera_roll need camera_height too')


@dataclass(frozen=True, kw_only=True)
class ClassifySettings(Settings):
    action_model: str = setting('', 'Action model file, to spot actions as events. Empty: none.')
    min_confidence: float = setting(
        0.5, 'What a label needs to be given; below it, unknown.', (0, 1)
    )
    steadying: float = setting(0.1, 'Seconds over which labels are smoothed.', (0, 10))
    on_floor_after: float = setting(
        30.0,
        'Seconds on the floor that raise on_floor; four times that for sitting or kneeling down.',
        (0, 86400),
    )
    zones: tuple[str, ...] = setting(
        (), "Areas of the floor, each as a name and corners in metres: 'bed: (1, 0) (3, 0) (3, 1)'."
    )
    ignored_zones: tuple[str, ...] = setting((), 'Names of zones in which nobody is reported.')
    resting_zones: tuple[str, ...] = setting(
        (), 'Names of zones in which lying is normal, and raises neither fall nor on_floor.'
    )


MAX_CAMERAS = 8


@dataclass(frozen=True, kw_only=True)
class LifecycleSettings(Settings):
    autostart: bool = setting(True, 'Configure and activate at once, with no lifecycle manager.')


@dataclass(frozen=True, kw_only=True)
class FolderSettings(Settings):
    state_folder: str = setting(
        '~/.local/state/posture_descriptor',
        'Where alarms, open incidents and who was where are kept across restarts.',
    )


@dataclass(frozen=True, kw_only=True)
class StateSettings(FolderSettings):
    keep_state: bool = setting(
        True, 'Save incidents, the floor and who is where, and take them up after a restart.'
    )


@dataclass(frozen=True, kw_only=True)
class InputSettings(Settings):
    queue_size: int = setting(
        64, 'Frames that may wait. With more, all but the newest are dropped.', (1, 1000)
    )
    intrinsics: str = setting(
        'auto',
        'raw: K and D of camera_info. rectified: P. auto: P for topics named image_rect*.',
        choices=('auto', 'raw', 'rectified'),
    )
    depth_unit: float = setting(
        0.0, 'Metres in one step of a depth value. 0: a millimetre, or a metre if float.', (0, 1)
    )
    camera_info_file: str = setting(
        '', 'Calibration YAML, for a first camera that sends no camera_info. Empty: the topic.'
    )


@dataclass(frozen=True, kw_only=True)
class RobotSettings(Settings):
    base_frame: str = setting(
        '', 'TF frame that lies on the floor with z up, such as base_footprint. Empty: none.'
    )
    fixed_frame: str = setting(
        '', 'TF frame to track and report in, such as odom. Empty: the camera frame.'
    )
    other_depth_topics: tuple[str, ...] = setting(
        (), 'Depth topics of further cameras, whose poses come from TF.'
    )
    use_mask: bool = setting(False, 'Take the people from the mask topic, and do not find them.')

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.other_depth_topics) >= MAX_CAMERAS:
            raise InputError(f'other_depth_topics may name {MAX_CAMERAS - 1} topics at most')
        if len(set(self.other_depth_topics)) < len(self.other_depth_topics):
            raise InputError('other_depth_topics names a topic twice')


@dataclass(frozen=True, kw_only=True)
class OutputSettings(Settings):
    publish_tf: bool = setting(False, 'Publish TF frames for the floor and for each person.')
    ros4hri: bool = setting(
        False, 'Publish REP-155 bodies under /humans, with a picture of each person.'
    )


@dataclass(frozen=True, kw_only=True)
class PlayerSettings(Settings):
    recording: str = setting('', 'The recording to play.')
    speed: float = setting(1.0, 'Multiple of the recorded speed.', (0.01, 100))
    loop: bool = setting(False, 'Start again at the end, and do not exit.')
    wait_for: tuple[str, ...] = setting(
        ('depth/image',), 'Topics that must have a subscriber before the first frame.'
    )


PASSWORD_VARIABLE = 'POSTURE_MQTT_PASSWORD'
ALARM_TYPES = ('fall', 'on_floor')
HOST = re.compile(r'([\w-]{1,63}\.)*[\w-]{1,63}\.?|[\da-fA-F]*:[\da-fA-F]*:[\w:.%]*')
PREFIX = re.compile(r'[\w-]+(/[\w-]+)*', re.ASCII)


@dataclass(frozen=True, kw_only=True)
class HomeSettings(FolderSettings):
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
    snapshot: bool = setting(False, 'Send Home Assistant a depth picture of each alarm.')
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


@dataclass(frozen=True, kw_only=True)
class PageSettings(Settings):
    page: bool = setting(True, 'Serve the set-up page.')
    page_port: int = setting(8135, "The page's port. 0: any that is free.", (0, 65535))
    page_network: bool = setting(
        False, 'Open the page to the network, behind a secret that is made for it.'
    )


@dataclass(frozen=True, kw_only=True)
class KeepSettings(Settings):
    clips: bool = setting(True, 'Keep a depth clip of each alarm.')
    history: bool = setting(True, 'Keep the time spent in each posture and zone.')
    keep_days: int = setting(30, 'Days after which clips and history are deleted.', (1, 366))
    clips_megabytes: int = setting(200, 'Past this, the oldest clips are deleted.', (20, 100000))


@dataclass(frozen=True, kw_only=True)
class ConfigFileSettings(Settings):
    config_file: str = setting(
        '', 'The parameter file that the page saves to. Empty: no page and no clips.'
    )
