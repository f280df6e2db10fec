"""What may be a label."""

import unicodedata
from collections.abc import Iterable

from posture_descriptor.errors import InputError

LONGEST = 100
JOINERS = dict.fromkeys([0x200C, 0x200D])  # unprintable, but part of Persian words and of emoji


def checked_label(text: str) -> str:
    """The text with plain single spaces, or an error if it cannot be a label."""
    label = ' '.join(unicodedata.normalize('NFC', text).split())
    if not 0 < len(label) <= LONGEST or len(text.splitlines()) > 1:
        raise InputError(f'{text[:LONGEST]!r} must be one line of 1 to {LONGEST} characters')
    if not label.translate(JOINERS).isprintable():
        raise InputError(f'{label!r} holds a character that cannot be printed')
    return label


def respelled(labels: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """`Hand raised.` and `hand_raised` get one spelling: the known one, or else the first."""
    spellings = {_gist(label): label for label in known}
    return [spellings.setdefault(_gist(label), label) for label in labels]


def _gist(label: str) -> str:
    return unicodedata.normalize('NFKC', label).casefold().replace('_', ' ').removesuffix('.')
