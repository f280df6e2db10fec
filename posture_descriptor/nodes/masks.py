"""Masks from the user's own detector, paired with the depth by stamp."""

from collections import deque
from typing import Any

from sensor_msgs.msg import Image

from posture_descriptor.arrays import Array
from posture_descriptor.depth.encodings import decode_image, stamp_ns_of
from posture_descriptor.errors import InputError, NotYetError
from posture_descriptor.nodes.adaptive_subscription import AdaptiveSubscription
from posture_descriptor.nodes.base import BaseNode

MASK_TYPES = {'mono8': 'u1', '8UC1': 'u1', 'mono16': 'u2', '16UC1': 'u2', '32SC1': 'i4'}
SAME_MOMENT_NS = 17_000_000  # half a frame: a detector gives the stamp of its colour image
SAME_CLOCK_NS = 10**9
KEPT = 32


class Masks:
    def __init__(self, node: BaseNode) -> None:
        self.subscription = AdaptiveSubscription(node, [Image], 'mask')
        self._recent: deque[tuple[int, Any]] = deque(maxlen=KEPT)

    def at(self, stamp_ns: int) -> Array | None:
        """None if the detector has passed this frame over, as slow ones do."""
        topic = self.subscription.topic
        self._recent.extend((stamp_ns_of(item), item) for item in self.subscription.waiting())
        if self._recent:
            when, nearest = min(reversed(self._recent), key=lambda pair: abs(pair[0] - stamp_ns))
            if abs(when - stamp_ns) <= SAME_MOMENT_NS:
                try:
                    return decode_image(nearest, MASK_TYPES)
                except InputError as error:
                    raise InputError(f'its mask on {topic} is unusable: {error}') from error
            if 0 < self._recent[-1][0] - stamp_ns < SAME_CLOCK_NS:
                return None
        raise NotYetError(f'no mask on {topic} has the stamp of the depth, within a second of it')
