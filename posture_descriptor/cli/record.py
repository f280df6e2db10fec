"""The record command."""

import argparse
import logging
from pathlib import Path

from posture_descriptor.errors import InputError

LOG = logging.getLogger(__name__)
LONGEST = 600  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('label', metavar='LABEL', help='The posture that the nearest person will hold.')
    add(
        '--out',
        type=Path,
        default=Path('examples.npz'),
        metavar='FILE',
        help='Examples file to add to, for train. Default: examples.npz.',
    )
    add('--seconds', type=float, default=15, metavar='N', help='Of recording. Default: 15.')
    add('--countdown', type=int, default=5, metavar='N', help='Seconds before it. Default: 5.')
    add('--topic', default='descriptors', help='Of descriptor_node. Default: descriptors.')


def main(options: argparse.Namespace) -> None:
    from posture_descriptor.learning.examples import Examples, posture_label

    label, out = posture_label(options.label), options.out.expanduser()
    if not (0 < options.seconds <= LONGEST and 0 <= options.countdown <= LONGEST):
        raise InputError(f'--seconds and --countdown must be positive, and {LONGEST} at most')
    # Whatever is wrong with the file is said now, and not after the posing.
    if not out.parent.is_dir():
        raise InputError(f'cannot write {out}: there is no folder {out.parent}')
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
