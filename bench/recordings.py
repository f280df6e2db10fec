"""Times `posture-descriptor run` on bags, and each command's --help: python -m bench.recordings

Times are the whole process's CPU time, start-up included, and the better of two runs.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / 'test'))

from support import bags  # noqa: E402

from bench.scenes import FPS, KEPT_IN, SIZES, busy_room  # noqa: E402
from posture_descriptor import open_recording  # noqa: E402
from posture_descriptor.cli.main import COMMANDS  # noqa: E402

LENGTHS = (5, 50)  # seconds
# Each name's storage, the bag's own compression and the images' format.
KINDS = {
    'raw mcap': ('mcap', None, None),
    'compressedDepth png': ('mcap', None, '16UC1; compressedDepth png'),
    'compressedDepth rvl': ('mcap', None, '16UC1; compressedDepth rvl'),
    'compressedDepth float': ('mcap', None, '32FC1; compressedDepth png'),
    'raw sqlite3': ('db3', None, None),
    'raw ROS 1': ('bag', None, None),
    'mcap, zstd chunks': ('mcap', 'storage', None),
    'mcap, zstd messages': ('mcap', 'message', None),
    'sqlite3, zstd file': ('db3', 'file', None),
    'ROS 1, lz4 chunks': ('bag', 'lz4', None),
}
SLOW_KINDS = {'ROS 1, bz2 chunks': ('bag', 'bz2', None)}  # timed only when short
OUTPUTS = ('--out a.csv', '--out a.mcap', '--out a.db3', '--out a.jsonl --video a.mp4')
AT_EVERY_SIZE = ('raw mcap', 'compressedDepth png')
# A child's ru_maxrss would include its parent's memory.
MEASURED = """
import re, sys, time
from posture_descriptor.cli.main import main
try:
    sys.exit(main())
finally:
    peak = re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]
    print(time.process_time(), peak, file=sys.stderr)
"""


@dataclass(frozen=True)
class Timing:
    size: tuple[int, int]
    kind: str
    seconds: float
    times_real_time: float
    reading_ms: float  # of each frame, through the library
    peak_mb: float

    def __str__(self) -> str:
        return (
            f'{"x".join(map(str, self.size)):>8}  {self.kind:28}{self.seconds:3} s '
            f'{self.times_real_time:5.1f} x real time  reading {self.reading_ms:5.2f} ms a frame  '
            f'{self.peak_mb:4.0f} MB'
        )


def time_run(size: tuple[int, int], kind: str, seconds: float, people: int = 1) -> Timing:
    with TemporaryDirectory() as folder:
        bag = write_room(Path(folder, 'bag'), size, kind, seconds, people)
        return _time(bag, size, kind, seconds, '--out a.jsonl')


def time_runs(sizes: tuple[tuple[int, int], ...] = SIZES) -> Iterator[Timing]:
    for size in sizes:
        for kind in KINDS if size == (640, 480) else AT_EVERY_SIZE:
            yield from (time_run(size, kind, seconds) for seconds in LENGTHS)
        if size == (640, 480):
            yield from (time_run(size, kind, LENGTHS[0]) for kind in SLOW_KINDS)
            yield from (t for seconds in LENGTHS for t in time_outputs(size, seconds))


def time_outputs(size: tuple[int, int], seconds: float) -> Iterator[Timing]:
    """Other outputs than JSON Lines, from a raw bag."""
    with TemporaryDirectory() as folder:
        bag = write_room(Path(folder, 'bag'), size, 'raw mcap', seconds, 1)
        yield from (_time(bag, size, output, seconds, output) for output in OUTPUTS)


def time_help() -> dict[str, float]:
    """Seconds for each command."""
    return {name: min(measure(name, '--help')[0] for _ in range(3)) for name in COMMANDS}


def _time(bag: Path, size: tuple[int, int], name: str, seconds: float, output: str) -> Timing:
    options = [word if word[0] == '-' else str(bag.parent / word) for word in output.split()]
    cpu, peak_mb = min(measure('run', str(bag), *options) for _ in range(2))
    start = time.process_time()
    count = sum(1 for _ in open_recording(bag))
    reading_ms = 1000 * (time.process_time() - start) / count
    return Timing(size, name, seconds, count / FPS / cpu, reading_ms, peak_mb)


def write_room(path: Path, size: tuple[int, int], kind: str, seconds: float, people: int) -> Path:
    storage, compression, form = (KINDS | SLOW_KINDS)[kind]
    encoded = {}

    def encode(depth):  # the same few images come round again
        if id(depth) not in encoded:
            encoded[id(depth)] = bags.compressed(depth, form) if form else bags.raw(depth)
        return encoded[id(depth)]

    topic = f'{bags.DEPTH}/compressedDepth' if form else bags.DEPTH
    entries = bags.driven(busy_room(*size, people, seconds), topic, encode=encode)
    return bags.write_bag(path, entries, storage, compression)


def measure(*arguments: str, folder: Path = ROOT) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, '-c', MEASURED, *arguments]
    # With compiled modules, as after an install.
    env = os.environ | {'PYTHONDONTWRITEBYTECODE': '', 'PYTHONPYCACHEPREFIX': str(KEPT_IN / 'pyc')}
    env['PYTHONPATH'] = os.pathsep.join([str(ROOT), *sys.path[1:]])
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=env)
    if done.returncode:
        raise RuntimeError(f'{arguments} failed: {done.stderr}')
    seconds, kilobytes = done.stderr.split()[-2:]
    return float(seconds), int(kilobytes) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--width', type=int, choices=[width for width, _ in SIZES])
    width = parser.parse_args().width
    for timing in time_runs(tuple(size for size in SIZES if width in (None, size[0]))):
        print(timing, flush=True)
    print('--help:', ', '.join(f'{name} {cpu:.2f} s' for name, cpu in time_help().items()))


if __name__ == '__main__':
    main()
