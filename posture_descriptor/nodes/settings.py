"""The settings that only the nodes have. Free of ROS, since commands read the same file."""

from dataclasses import dataclass

from posture_descriptor.errors import InputError
from posture_descriptor.settings import Settings, setting

MAX_CAMERAS = 8


@dataclass(frozen=True, kw_only=True)
class LifecycleSettings(Settings):
    autostart: bool = setting(True, 'Configure and activate at once, with no lifecycle manager.')


@dataclass(frozen=True, kw_only=True)
class InputSettings(Settings):
    queue_size: int = setting(
        8, 'Frames that may wait. With more, all but the newest are dropped.', (1, 1000)
    )
    intrinsics: str = setting(
        'auto',
        'raw: K and D of camera_info. rectified: P. auto: P for topics named image_rect*.',
        choices=('auto', 'raw', 'rectified'),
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
class PlayerSettings(Settings):
    recording: str = setting('', 'The recording to play.')
    speed: float = setting(1.0, 'Multiple of the recorded speed.', (0.01, 100))
    loop: bool = setting(False, 'Start again at the end, and do not exit.')
    wait_for: tuple[str, ...] = setting(
        ('depth/image',), 'Topics that must have a subscriber before the first frame.'
    )
