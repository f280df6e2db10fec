"""From descriptors to labels and events."""
