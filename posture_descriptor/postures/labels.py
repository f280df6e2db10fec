"""What may be a label."""

import unicodedata
from collections.abc import Iterable

from posture_descriptor.errors import InputError

LONGEST = 100


def checked_label(text: str) -> str:
    """The text with plain single spaces, or an error if it cannot be a label."""
    label = ' '.join(unicodedata.normalize('NFC', text).split())
    if not 0 < len(label) <= LONGEST or not label.isprintable() or '\n' in text:
        raise InputError(f'{text[:LONGEST]!r} must be one line of 1 to {LONGEST} characters')
    return label


def respelled(labels: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """Labels that differ only in letter case get one spelling: the known one, or else the first."""
    spellings = {label.casefold(): label for label in known}
    return [spellings.setdefault(label.casefold(), label) for label in labels]
