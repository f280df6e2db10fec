"""The error that users are meant to read."""

SEGMENTED_HINT = '(depth that holds one person alone needs --segmented)'


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause."""


class NotYetError(Exception):
    """The frame lacks something that may still come. The text says what to do if it does not."""
