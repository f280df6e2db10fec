"""Atomic files, array archives, YAML and CSV."""
