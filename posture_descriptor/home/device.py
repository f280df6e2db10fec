"""The device's name, and the topics that follow from it."""

import re
from functools import lru_cache
from hashlib import sha256

from posture_descriptor.settings import HomeSettings


@lru_cache(256)
def identifier(name: str) -> str:
    """Any name as one topic level. Names that differ by more than letter case stay apart."""
    name = name.casefold()
    if re.fullmatch(r'[a-z0-9_]+( [a-z0-9_]+)*', name) and len(name) <= 40:
        return name.replace(' ', '-')
    readable = '-'.join(re.findall(r'[a-z0-9_]+', name))[:40]
    return f'{readable}--{sha256(name.encode(errors="replace")).hexdigest()[:8]}'


def zone_key(zone: str, quantity: str) -> str:
    return f'zone/{identifier(zone)}/{quantity}'


class Device:
    def __init__(self, settings: HomeSettings, namespace: str = '') -> None:
        self.name = settings.device_name.strip() or namespace.replace('/', ' ').strip() or 'Room'
        self.id = identifier(self.name)
        self.unique_id = f'posture_{self.id}'
        self.discovery_topic = f'{settings.discovery_prefix}/device/{self.unique_id}/config'
        self.birth_topic = f'{settings.discovery_prefix}/status'
        self._base = f'{settings.topic_prefix}/{self.id}'

    def topic(self, key: str) -> str:
        return f'{self._base}/{key}'
