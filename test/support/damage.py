"""Bytes as faults leave them."""

import tracemalloc
from contextlib import contextmanager

from hypothesis import strategies as st


@st.composite
def damages(draw):
    """A function that alters some bytes, often in a header, and may cut the end off."""
    places = st.integers(0, 60) | st.integers(-60, -1) | st.floats(0, 1, exclude_max=True)
    changes = draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=4))
    kept = draw(st.just(1) | st.floats(0, 1))

    def damage(data):
        data = bytearray(data)
        for place, value in changes:
            data[(int(place * len(data)) if isinstance(place, float) else place) % len(data)] = (
                value
            )
        return bytes(data[: int(kept * len(data))])

    return damage


@contextmanager
def memory_peak():
    """Gives a list, which afterwards holds the most bytes that Python and NumPy had."""
    peak = []
    tracemalloc.start()
    try:
        yield peak
        peak.append(tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()
