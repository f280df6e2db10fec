"""Plays a recording through both stages, as the options say."""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path

from posture_descriptor.cli.options import recording_from, settings_from, with_progress
from posture_descriptor.cli.robot_bag import RobotBag
from posture_descriptor.errors import InputError
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.kinematics import Kinematics
from posture_descriptor.pipeline.playback import Step, play
from posture_descriptor.postures.model import Model
from posture_descriptor.recordings import Recording
from posture_descriptor.recordings.opening import transforms_of
from posture_descriptor.settings import ClassifySettings, DescribeSettings, RobotSettings

LOG = logging.getLogger(__name__)


def played(
    options: argparse.Namespace,
    model: Model,
    path: str | Path,
    kinematics: Kinematics | None = None,
    *,
    show_progress: bool = True,
) -> Iterator[Step]:
    describer = Describer(model.grid, settings_from(options, DescribeSettings))
    classifier = Classifier(model, settings_from(options, ClassifySettings))
    recording = recording_from(options, path)
    frames = with_progress(options, recording, path) if show_progress else recording
    if robot := _robot_bag(options, path, recording):
        return play(robot.paced(frames), describer, classifier, kinematics, robot.place)
    return play(frames, describer, classifier, kinematics)


def _robot_bag(
    options: argparse.Namespace, path: str | Path, recording: Recording
) -> RobotBag | None:
    """A robot's parameter file may be used on a recording that holds the depth alone."""
    robot = settings_from(options, RobotSettings)
    asked = [name for name, value in vars(robot).items() if value and name != 'use_mask']
    if robot.use_mask:
        LOG.warning(f'{options.command} ignores use_mask: only the nodes read masks')
    if asked and (transforms := transforms_of(recording)):
        return RobotBag(options, path, transforms)
    if robot.fixed_frame and settings_from(options, ClassifySettings).zones:
        raise InputError(f'the zones are drawn in {robot.fixed_frame}, and {path} holds no TF')
    if asked:
        LOG.warning(f'{options.command} ignores {", ".join(asked)}: {path} holds no TF')
    return None
