"""The descriptor over time: key postures, alignment, actions and gait."""
