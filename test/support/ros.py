"""Real nodes as processes, and a node of the test's own that talks to them over DDS.

Importing this skips the test module where ROS or our built messages are missing.
"""

import os
from contextlib import ExitStack
from itertools import count
from time import monotonic

import pytest

# Humble always checks each field of a message; later releases do so on request.
os.environ['ROS_PYTHON_CHECK_FIELDS'] = '1'
rclpy = pytest.importorskip('rclpy', reason='needs ROS: run make test')
pytest.importorskip('posture_descriptor.msg', reason='needs our messages: run make test')

from diagnostic_msgs.msg import DiagnosticArray  # noqa: E402
from lifecycle_msgs.srv import ChangeState  # noqa: E402
from rcl_interfaces.srv import SetParameters  # noqa: E402
from rclpy.executors import SingleThreadedExecutor  # noqa: E402
from rclpy.parameter import Parameter  # noqa: E402
from rclpy.qos import DurabilityPolicy, QoSProfile  # noqa: E402
from rclpy.signals import SignalHandlerOptions  # noqa: E402

from tools.processes import NodeProcess, isolate  # noqa: E402

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
PATIENCE = 20  # seconds; only a failing test waits this long
_numbers = count()


class Graph(ExitStack):
    """A namespace of its own. As a context, it stops whatever it started."""

    def __init__(self):
        super().__init__()
        if not rclpy.ok():
            isolate()
            rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self.namespace = f'/test_{os.getpid()}_{next(_numbers)}'
        self.node = rclpy.create_node('probe', namespace=self.namespace)
        self.callback(self.node.destroy_node)
        self.processes = []
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._statuses = {}
        self.node.create_subscription(DiagnosticArray, '/diagnostics', self._on_diagnostics, 50)

    def start(self, executable, *arguments, remap=None, **parameters):
        process = NodeProcess(executable, self.namespace, *arguments, remap=remap, **parameters)
        self.processes.append(self.enter_context(process))
        return process

    def listen(self, message_type, topic, qos=1000):
        """A list that grows while the graph waits. Returns once there is a publisher."""
        messages = []
        subscription = self.node.create_subscription(message_type, topic, messages.append, qos)
        self.until(lambda: self.node.count_publishers(subscription.topic_name), f'{topic} to exist')
        return messages

    def publisher(self, message_type, topic, qos=100):
        """Returns once there is a subscriber."""
        publisher = self.node.create_publisher(message_type, topic, qos)
        self.until(publisher.get_subscription_count, f'a subscriber to {topic}')
        return publisher

    def until(self, condition, what='the condition', patience=PATIENCE):
        """Gives the condition's first true value."""
        end = monotonic() + patience
        while not (value := condition()):
            if monotonic() > end:
                logs = '\n'.join(process.log[-1500:] for process in self.processes)
                pytest.fail(f'waited {patience} s for {what}\n{logs}')
            self._executor.spin_once(timeout_sec=0.02)
        return value

    def wait(self, seconds):
        end = monotonic() + seconds
        while (left := end - monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)

    def diagnostics(self, node, saying=''):
        """The next status whose message holds `saying`: its values, `level` and `message`."""
        name = f'{self.namespace}/{node}'
        self._statuses.pop(name, None)
        self.until(
            lambda: name in self._statuses and saying in self._statuses[name]['message'],
            f'{node} to say {saying!r}',
        )
        return self._statuses[name]

    def call(self, service_type, name, **fields):
        client = self.node.create_client(service_type, name)
        self.until(client.service_is_ready, name)
        future = client.call_async(service_type.Request(**fields))
        self.until(future.done, f'an answer from {name}')
        self.node.destroy_client(client)
        return future.result()

    def set_parameter(self, node, name, value):
        """Gives the result, with `successful` and `reason`."""
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, f'{node}/set_parameters', parameters=parameters).results[0]

    def transition(self, node, label):
        transition = ChangeState.Request().transition
        transition.label = label
        return self.call(ChangeState, f'{node}/change_state', transition=transition).success

    def _on_diagnostics(self, message):
        for status in message.status:
            values = {pair.key: pair.value for pair in status.values}
            self._statuses[status.name] = values | {
                'level': ord(status.level),
                'message': status.message,
            }
