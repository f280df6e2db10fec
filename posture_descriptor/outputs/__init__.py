"""Results as rows, messages, bags and timelines."""
