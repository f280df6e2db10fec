"""Tells a fall from lying down on purpose, by the last part of the way down.

Someone who lies down pauses on their knees or hands, however quickly they got that far.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

LOOK_BACK = 2.5  # seconds that are remembered
LONGEST_GAP = 0.55  # seconds without a detection that a descent may span
WITHIN = 1.05  # seconds
DROP, DROP_FROM_A_BED, CENTROID_DROP = 0.42, 0.3, 0.2  # metres
LANDED = 0.46  # the level of someone who has reached the floor


class Height(NamedTuple):
    stamp: float
    centroid: float
    level: float  # midway between the centroid and the top, which shows a fall from a chair better
    on_furniture: bool


class Descent:
    def __init__(self) -> None:
        self._heights: deque[Height] = deque(maxlen=500)

    def forget(self) -> None:
        self._heights.clear()

    def add(self, height: Height) -> None:
        if self._heights and height.stamp - self._heights[-1].stamp > LONGEST_GAP:
            self.forget()
        self._heights.append(height)
        while height.stamp - self._heights[0].stamp > LOOK_BACK:
            self._heights.popleft()

    def is_a_fall(self) -> bool:
        stamps, centroids, levels, on_furniture = np.array(self._heights).T
        landed = levels < LANDED
        taken = stamps[landed, None] - stamps
        needed = np.where(on_furniture, DROP_FROM_A_BED, DROP)
        far = (levels - levels[landed, None] >= needed) & (
            centroids - centroids[landed, None] >= CENTROID_DROP
        )
        return bool((far & (taken > 0) & (taken <= WITHIN)).any())
