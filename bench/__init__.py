"""Benchmarks of speed and accuracy. Not installed."""

from posture_descriptor.threads import use_one_thread

use_one_thread()
