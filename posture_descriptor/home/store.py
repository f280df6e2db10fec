"""Keeps the memory in a file, written before anything is said on MQTT."""

from collections.abc import Callable
from pathlib import Path

from posture_descriptor.errors import InputError
from posture_descriptor.files import replacing
from posture_descriptor.home.memory import Memory


class Store:
    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._path, self._warn = path, warn
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.memory = self._read() if path.exists() else Memory()
            self._write()  # a folder that cannot be written shows now, not at the first fall
        except OSError as error:
            raise InputError(
                f'cannot keep alarms in {path}: {error.strerror}; set state_folder'
            ) from error

    def keep(self, memory: Memory) -> None:
        if memory != self.memory:
            self.memory = memory
            try:
                self._write()
            except (OSError, InputError) as error:  # a full disk must not silence the alarm
                self._warn(f'cannot save alarms in {self._path}: {error}')

    def _read(self) -> Memory:
        try:
            return Memory.from_json(self._path.read_bytes())
        except InputError as error:
            aside = self._path.replace(self._path.with_suffix('.damaged'))
            self._warn(f"moved {self._path} to {aside}, and will use the broker's copy: {error}")
            return Memory()

    def _write(self) -> None:
        with replacing(self._path) as scratch:
            scratch.write_text(self.memory.to_json())
