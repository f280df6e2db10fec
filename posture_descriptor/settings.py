"""Each setting, declared once. ROS parameters and command-line options are made from these."""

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
        30.0, 'Seconds of lying on the floor that raise on_floor.', (0, 86400)
    )
    zones: tuple[str, ...] = setting(
        (), "Areas of the floor, each as a name and corners in metres: 'bed: (1, 0) (3, 0) (3, 1)'."
    )
    ignored_zones: tuple[str, ...] = setting((), 'Names of zones in which nobody is reported.')
    resting_zones: tuple[str, ...] = setting(
        (), 'Names of zones in which lying is normal, and raises neither fall nor on_floor.'
    )
