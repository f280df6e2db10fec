"""The floor plane: finding it, following it and checking a given one."""
