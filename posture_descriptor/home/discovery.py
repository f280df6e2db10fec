"""The message from which Home Assistant makes the device. It holds no templates."""

import json
from collections.abc import Sequence
from typing import Any

from posture_descriptor.home.device import Device, zone_key
from posture_descriptor.home.diary import KINDS
from posture_descriptor.home.room import STATUSES, Layout
from posture_descriptor.results import INCIDENT_EVENTS, NOBODY, UNKNOWN

Entity = dict[str, Any]
TOPIC_NAMES = {'button': 'command_topic', 'image': 'image_topic'}
# A broker that dies with the node, as in a power cut, never sends its will. So states expire.
REPEAT_EVERY, EXPIRE_AFTER = 60, 150  # seconds


def discovery(device: Device, layout: Layout, old: Layout | None = None) -> str:
    """What only `old` has is reduced to its platform, which removes it."""
    entities = _entities(device, layout)
    for key, entity in _entities(device, old).items() if old else ():
        entities.setdefault(key, {'platform': entity['platform']})
    return json.dumps(
        {
            'device': {
                'identifiers': [device.unique_id],
                'name': device.name,
                'model': 'Depth camera posture sensor',
            },
            'origin': {'name': 'posture_descriptor'},
            'components': {key.replace('/', '_'): entity for key, entity in entities.items()},
        }
    )


def _entities(device: Device, layout: Layout) -> dict[str, Entity]:
    entities = _fall_entities(device) | _presence_entities(device, layout.labels)
    entities |= _day_entities(device)
    for zone in layout.zones:
        entities |= _presence_entities(device, layout.labels, zone)
        key, name = zone_key(zone, 'event'), f'{zone} crossing'
        entities |= _entity(device, key, 'event', name, event_types=['entered', 'left'])
    if layout.snapshot:
        entities |= _entity(device, 'snapshot', 'image', 'Alarm snapshot', image_encoding='b64')
    return entities


def _day_entities(device: Device) -> dict[str, Entity]:
    entities = _entity(device, 'last_movement', 'sensor', 'Last movement', device_class='timestamp')
    for kind in KINDS:
        entities |= _entity(
            device, f'today/{kind}', 'sensor', f'Time {kind} today', device_class='duration',
            unit_of_measurement='min', state_class='total_increasing',
        )  # fmt: skip
    return entities


def _fall_entities(device: Device) -> dict[str, Entity]:
    return {
        **_entity(
            device, 'alarm', 'binary_sensor', 'Fall alarm', needs='alarm',
            device_class='safety', json_attributes_topic=device.topic('alarm/cause'),
        ),
        **_entity(device, 'acknowledge', 'button', 'Acknowledge alarm', icon='mdi:bell-check'),
        **_entity(device, 'event', 'event', 'Fall', event_types=INCIDENT_EVENTS),
        **_entity(
            device, 'time_on_floor', 'sensor', 'Time on floor', needs='falls',
            device_class='duration', unit_of_measurement='s', suggested_display_precision=0,
        ),
        **_entity(
            device, 'status', 'sensor', 'Fall detection',
            device_class='enum', options=STATUSES, entity_category='diagnostic',
            json_attributes_topic=device.topic('status/advice'),
        ),
    }  # fmt: skip


def _presence_entities(
    device: Device, labels: Sequence[str], zone: str | None = None
) -> dict[str, Entity]:
    def entity(quantity: str, platform: str, **options: Any) -> dict[str, Entity]:
        key = quantity if zone is None else zone_key(zone, quantity)
        name = quantity.capitalize() if zone is None else f'{zone} {quantity}'
        return _entity(device, key, platform, name, needs='camera', **options)

    postures = list(dict.fromkeys([NOBODY, *labels, UNKNOWN]))
    return {
        **entity('occupancy', 'binary_sensor', device_class='occupancy'),
        **entity('people', 'sensor', state_class='measurement', icon='mdi:account-multiple'),
        **entity('posture', 'sensor', device_class='enum', options=postures, icon='mdi:human'),
    }


def _entity(
    device: Device, key: str, platform: str, name: str, needs: str = 'node', **options: Any
) -> dict[str, Entity]:
    needed = dict.fromkeys(['node', needs])
    entity: Entity = {
        'platform': platform,
        'name': name,
        # Or Home Assistant would put the area's name in it.
        'default_entity_id': f'{platform}.{device.name} {name}',
        'unique_id': f'{device.unique_id}/{key}',
        TOPIC_NAMES.get(platform, 'state_topic'): device.topic(key),
        'availability': [{'topic': device.topic(f'availability/{part}')} for part in needed],
        'availability_mode': 'all',
    }
    if platform in ('sensor', 'binary_sensor'):
        entity['expire_after'] = EXPIRE_AFTER
    return {key: entity | options}
