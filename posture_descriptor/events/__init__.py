"""Falls, time on the floor and zones."""
