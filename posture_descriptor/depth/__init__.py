"""Depth images, the camera model and back-projection."""

from posture_descriptor.depth.camera import Camera
from posture_descriptor.depth.frame import Frame

__all__ = ['Camera', 'Frame']
