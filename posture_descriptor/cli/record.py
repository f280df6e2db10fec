"""The record command."""

import argparse
import logging

from posture_descriptor.cli.results import check_paths
from posture_descriptor.errors import InputError
from posture_descriptor.learning.examples import KIND, Examples, posture_label
from posture_descriptor.storage.files import from_system

LOG = logging.getLogger(__name__)
LONGEST = 600  # seconds


def main(options: argparse.Namespace) -> None:
    label, out = posture_label(from_system(options.label)), options.out
    if not (0 < options.seconds <= LONGEST and 0 <= options.countdown <= LONGEST):
        raise InputError(f'--seconds and --countdown must be positive, and {LONGEST} at most')
    # Whatever is wrong with the file is said now, and not after the posing.
    check_paths(options, [], [KIND])
    grid = Examples.load(out).grid if out.exists() else None
    try:
        from posture_descriptor.nodes.recorder import record
    except ImportError as error:
        raise InputError(
            f'record needs ROS and this package built: source your workspace ({error})'
        ) from error

    take = Examples.of_take(
        label, record(options.topic, label, options.countdown, options.seconds, grid)
    )
    labels = ', '.join(sorted(set(take.add_to(out).labels.tolist())))
    LOG.info('Added %d examples of %s to %s, which now has: %s', len(take), label, out, labels)
