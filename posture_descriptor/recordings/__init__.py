"""Recorded depth, read one frame at a time."""

from posture_descriptor.depth.frame import BadFrame
from posture_descriptor.recordings.opening import open_recording
from posture_descriptor.recordings.recording import Recording

__all__ = ['BadFrame', 'Recording', 'open_recording']
