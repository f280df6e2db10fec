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
from typing import TYPE_CHECKING

from posture_descriptor.cli.options import (
    RECORDING_HELP,
    add_recording_options,
    add_settings,
    recording_from,
    settings_from,
)
from posture_descriptor.cli.progress import in_parallel, over_bar, progress
from posture_descriptor.errors import InputError
from posture_descriptor.settings import (
    ClassifySettings,
    DescribeSettings,
    ModelSettings,
    RobotSettings,
)
from posture_descriptor.storage.files import check_not_an_input

if TYPE_CHECKING:
    from posture_descriptor.pipeline.playback import Step
    from posture_descriptor.postures.model import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('recordings', nargs='+', metavar='RECORDING', help=RECORDING_HELP)
    add(
        '--out',
        type=Path,
        metavar='FILE',
        help='A .jsonl, .csv, .mcap or .db3 file. Default: standard output.',
    )
    add('--format', choices=('jsonl', 'csv', 'bag'), help="Default: by --out's ending, else jsonl.")
    add(
        '--video',
        type=Path,
        metavar='FILE',
        help='Also draw the results as a video, as .mp4 or .gif.',
    )
    add('--quiet', action='store_true', help='Print no timeline.')
    add_recording_options(parser)
    add_settings(parser, ModelSettings, DescribeSettings, ClassifySettings)


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.outputs.timeline import Timeline
    from posture_descriptor.outputs.writers import format_of, open_output
    from posture_descriptor.postures.model import Model

    _check_paths(options)
    _check_robot_settings(options)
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
                    video.add(result.frame, result.report, result.description.points)
            if not options.quiet:
                sys.stdout.flush()
                print(over_bar(timeline.text()), file=sys.stderr)


def _check_paths(options: argparse.Namespace) -> None:
    """Before any work, so that a slip in the last name does not cost an hour."""
    for path in options.recordings:
        if not path or not Path(path).expanduser().exists():
            raise InputError(f'there is no recording {path}')
    models = (
        settings_from(options, ModelSettings).model,
        settings_from(options, ClassifySettings).action_model,
    )
    inputs = *options.recordings, *models, options.config, options.camera_info
    check_not_an_input(options.out, inputs)
    check_not_an_input(options.video, inputs)
    if options.out and options.video and options.out.resolve() == options.video.resolve():
        raise InputError(f'--out and --video are both {options.out}')


def _check_robot_settings(options: argparse.Namespace) -> None:
    """A robot's parameter file may ask for TF and further topics, which only the nodes read."""
    robot = settings_from(options, RobotSettings)
    if robot.fixed_frame and settings_from(options, ClassifySettings).zones:
        raise InputError(
            f'the zones are drawn in {robot.fixed_frame}, and run reads no TF: replay the bag'
        )
    if ignored := [name for name, value in vars(robot).items() if value]:
        print(f'run ignores {", ".join(ignored)}: only the nodes use that', file=sys.stderr)


def _work(
    options: argparse.Namespace, model: 'Model', stack: ExitStack
) -> Iterator[Iterator['Step']]:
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
    options: argparse.Namespace,
    model: 'Model',
    path: str,
    show: bool = False,
) -> Iterator['Step']:
    from posture_descriptor.pipeline.classifier import Classifier
    from posture_descriptor.pipeline.describer import Describer
    from posture_descriptor.pipeline.playback import play

    describer = Describer(model.grid, settings_from(options, DescribeSettings))
    classifier = Classifier(model, settings_from(options, ClassifySettings))
    recording = recording_from(options, path)
    frames = progress(recording, recording.frame_count, label=path) if show else recording
    return play(frames, describer, classifier)


def _spool(options: argparse.Namespace, model: 'Model', folder: str, path: str) -> Path:
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        for result in _label(options, model, path):
            kept = result.description if options.format == 'bag' else None
            description = kept and replace(kept, points={})
            pickle.dump(replace(result, frame=None, description=description), file)
    return Path(file.name)


def _unspool(path: Path) -> Iterator['Step']:
    with path.open('rb') as file:
        while file.peek(1):
            yield pickle.load(file)
    path.unlink()
