"""Makes examples of the labelled frames of a recording."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.label_table import Row
from posture_descriptor.learning.labelled_frames import with_rows
from posture_descriptor.learning.points import normalised
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.playback import play


class Gathered(NamedTuple):
    examples: Examples
    frames: int  # that were labelled
    empty: int  # of those, with nobody in view
    crowded: int  # with several people, of whom the nearest was taken


def gather(
    frames: Iterable[Frame], rows: Sequence[Row], describer: Describer, most: Mapping[str, int]
) -> Gathered:
    """A label with many frames keeps from its `most` to twice that, evenly spaced in time."""
    kept: dict[str, list[tuple[Row, Array, Array]]] = defaultdict(list)
    met: Counter[str] = Counter()
    steps: dict[str, int] = defaultdict(lambda: 1)
    empty = crowded = 0
    for step, row in with_rows(play(frames, describer), rows):
        if (description := step.description) is None:
            continue
        seen = [item for item in description.descriptors if item.person.seen]
        empty, crowded = empty + (not seen), crowded + (len(seen) > 1)
        if seen:
            label, person = row.label, seen[0].person
            if met[label] % steps[label] == 0:
                points = normalised(description.points[person.id], person.cylinder)
                kept[label].append((row, seen[0].occupancy, points))
            met[label] += 1
            if len(kept[label]) > 2 * most[label]:
                kept[label], steps[label] = kept[label][::2], 2 * steps[label]
    items = [item for items in kept.values() for item in items]
    examples = Examples(
        np.array([cells for _, cells, _ in items], np.float32).reshape(-1, *describer.grid.shape),
        np.array([row.label for row, _, _ in items], str),
        np.array([row.group for row, _, _ in items], str),
        np.full(len(items), None),
    )
    for index, (*_, points) in enumerate(items):
        examples.points[index] = points  # type: ignore[index]
    return Gathered(examples, met.total() + empty, empty, crowded)
