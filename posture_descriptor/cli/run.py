"""The run command."""

import argparse
import json
import sys
from contextlib import ExitStack
from pathlib import Path

from posture_descriptor.classifier import Classifier
from posture_descriptor.cli.options import add_settings, settings_from
from posture_descriptor.describer import Describer
from posture_descriptor.files import replacing
from posture_descriptor.postures.model import Model
from posture_descriptor.recordings import open_recording
from posture_descriptor.recordings.rows import json_row
from posture_descriptor.settings import ClassifySettings, DescribeSettings, ModelSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('recordings', nargs='+', metavar='RECORDING')
    parser.add_argument('--out', type=Path, metavar='FILE', help='Default: standard output.')
    add_settings(parser, ModelSettings, DescribeSettings, ClassifySettings)


def main(options: argparse.Namespace) -> None:
    model = Model.load(settings_from(options, ModelSettings).model)
    with ExitStack() as stack:
        out = sys.stdout
        if options.out:
            out = stack.enter_context(stack.enter_context(replacing(options.out)).open('w'))
        for path in options.recordings:
            describer = Describer(model.grid, settings_from(options, DescribeSettings))
            classifier = Classifier(model, settings_from(options, ClassifySettings))
            for index, frame in enumerate(open_recording(path)):
                report = classifier.classify(describer.describe(frame))
                print(json.dumps(json_row(path, index, report)), file=out)
