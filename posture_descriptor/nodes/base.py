"""What our nodes share: parameters, the lifecycle, diagnostics and a clean exit."""

import signal
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

from posture_descriptor.errors import InputError
from posture_descriptor.nodes.health import Health
from posture_descriptor.nodes.internals import Unwatched, given_parameters, spin_once
from posture_descriptor.nodes.parameters import declare, misspelt, settings_of
from posture_descriptor.settings import LifecycleSettings, Settings, StateSettings

S = TypeVar('S', bound=Settings)
TICK, DIAGNOSE_EVERY = 0.25, 1.0  # seconds
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class BaseNode(LifecycleNode):  # type: ignore[misc]
    """Subclasses override `configure`, `start`, `stop` and `diagnose`.

    Setting a parameter calls `configure` and then, if the node is active, `stop` and `start`.
    An exception in any callback becomes the last error in the diagnostics, and the node goes on.
    """

    def __init__(self, name: str, *groups: type[Settings]) -> None:
        super().__init__(name)
        self.health = Health(self.get_logger())
        self.unwatched = Unwatched()
        self.ticking: list[Callable[[], None]] = []  # called every TICK while active
        self.active = False
        self.exit_code: int | None = None  # set it to end the process
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)

        given = given_parameters(self)
        groups = LifecycleSettings, *groups
        self._settings = {group: settings_of(group, given) for group in groups}
        for settings in self._settings.values():
            declare(self, settings)
        for warning in misspelt(given, list(self.get_parameters_by_prefix(''))):
            self.health.warn(warning)
        self.add_on_set_parameters_callback(self._change)

        self._diagnostics = self.publisher(DiagnosticArray, '/diagnostics')
        self.every(DIAGNOSE_EVERY, self._publish_diagnostics)
        self._ticker = self.every(TICK, self._tick)
        self._ticker.cancel()

    def configure(self) -> None:
        """Build what follows from the settings, or raise InputError and change nothing."""

    def start(self) -> None:
        """Subscribe and connect."""

    def stop(self) -> None:
        """Undo `start`, or as much of it as was done. Also runs when the process ends."""

    def paused(self) -> None:
        """After a `stop` that no `start` follows."""

    def diagnose(self) -> Mapping[str, object]:
        """Values for /diagnostics, once a second while active. May also report to `health`."""
        return {}

    def settings(self, group: type[S]) -> S:
        return cast(S, self._settings[group])

    def state_path(self, kind: str) -> Path | None:
        """Of this node's own file. Simulated time is a replay's or a simulator's, so has none."""
        settings = self.settings(StateSettings)
        if not settings.keep_state or self.get_parameter('use_sim_time').value:
            return None
        name = self.get_fully_qualified_name().strip('/').replace('/', '.')
        return Path(settings.state_folder).expanduser() / f'{name}.{kind}.npz'

    def publisher(self, message_type: type, topic: str, qos: Any = 10) -> Any:
        return self.create_publisher(message_type, topic, qos, callback_group=self.unwatched)

    def every(self, seconds: float, callback: Callable[[], None]) -> Any:
        """A timer that also runs when simulated time stands still."""
        return self.create_timer(seconds, callback, clock=self._steady_clock)

    def on_configure(self, state: object) -> Any:
        return self._attempt(self.configure)

    def on_activate(self, state: object) -> Any:
        return self._attempt(self._activate)

    def on_deactivate(self, state: object) -> Any:
        return self._attempt(self.deactivate)

    on_shutdown = on_deactivate

    def deactivate(self) -> None:
        if self.active:
            self._stop()
            self.paused()

    def report(self, error: Exception) -> None:
        self.health.error(_explained(error))

    def _stop(self) -> None:
        self.active = False
        self._ticker.cancel()
        self.stop()

    def _activate(self) -> None:
        try:
            self.start()
        except Exception:
            self.stop()
            raise
        self._ticker.reset()
        self.active = True

    def _attempt(self, step: Callable[[], None]) -> Any:
        try:
            step()
        except Exception as error:  # rclpy would swallow it without a word
            self.report(error)
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _change(self, parameters: list[Any]) -> Any:
        before, changes = self._settings, {item.name: item.value for item in parameters}
        was_active = self.active
        try:
            after = {g: settings_of(g, vars(old) | changes) for g, old in before.items()}
            if after != before:
                self._apply(after, was_active)
        except Exception as error:
            self._settings = before
            if was_active and not self.active:
                self._attempt(lambda: self._apply(before, was_active))
                if not self.active:  # better dead, and respawned, than idle and looking well
                    self.exit_code = 1
            reason = f'cannot set {", ".join(changes)}: {_explained(error)}'
            return SetParametersResult(successful=False, reason=reason)
        return SetParametersResult(successful=True)

    def _apply(self, settings: dict[type[Settings], Settings], activate: bool) -> None:
        self._settings = settings
        self.configure()
        if self.active:
            self._stop()
        if activate:
            self._activate()

    def _tick(self) -> None:
        for callback in tuple(self.ticking):
            if callback in self.ticking:  # an earlier one may have closed it
                callback()

    def _publish_diagnostics(self) -> None:
        state, values = ('active', self.diagnose()) if self.active else ('inactive', {})
        status = self.health.status(self.get_fully_qualified_name(), state, values)
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)


def run(make_node: Callable[[], BaseNode]) -> int:
    """Spins the node until SIGINT, SIGTERM or its own end, and gives the exit code."""
    # rclpy's own handlers would shut the context down under a callback that is still publishing.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make_node()
    except (InputError, RuntimeError) as error:  # the second is for bad --ros-args
        print(f'posture_descriptor: {error}', file=sys.stderr)
        return 1
    success = TransitionCallbackReturn.SUCCESS
    if node.settings(LifecycleSettings).autostart and (
        node.trigger_configure() != success or node.trigger_activate() != success
    ):
        node.exit_code = 1
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not signals and node.exit_code is None:
        try:
            spin_once(node, executor)
        except Exception as error:
            node.report(error)
    node.deactivate()
    executor.shutdown()
    node.destroy_node()
    rclpy.shutdown()
    # Python restores the default handlers as it exits, and ros2 launch repeats a Ctrl-C.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    return node.exit_code or 0


def _explained(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f'{type(error).__name__}: {error}'
