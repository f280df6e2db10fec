"""Results as a ROS 2 bag that holds its own message definitions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from posture_descriptor.errors import InputError
from posture_descriptor.outputs.incidents import is_news
from posture_descriptor.outputs.messages import OURS, MessageWriter
from posture_descriptor.pipeline.playback import Step
from posture_descriptor.recordings.bags.storage import STRING
from posture_descriptor.results import Report
from posture_descriptor.storage.files import creating_folder, replacing

NAMESPACE = '/posture_replay'  # not the live topics, so that playing a fall rings no real alarm
TOPICS = {
    'descriptors': OURS + 'DescriptorArray',
    'postures': OURS + 'PostureArray',
    'posture_label': STRING,
    'posture_events': OURS + 'PostureEvent',
    'actions': OURS + 'Action',
    'tracked_people': OURS + 'TrackedPersonArray',
    'incidents': OURS + 'IncidentArray',
}
UNSET = QosTime(0, 0)
# As the node offers events and incidents, or a subscriber that asks for that would get none.
LATCHED = Qos(
    QosHistory.KEEP_LAST,
    10,
    QosReliability.RELIABLE,
    QosDurability.TRANSIENT_LOCAL,
    UNSET,
    UNSET,
    QosLiveliness.AUTOMATIC,
    UNSET,
    False,
)
STORAGES = {'.mcap': StoragePlugin.MCAP, '.db3': StoragePlugin.SQLITE3}
VERSION: Final = 8  # of the metadata; Humble cannot read 9
STEP_NS = 33_000_000


@contextmanager
def open_bag_writer(path: Path) -> Iterator['BagWriter']:
    """One .mcap or .db3 file, or for any other name a new folder with MCAP in it."""
    suffix = path.suffix.lower()
    if suffix == '.bag':
        raise InputError(f'cannot write {path}: ROS 1 bags are only read; write an .mcap')
    if suffix not in STORAGES:
        with (
            creating_folder(path) as folder,
            Writer(folder, version=VERSION, storage_plugin=StoragePlugin.MCAP) as writer,
        ):
            yield BagWriter(writer)
        return
    with replacing(path) as scratch, TemporaryDirectory(dir=scratch.parent) as parent:
        folder = Path(parent, 'bag')
        try:
            with Writer(folder, version=VERSION, storage_plugin=STORAGES[suffix]) as writer:
                yield BagWriter(writer)
        except sqlite3.Error as error:
            raise InputError(f'cannot write {path}: {error}') from error
        (folder / f'bag{suffix}').replace(scratch)


class BagWriter:
    """Several recordings play one after the other, with a tracking reset between them."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._types = writer, our_types()
        self._messages = MessageWriter(lambda name, /, **fields: self._types.types[name](**fields))
        self._connections = {
            name: writer.add_connection(
                f'{NAMESPACE}/{name}',
                kind,
                typestore=self._types,
                offered_qos_profiles=[LATCHED] * (name in ('posture_events', 'incidents')),
            )
            for name, kind in TOPICS.items()
        }
        self._time_ns: int | None = None
        self._origin_ns = 0
        self._sent: Report | None = None
        self._resets = self._earlier_resets = 0

    def write(self, result: Step) -> None:
        if result.index == 0 and self._time_ns is not None:
            self._origin_ns, self._earlier_resets = self._time_ns + STEP_NS, self._resets + 1
        if result.description is None or result.report is None:
            return
        if self._time_ns is None:
            self._origin_ns = max(result.stamp_ns, 0)
        self._time_ns = self._origin_ns + round(result.report.time * 1e9)
        self._resets = self._earlier_resets + result.report.scene.resets
        scene = replace(result.report.scene, resets=self._resets)
        messages, report = self._messages, replace(result.report, scene=scene)
        self._add(
            'descriptors', messages.descriptor_array(replace(result.description, scene=scene))
        )
        self._add('postures', messages.posture_array(report))
        self._add('tracked_people', messages.tracked_people(result.people, scene))
        self._add('posture_label', self._types.types[STRING](report.nearest_label))
        for event in report.events:
            self._add('posture_events', messages.posture_event(event, scene))
            if event.action:
                self._add('actions', messages.action(event, event.action, scene))
        if is_news(report, self._sent):
            self._sent = report
            self._add('incidents', messages.incident_array(report))

    def _add(self, topic: str, message: Any) -> None:
        data = self._types.serialize_cdr(message, TOPICS[topic])
        self._writer.write(self._connections[topic], self._time_ns or 0, data)


@cache
def our_types() -> Typestore:
    store = get_typestore(Stores.ROS2_HUMBLE)
    types: dict[str, Any] = {}
    for file in _definitions().glob('*.msg'):
        types |= get_types_from_msg(file.read_text(encoding='utf-8'), OURS + file.stem)
    store.register(types)
    return store


def _definitions() -> Path:
    """msg/ of a checkout, or under the prefix, where pip and colcon both install it."""
    above = Path(__file__).parents
    for folder in (above[2] / 'msg', *(x / 'share/posture_descriptor/msg' for x in above)):
        if (folder / 'PostureArray.msg').is_file():
            return folder
    raise InputError('the message definitions are not installed: install posture_descriptor again')
