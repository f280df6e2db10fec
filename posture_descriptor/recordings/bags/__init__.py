"""ROS 1 and ROS 2 bags. Files are read front to back, so a cut one gives all that survives."""

from collections.abc import Iterator
from contextlib import contextmanager

from posture_descriptor.errors import InputError


@contextmanager
def needing_packages(purpose: str) -> Iterator[None]:
    """Round an import from here: rosdep does not bring these, and nothing but bags needs them."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f'{purpose} needs the Python packages rosbags and mcap: {error}'
        ) from error
