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

from posture_descriptor.cli.options import settings_from
from posture_descriptor.cli.playing import played
from posture_descriptor.cli.progress import in_parallel, over_bar
from posture_descriptor.cli.results import check_paths
from posture_descriptor.outputs.timeline import Timeline
from posture_descriptor.outputs.writers import format_of, open_output
from posture_descriptor.pipeline.kinematics import Kinematics
from posture_descriptor.pipeline.playback import Step
from posture_descriptor.postures.model import Model
from posture_descriptor.settings import (
    ModelSettings,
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
    kinematics = None if options.format == 'csv' else Kinematics()  # which has no columns for it
    return played(options, model, path, kinematics, show_progress=show)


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
