"""All that we use of rclpy and that it does not promise. Check this file with each new release."""

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup


class Unwatched(ReentrantCallbackGroup):  # type: ignore[misc]
    """Keeps its members out of the wait set, which rclpy builds anew twice for each message."""

    def can_execute(self, entity: object) -> bool:
        return False


def unwatch(subscription: Any, group: Unwatched) -> None:
    """For a subscription that another library has made."""
    for entity in (subscription, *subscription.event_handlers):
        entity.callback_group = group


def waiting(subscription: Any) -> Iterator[Any]:
    """Takes the messages that have arrived, oldest first, at less cost than the executor would."""
    for _ in range(subscription.qos_profile.depth):
        with subscription.handle:
            taken = subscription.handle.take_message(subscription.msg_type, False)
        if taken is None:
            return
        yield taken[0]


def given_parameters(node: Any) -> dict[str, Any]:
    """Also those that are not declared, so that a misspelt one can be named."""
    return {name: parameter.value for name, parameter in node._parameter_overrides.items()}
