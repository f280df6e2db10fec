"""A subscription that takes on the type and the QoS of whoever publishes."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import SubscriptionEventCallbacks  # its home differs by release

from posture_descriptor.nodes.base import BaseNode
from posture_descriptor.nodes.internals import waiting


def type_name(message_type: type) -> str:
    return f'{message_type.__module__.partition(".")[0]}/msg/{message_type.__name__}'


class AdaptiveSubscription:
    """A reliable reader hears nothing from a best-effort camera, and a best-effort reader loses
    up to half of a reliable camera's frames. So this one looks, and looks again while it is open.

    `types` are those that it can read, the likeliest first. With `latched` it also gets what was
    published before it came. With no `callback` it never wakes the node: call `waiting`.
    """

    def __init__(
        self,
        node: BaseNode,
        types: Sequence[type],
        topic: str,
        callback: Callable[[Any], None] | None = None,
        *,
        latched: bool = False,
    ) -> None:
        self.topic: str = node.resolve_topic_name(topic)
        self.publishers = 0
        self.published_since = monotonic()  # when the first of them was found
        self.reliable = True
        self._node, self._name, self._callback, self._latched = node, topic, callback, latched
        self._types = {type_name(item): item for item in types}
        self._depth = 1
        self._subscription: Any = None
        self._manner: tuple[type, bool, bool] | None = None

    @property
    def is_open(self) -> bool:
        return self._subscription is not None

    def open(self, depth: int = 30) -> None:
        self._depth = depth
        self._follow()
        self._node.ticking.append(self._follow)

    def close(self) -> None:
        if self._subscription:
            self._node.ticking.remove(self._follow)
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._manner = None

    def waiting(self) -> Iterator[Any]:
        return waiting(self._subscription)

    def _follow(self) -> None:
        found = self._node.get_publishers_info_by_topic(self.topic)
        usable = [item for item in found if item.topic_type in self._types]
        if not self.publishers:
            self.published_since = monotonic()
        self.publishers = len(usable)
        if found and not usable:
            self._node.health.error(
                f'{self.topic} carries {found[0].topic_type}, not {" or ".join(self._types)}'
            )
        if usable:
            profiles = [item.qos_profile for item in usable]
            reliable = all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in profiles)
            kept = all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in profiles)
            self._subscribe(self._types[usable[0].topic_type], reliable, kept and self._latched)
        elif self._subscription is None:
            # The likeliest manner, so that a publisher who starts later loses no first message.
            self._subscribe(next(iter(self._types.values())), True, False)

    def _subscribe(self, message_type: type, reliable: bool, latched: bool) -> None:
        if (message_type, reliable, latched) == self._manner:
            return
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        qos = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        self._subscription = self._node.create_subscription(
            message_type,
            self._name,
            self._callback or (lambda message: None),
            qos,
            callback_group=None if self._callback else self._node.unwatched,
            # The default would warn of a mismatch that is about to be fixed.
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
        )
        self._manner, self.reliable = (message_type, reliable, latched), reliable
