"""Tells the kinds of recording apart."""

from pathlib import Path

from posture_descriptor.errors import InputError
from posture_descriptor.recordings.folder import FolderRecording
from posture_descriptor.recordings.npz import NpzRecording
from posture_descriptor.recordings.recording import Recording


def open_recording(path: str | Path) -> Recording:
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f'there is no recording {path}')
    return FolderRecording(path) if path.is_dir() else NpzRecording(path)
