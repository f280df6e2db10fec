"""Takes a device out of Home Assistant and off the broker."""

from posture_descriptor.errors import InputError
from posture_descriptor.home.broker import Broker
from posture_descriptor.home.device import Device
from posture_descriptor.home.room import DAY_KEYS, QUANTITIES
from posture_descriptor.settings import HomeSettings

# Not simply '#': with a topic_prefix such as 'home', other devices may publish beside us.
KEYS = (
    *QUANTITIES, *DAY_KEYS, *(f'zone/+/{quantity}' for quantity in QUANTITIES),
    'time_on_floor', 'status', 'status/advice', 'alarm', 'alarm/cause', 'snapshot', 'acknowledge',
    'memory', 'availability/+',
)  # fmt: skip


def remove_device(settings: HomeSettings, namespace: str = '') -> str:
    """Returns what was done, in words. The file of alarms stays, in case the device returns."""
    device, broker = Device(settings, namespace), Broker(settings)
    try:
        with broker.connect(f'{device.unique_id}/removal') as connection:
            messages = connection.subscribe(*map(device.topic, KEYS), device.discovery_topic)
            retained = {message.topic: message.payload for message in messages if message.retain}
            if retained.get(device.topic('availability/node')) == b'online':
                raise InputError(f'stop the node of {device.name!r} first, or it will come back')
            # Home Assistant may know a device that the broker has forgotten.
            for topic in dict.fromkeys([device.discovery_topic, *retained]):
                connection.publish(topic, '')
    except OSError as error:
        raise InputError(broker.trouble(error)) from error
    return f'removed {device.name!r} and its {len(retained)} retained topics from {broker}'
