"""All that we use of rclpy and that it does not promise. Check this file with each new release."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation


class Unwatched(ReentrantCallbackGroup):  # type: ignore[misc]
    """Keeps its members out of the wait set, so that they never wake the node."""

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


def spin_once(node: Any, executor: Any) -> None:
    """Waits, and runs the timers and subscriptions that are ready. Services go to the executor.

    Left to itself, the executor spends more on each message than classifying it takes.
    """
    if any(node.clients):  # their futures finish as tasks of the executor
        executor.spin_once()
        return
    subscriptions = [item for item in node.subscriptions if item.callback_group.can_execute(item)]
    timers, services = list(node.timers), list(node.services)
    wait_set = _wait_set(node.context, len(subscriptions), len(timers), len(services))
    wait_set.clear_entities()
    for subscription in subscriptions:
        wait_set.add_subscription(subscription.handle)
    for timer in timers:
        wait_set.add_timer(timer.handle)
    for service in services:
        wait_set.add_service(service.handle)
    wait_set.wait(-1)

    # A callback may destroy an entity that is ready too, so each is looked up again.
    for index, timer in enumerate(timers):
        if wait_set.is_ready('timer', index) and timer in node.timers and timer.is_ready():
            timer.handle.call_timer()
            timer.callback()
    for index, subscription in enumerate(subscriptions):
        if wait_set.is_ready('subscription', index) and subscription in node.subscriptions:
            for message in islice(waiting(subscription), 1):
                subscription.callback(message)
    if wait_set.get_ready_entities('service'):
        executor.spin_once(timeout_sec=0)


@cache
def _wait_set(context: Any, subscriptions: int, timers: int, services: int) -> Any:
    return rclpy_implementation.WaitSet(subscriptions, 0, timers, 0, services, 0, context.handle)


def given_parameters(node: Any) -> dict[str, Any]:
    """Also those that are not declared, so that a misspelt one can be named."""
    return {name: parameter.value for name, parameter in node._parameter_overrides.items()}
