"""Every interface's speed, beside MediaPipe Pose's: python -m bench.speed MEDIAPIPE_PYTHON

Run it on an idle machine. The nodes need the environment that `make build` prepares.
"""

import argparse
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path


def mediapipe_ms(python: Path) -> float:
    command = [python, '-I', Path(__file__).with_name('mediapipe_pose.py')]
    return float(subprocess.check_output(command, stderr=subprocess.PIPE))


def shares(timings: Iterable[tuple[str, float]], python: Path) -> Iterator[str]:
    """MediaPipe is timed again for each, since a machine's speed drifts by the minute."""
    for name, spent in timings:
        theirs = mediapipe_ms(python)
        yield f"{name:40}{spent:5.2f} ms a frame, {spent / theirs:.3f} of MediaPipe's {theirs:.1f}"


def library(options: argparse.Namespace) -> Iterator[str]:
    from bench.library import timings

    return shares(timings(), options.python)


def real(options: argparse.Namespace) -> Iterator[str]:
    from bench.real import timings

    return shares(timings(options.real), options.python)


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

    return figures(mediapipe_ms(options.python))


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
    for name in options.only:
        print(f'\n{name}')
        for line in parts[name](options):
            print(line, flush=True)


if __name__ == '__main__':
    main()
