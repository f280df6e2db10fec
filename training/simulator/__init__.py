"""Simulated people, rooms and depth sensors. The world is in metres with z up."""
