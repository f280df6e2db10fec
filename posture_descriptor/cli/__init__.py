"""The posture-descriptor command."""
