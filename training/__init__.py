"""The simulator and the scripts that make the shipped models. Not installed."""
