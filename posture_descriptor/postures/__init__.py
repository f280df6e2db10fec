"""From descriptors to labels."""
