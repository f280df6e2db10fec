"""The depth around each alarm. A clip's file is also a recording that `run` reads."""

import json
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.depth.frame import COARSE_PIXELS
from posture_descriptor.drawing.overlay import overlay
from posture_descriptor.geometry import IDENTITY, Pose
from posture_descriptor.home.ledger import Notice
from posture_descriptor.results import Report
from posture_descriptor.storage.archives import DAMAGE, save_archive
from posture_descriptor.storage.files import replacing

KIND, VERSION = 'clip', 1
BEFORE, AFTER, SLACK = 10.0, 10.0, 2.0  # seconds; the last for a writer that is late
RATE, PICTURE_RATE = 10, 5  # a second, at the most


@dataclass(frozen=True)
class Shot:
    """A frame, and all that is drawn on it."""

    frame: Frame
    report: Report
    points: Mapping[int, Array] = field(default_factory=dict)
    free_space: Array | None = None
    to_camera: Pose = IDENTITY  # as for `overlay`

    def jpeg(self) -> bytes:
        image = overlay(self.frame, self.report, self.points, self.to_camera, self.free_space)
        image = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
        return cv2.imencode('.jpg', image, (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes()


class Clips:
    """`add` never touches the disk. The rest may, and is for one other thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._recent: deque[tuple[float, Shot]] = deque(maxlen=int((BEFORE + AFTER + SLACK) * RATE))
        self._tick = -1

    def add(self, shot: Shot, now: float) -> None:
        """`now` is on a steady clock."""
        if (tick := round(shot.report.time * RATE)) != self._tick:
            self._tick = tick
            self._recent.append((now, replace(shot, frame=_thinned(shot.frame), free_space=None)))

    def write(self, notice: Notice, moment: float) -> None:
        shots = [(t - moment, s) for t, s in self._recent.copy() if -BEFORE <= t - moment <= AFTER]
        if not shots:
            return
        camera = shots[-1][1].frame.camera
        frames = [shot.frame for _, shot in shots if shot.frame.camera == camera]
        shown = {round(time * PICTURE_RATE): shot for time, shot in shots}
        about = vars(notice) | {'times': [tick / PICTURE_RATE for tick in shown]}
        arrays: dict[str, Any] = {
            'k': camera.matrix,
            'stamps': [frame.stamp_ns / 1e9 for frame in frames],
            'about': json.dumps(about),
        }
        for number, shot in enumerate(shown.values()):
            arrays[f'picture_{number}'] = np.frombuffer(shot.jpeg(), np.uint8)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self.path(notice.id)) as scratch:
            scratch.touch(0o600)
            save_archive(scratch, KIND, VERSION, arrays)
            _add_depth(scratch, frames)

    def path(self, alarm_id: str) -> Path:
        return self.folder / f'{sha256(alarm_id.encode(errors="replace")).hexdigest()[:24]}.npz'

    def listed(self) -> list[dict[str, Any]]:
        """Each clip's alarm, with the `times` of its pictures in seconds from it."""
        found = []
        for path in self.folder.glob('*.npz'):
            try:
                with np.load(path) as arrays:
                    if arrays['version'] <= VERSION:
                        found.append(json.loads(str(arrays['about'])))
            except DAMAGE:
                continue
        return found

    def picture(self, alarm_id: str, number: int) -> bytes:
        with np.load(self.path(alarm_id)) as arrays:
            return bytes(arrays[f'picture_{number}'])


def _add_depth(path: Path, frames: list[Frame]) -> None:
    """A frame at a time, where NumPy would hold three copies of them all."""
    shape = len(frames), *frames[0].depth.shape
    with ZipFile(path, 'a', ZIP_DEFLATED) as archive, archive.open('depth.npy', 'w') as file:
        header = np.lib.format.header_data_from_array_1_0(frames[0].depth) | {'shape': shape}
        np.lib.format.write_array_header_1_0(file, header)
        for frame in frames:
            file.write(frame.depth.tobytes())


def _thinned(frame: Frame) -> Frame:
    """The very pixels that `Frame.coarse` takes, in millimetres."""
    step, whole = frame.stride(COARSE_PIXELS), frame.camera
    if frame.depth.dtype == np.uint16 and abs(frame.metres_a_step - 0.001) < 1e-9:
        depth = frame.depth[step // 2 :: step, step // 2 :: step].copy()
    else:
        depth = (frame.metres(step) * 1000 + 0.5).astype(np.uint16)
    fx, fy, cx, cy = (
        x / step for x in (whole.fx, whole.fy, whole.cx - step // 2, whole.cy - step // 2)
    )
    camera = replace(whole, width=depth.shape[1], height=len(depth), fx=fx, fy=fy, cx=cx, cy=cy)
    return Frame(depth, camera, frame.stamp_ns, frame.frame_id)
