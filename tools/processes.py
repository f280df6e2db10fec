"""Starts our installed nodes as processes, where no robot can hear them."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ament_index_python import get_package_prefix


def isolate() -> None:
    """Keeps this process and its children on loopback, in a domain of their own."""
    os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] = 'LOCALHOST'
    os.environ['ROS_DOMAIN_ID'] = str(20 + os.getpid() % 80)
    if os.environ.get('ROS_DISTRO') == 'humble':
        os.environ['ROS_LOCALHOST_ONLY'] = '1'
    for name in ('ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER'):
        os.environ.pop(name, None)


class NodeProcess:
    """As a context, it stops the node at the end."""

    def __init__(
        self,
        executable: str,
        namespace: str,
        *arguments: str,
        remap: Mapping[str, str] | None = None,
        **parameters: Any,
    ) -> None:
        folder = Path(get_package_prefix('posture_descriptor'), 'lib', 'posture_descriptor')
        command = [str(folder / executable), '--ros-args', '-r', f'__ns:={namespace}', *arguments]
        for name, target in (remap or {}).items():
            command += ['-r', f'{name}:={target}']
        # Never the user's own state.
        parameters.setdefault('keep_state', 'state_folder' in parameters)
        for name, value in parameters.items():
            command += ['-p', f'{name}:={json.dumps(value, default=str)}']
        self._log = TemporaryFile('a+b')  # noqa: SIM115
        self.process = subprocess.Popen(command, stdout=self._log, stderr=subprocess.STDOUT)

    def __enter__(self) -> 'NodeProcess':
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        self._log.close()

    @property
    def log(self) -> str:
        return os.pread(self._log.fileno(), 10**7, 0).decode(errors='replace')

    @property
    def cpu_seconds(self) -> float:
        threads = Path(f'/proc/{self.process.pid}/task').glob('*/schedstat')
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    @property
    def megabytes(self) -> float:
        pages = int(Path(f'/proc/{self.process.pid}/statm').read_text().split()[1])
        return pages * os.sysconf('SC_PAGE_SIZE') / 1e6

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """As when the machine has no time for it."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self, number: int = signal.SIGINT, patience: float = 5.0) -> int:
        """Gives the exit code, which is negative if the node had to be killed."""
        self.process.send_signal(number)
        try:
            return self.process.wait(patience)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()
