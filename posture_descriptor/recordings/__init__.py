"""Recorded depth, read one frame at a time."""

from posture_descriptor.recordings.opening import open_recording
from posture_descriptor.recordings.recording import BadFrame, Recording

__all__ = ['BadFrame', 'Recording', 'open_recording']
