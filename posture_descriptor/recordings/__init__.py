"""Recorded depth, read one frame at a time."""

from posture_descriptor.recordings.opening import open_recording
from posture_descriptor.recordings.recording import Recording

__all__ = ['Recording', 'open_recording']
