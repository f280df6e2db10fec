"""The watch command: a camera, the two stages, the MQTT bridge and the page, with no ROS."""

import argparse
import logging
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

from posture_descriptor.cli.options import recording_from, settings_from
from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.events.incident_state import IncidentState
from posture_descriptor.home.bridge import Bridge
from posture_descriptor.home.clips import Shot
from posture_descriptor.home.journal import Journal
from posture_descriptor.home.removal import remove_device
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.playback import play
from posture_descriptor.pipeline.room_state import SAVE_EVERY, RoomState
from posture_descriptor.postures.model import Model
from posture_descriptor.recordings.demo import demo_frames
from posture_descriptor.recordings.pacing import paced
from posture_descriptor.recordings.realsense_camera import RealSenseCamera
from posture_descriptor.results import FallDetection
from posture_descriptor.settings import (
    ClassifySettings,
    DescribeSettings,
    FolderSettings,
    HomeSettings,
    KeepSettings,
    ModelSettings,
    PageSettings,
    RobotSettings,
    StateSettings,
)
from posture_descriptor.storage.config import read_config
from posture_descriptor.storage.state_file import StateFile
from posture_descriptor.web.server import Page
from posture_descriptor.web.setup import Setup

LOG = logging.getLogger(__name__)


def main(options: argparse.Namespace) -> None:
    """Being stopped is how a watch ends, so it is no failure."""
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        options.config, config = _config_of(options, stack)
        if (home := _home_of(options)).remove_device:
            LOG.info(remove_device(home))
            return
        frames: Iterable[Frame]
        if options.demo or options.recording:
            frames = paced(
                demo_frames() if options.demo else recording_from(options, options.recording)
            )
        else:
            frames = RealSenseCamera(lambda advice: watch.no_frames(advice), options.serial)
        watch: Watch = Watch(options, config, stack)
        watch.run(frames)


def _config_of(options: argparse.Namespace, stack: ExitStack) -> tuple[Path | None, Path]:
    """The file to read, if there is one, and the file that the page saves to."""
    if (options.demo or options.recording) and not options.state_folder:
        # A played fall is not the real room's.
        options.state_folder = stack.enter_context(TemporaryDirectory(prefix='posture-'))
    folder = Path(options.state_folder or FolderSettings().state_folder).expanduser()
    config = options.config or folder / 'home.yaml'
    return config if os.path.exists(config) else options.config, config  # noqa: PTH110, never raises


def _home_of(options: argparse.Namespace) -> HomeSettings:
    home = settings_from(options, HomeSettings)
    return replace(home, device_name=home.device_name or ('Demo' if options.demo else ''))


class Watch:
    def __init__(self, options: argparse.Namespace, config: Path, stack: ExitStack) -> None:
        is_played = bool(options.demo or options.recording)
        if robot := [name for name, x in vars(settings_from(options, RobotSettings)).items() if x]:
            raise InputError(f'{", ".join(robot)} needs ROS: use smart_home.launch.xml')
        home, keep = _home_of(options), settings_from(options, KeepSettings)
        # A played fall must not ring at a broker that nobody named.
        in_file = read_config(config) if options.config else {}
        is_named = any(vars(options)[name] or in_file.get(name) for name in ('broker', 'port'))
        self._model = Model.load(settings_from(options, ModelSettings).model)
        self._classify = settings_from(options, ClassifySettings)
        self._new_zones: SimpleQueue[Mapping[str, Any]] = SimpleQueue()
        page = settings_from(options, PageSettings)

        self.bridge = stack.enter_context(closing(Bridge(home, connect=is_named or not is_played)))
        self._start_stages(options, stack)
        self.journal = stack.enter_context(closing(Journal(self.bridge, keep)))
        if page.page:
            given = vars(home) | vars(keep) | vars(self._classify)
            setup = Setup(self.journal, config, self._new_zones.put, given)
            try:
                LOG.info(f'Open {stack.enter_context(closing(Page(setup, page))).url}')
            except InputError as error:
                LOG.warning(error)
        self._ended = Event()
        ticker = Thread(target=self._tick, name='ticker')
        ticker.start()
        stack.callback(ticker.join)
        stack.callback(self._ended.set)

    def run(self, frames: Iterable[Frame]) -> None:
        for step in play(frames, self._describer, self._classifier):
            frame, description, report = step.frame, step.description, step.report
            if frame is None or description is None or report is None or description.late:
                continue
            for event in report.events:
                self.bridge.event(event)
                if event.type != 'posture_changed':
                    LOG.info(f'person {event.person_id}: {event.type}, {event.label}')
            self.bridge.report(report)
            self.journal.report(report)
            free_space = description.coverage.free_space if description.coverage else None
            self.journal.show(Shot(frame, report, description.points, free_space))
            for file, state in self._files:
                file.keep(state)
            while not self._new_zones.empty():
                self._classifier.configure(
                    self._model, replace(self._classify, **self._new_zones.get())
                )

    def no_frames(self, advice: str) -> None:
        self.bridge.incidents(FallDetection('no_data', advice), ())

    def _start_stages(self, options: argparse.Namespace, stack: ExitStack) -> None:
        state = settings_from(options, StateSettings)
        start = Path(state.state_folder).expanduser() / f'watch.{self.bridge.device.id}'
        room = StateFile[RoomState](Path(f'{start}.room.npz'), SAVE_EVERY)
        incidents = StateFile[IncidentState](Path(f'{start}.incidents.npz'))
        saved = room.read(RoomState.load) if state.keep_state else None
        self._describer = Describer(
            self._model.grid, settings_from(options, DescribeSettings), saved
        )
        still_open = incidents.read(IncidentState.load) if state.keep_state else None
        self._classifier = Classifier(self._model, self._classify, still_open)
        self._files: list[tuple[StateFile[Any], Any]] = []
        if state.keep_state:
            self._files = [(room, self._describer.state), (incidents, self._classifier.state)]
        for file, current in self._files:
            stack.callback(file.flush, current)

    def _tick(self) -> None:
        """Logs each trouble once, as it begins."""
        said: set[str] = set()
        while not self._ended.wait(1):
            self.journal.tick()
            found = self.bridge.fall_detection
            news = {f'{found.status}: {found.advice}'.removesuffix(': '), self.bridge.problem}
            news |= {self.journal.problem, *(file.problem for file, _ in self._files)}
            for text in sorted(news - said - {''}):
                LOG.info(text)
            said = news
