"""The run command."""

import argparse
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from posture_descriptor.cli.options import recording_from, settings_from
from posture_descriptor.cli.progress import in_parallel, over_bar, progress
from posture_descriptor.cli.results import check_paths
from posture_descriptor.cli.robot_bag import RobotBag
from posture_descriptor.errors import InputError
from posture_descriptor.outputs.timeline import Timeline
from posture_descriptor.outputs.writers import format_of, open_output
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.kinematics import Kinematics
from posture_descriptor.pipeline.playback import Step, play
from posture_descriptor.postures.model import Model
from posture_descriptor.recordings import Recording
from posture_descriptor.recordings.opening import transforms_of
from posture_descriptor.settings import (
    ClassifySettings,
    DescribeSettings,
    ModelSettings,
    RobotSettings,
)


def main(options: argparse.Namespace) -> None:
    check_paths(options, options.recordings)
    options.format = options.format or format_of(options.out)
    model = Model.load(settings_from(options, ModelSettings).model)
    with ExitStack() as stack:
        write = stack.enter_context(open_output(options.out, options.format))
        video = None
        if options.video:
            from posture_descriptor.drawing.video import open_video

            video = stack.enter_context(open_video(options.video))
        for path, results in zip(options.recordings, _work(options, model, stack), strict=True):
            timeline = Timeline(path)
            for result in results:
                write(path, result)
                timeline.add(result)
                if video and result.frame and result.description and result.report:
                    video.add(result.frame, result.report, result.description)
            if not options.quiet:
                sys.stdout.flush()
                print(over_bar(timeline.text()), file=sys.stderr)


def _robot_bag(options: argparse.Namespace, path: str, recording: Recording) -> RobotBag | None:
    """A robot's parameter file may be used on a recording that holds the depth alone."""
    robot = settings_from(options, RobotSettings)
    asked = [name for name, value in vars(robot).items() if value and name != 'use_mask']
    if robot.use_mask:
        print('run ignores use_mask: only the nodes read masks', file=sys.stderr)
    if asked and (transforms := transforms_of(recording)):
        return RobotBag(options, path, transforms)
    if robot.fixed_frame and settings_from(options, ClassifySettings).zones:
        raise InputError(f'the zones are drawn in {robot.fixed_frame}, and {path} holds no TF')
    if asked:
        print(f'run ignores {", ".join(asked)}: {path} holds no TF', file=sys.stderr)
    return None


def _work(options: argparse.Namespace, model: Model, stack: ExitStack) -> Iterator[Iterator[Step]]:
    """Each recording's results in turn."""
    paths = options.recordings
    if options.video or options.jobs == 1 or len(paths) == 1:
        show = bool(options.out) or not sys.stdout.isatty()  # else the lines show the progress
        return (_label(options, model, path, show) for path in paths)
    # Results wait in private files, not in memory, until their turn.
    folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
    files = in_parallel(partial(_spool, options, model, folder), paths, options.jobs)
    return map(_unspool, stack.enter_context(closing(files)))


def _label(
    options: argparse.Namespace, model: Model, path: str, show: bool = False
) -> Iterator[Step]:
    describer = Describer(model.grid, settings_from(options, DescribeSettings))
    classifier = Classifier(model, settings_from(options, ClassifySettings))
    recording = recording_from(options, path)
    frames = progress(recording, recording.frame_count, label=path) if show else recording
    if robot := _robot_bag(options, path, recording):
        return play(robot.paced(frames), describer, classifier, Kinematics(), robot.place)
    return play(frames, describer, classifier, Kinematics())


def _spool(options: argparse.Namespace, model: Model, folder: str, path: str) -> Path:
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        for result in _label(options, model, path):
            kept = result.description if options.format == 'bag' else None
            description = kept and replace(kept, points={})
            pickle.dump(replace(result, frame=None, description=description), file)
    return Path(file.name)


def _unspool(path: Path) -> Iterator[Step]:
    with path.open('rb') as file:
        while file.peek(1):
            yield pickle.load(file)
    path.unlink()
