"""Set-up, the demo, and starting nodes as processes. Not installed."""
