"""The floor, the people on it, and their tracks."""
