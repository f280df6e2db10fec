"""A bag's TF, read a little ahead of its frames. tf2 would need ROS."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from posture_descriptor.clock import LATE
from posture_descriptor.depth.encodings import stamp_ns_of
from posture_descriptor.errors import InputError
from posture_descriptor.geometry import IDENTITY, Pose, read_pose
from posture_descriptor.recordings.bags.storage import Message, deserialized

AHEAD_NS, KEPT_NS = 10**9, 10 * 10**9  # as long as a node waits, and as tf2 keeps
DEEPEST = 100  # links, so that a loop ends


class BagTransforms:
    def __init__(self, messages: Iterator[Message]) -> None:
        self._messages = messages
        self._parents: dict[str, str] = {}
        self._static: dict[str, Pose] = {}
        self._history: dict[str, list[tuple[int, Pose]]] = defaultdict(list)
        self._newest_ns = 0

    def pose(self, target: str, source: str, stamp_ns: int) -> Pose | None:
        while (found := self._pose(target, source, stamp_ns)) is None:
            # Far ahead, the stamps are about to step back, and TF with them.
            is_too_late = AHEAD_NS < self._newest_ns - stamp_ns < KEPT_NS and self.links(
                target, source
            )
            if is_too_late or not self._read_on():
                break
        return found

    def links(self, target: str, source: str) -> bool:
        return bool(set(self._chain(target)) & set(self._chain(source)))

    def _read_on(self) -> bool:
        if (message := next(self._messages, None)) is None:
            return False
        with suppress(InputError):
            for item in deserialized(message).transforms:
                child, stamp_ns = item.child_frame_id.lstrip('/'), stamp_ns_of(item)
                pose = read_pose(item.transform.translation, item.transform.rotation)
                self._parents[child] = item.header.frame_id.lstrip('/')
                if message.topic.name.endswith('tf_static'):
                    self._static[child] = pose
                else:
                    self._add(self._history[child], stamp_ns, pose)
        return True

    def _add(self, history: list[tuple[int, Pose]], stamp_ns: int, pose: Pose) -> None:
        if history and stamp_ns < history[-1][0] - LATE * 1e9:
            history.clear()
        history.insert(bisect_left(history, (stamp_ns,)), (stamp_ns, pose))
        del history[: bisect_left(history, (stamp_ns - KEPT_NS,))]
        self._newest_ns = stamp_ns

    def _chain(self, frame: str) -> list[str]:
        chain = [frame]
        while chain[-1] in self._parents and len(chain) < DEEPEST:
            chain.append(self._parents[chain[-1]])
        return chain

    def _pose(self, target: str, source: str, stamp_ns: int) -> Pose | None:
        chains = self._chain(target), self._chain(source)
        shared = set(chains[0]) & set(chains[1])
        poses = [IDENTITY, IDENTITY]
        for side, chain in enumerate(chains):
            for frame in chain:
                if frame in shared:
                    break
                if not shared or (link := self._link(frame, stamp_ns)) is None:
                    return None
                poses[side] = link @ poses[side]
        return poses[0].inverse @ poses[1]

    def _link(self, child: str, stamp_ns: int) -> Pose | None:
        if child in self._static:
            return self._static[child]
        history = self._history[child]
        index = bisect_left(history, (stamp_ns,))
        if index == len(history) or (index == 0 and history[0][0] != stamp_ns):
            return None
        (start_ns, start), (end_ns, end) = history[max(index - 1, 0)], history[index]
        return start.towards(end, (stamp_ns - start_ns) / max(end_ns - start_ns, 1))
