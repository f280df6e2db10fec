"""The two stages, and what feeds them."""
