"""Benchmarks of speed and accuracy. Not installed."""
