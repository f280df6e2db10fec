"""Tells the kinds of recording apart, by their content."""

from pathlib import Path
from typing import TYPE_CHECKING

from posture_descriptor.errors import InputError
from posture_descriptor.recordings.bags import needing_packages
from posture_descriptor.recordings.folder import FolderRecording
from posture_descriptor.recordings.npz import NpzRecording
from posture_descriptor.recordings.recording import Choices, Recording, bag_files_in

if TYPE_CHECKING:
    from posture_descriptor.recordings.bags.transforms import BagTransforms


def open_recording(
    path: str | Path,
    *,
    depth_topic: str | None = None,
    info_topic: str | None = None,
    camera_info: str | Path | None = None,
    intrinsics: str = 'auto',
    depth_unit: float | None = None,
    fps: float | None = None,
) -> Recording:
    """A bag, a folder of PNGs or an .npz file. Each keyword is the command-line option of the
    same name, and overrides what the recording says."""
    choices = Choices(
        depth_topic=depth_topic,
        info_topic=info_topic,
        camera_info=Path(camera_info).expanduser() if camera_info else None,
        intrinsics=intrinsics,
        depth_unit=depth_unit,
        fps=fps,
    )
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f'there is no recording {path}')
    if path.name == 'metadata.yaml':
        path = path.parent
    if path.is_dir():
        return _open_bag(path, choices) if bag_files_in(path) else FolderRecording(path, choices)
    if not path.is_file():
        raise InputError(f'{path} is no recording: it is no file or folder')
    with path.open('rb') as file:
        is_npz = file.read(2) == b'PK' or path.suffix.lower() == '.npz'
    return NpzRecording(path, choices) if is_npz else _open_bag(path, choices)


def transforms_of(recording: Recording) -> 'BagTransforms | None':
    """None if it holds no TF."""
    opener = getattr(recording, 'transforms', None)
    return opener() if opener else None


def _open_bag(path: Path, choices: Choices) -> Recording:
    with needing_packages(f'reading {path} as a bag'):
        from posture_descriptor.recordings.bags.reader import BagRecording
    return BagRecording(path, choices)
