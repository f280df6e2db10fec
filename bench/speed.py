"""Every interface's speed, beside MediaPipe Pose's: python -m bench.speed MEDIAPIPE_PYTHON

Run it on an idle machine. The nodes need the environment that `make build` prepares.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from bench.reference import mediapipe, shares


def library(options: argparse.Namespace) -> Iterator[str]:
    from bench.library import timers

    return shares(timers(), options.reference)


def real(options: argparse.Namespace) -> Iterator[str]:
    from bench.real import timers

    return shares(timers(options.real), options.reference)


def commands(options: argparse.Namespace) -> Iterator[str]:
    from bench.recordings import time_help, time_runs

    yield from map(str, time_runs())
    yield from (f'{name} --help: {seconds:.2f} s' for name, seconds in time_help().items())


def analyses(options: argparse.Namespace) -> Iterator[str]:
    from bench.analyses import figures

    return figures()


def nodes(options: argparse.Namespace) -> Iterator[str]:
    from bench.nodes import table

    return table()


def watch(options: argparse.Namespace) -> Iterator[str]:
    from bench.watch import figures

    return figures(options.reference())


def page(options: argparse.Namespace) -> Iterator[str]:
    from bench.page import figures

    return figures()


def main() -> None:
    parts = {x.__name__: x for x in (library, real, commands, analyses, nodes, watch, page)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('python', type=Path, help='has mediapipe==0.10.21 and scikit-image')
    parser.add_argument('--real', type=Path, nargs='+', default=[], help='4:3 recordings at 30 fps')
    parser.add_argument('--only', nargs='+', choices=parts, default=list(parts))
    options = parser.parse_args()
    with mediapipe(options.python) as options.reference:
        for name in options.only:
            print(f'\n{name}, with MediaPipe at {options.reference():.1f} ms')
            for line in parts[name](options):
                print(line, flush=True)


if __name__ == '__main__':
    main()
