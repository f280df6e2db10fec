"""CPU time and memory of the commands besides `run`, start-up included, for bench.speed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.recordings import LENGTHS, measure, write_room
from bench.scenes import FPS
from posture_descriptor.recordings.npz import save_npz
from training.simulator.actor import Actor
from training.simulator.video import render_video

# In order, since some read what earlier ones write.
COMMANDS = (
    'summary room',
    'gait room',
    'keyposes room --out labels.csv',
    'train labels.csv --out postures.npz',
    'evaluate labels.csv --model postures.npz',
    'evaluate falls.csv',
    'actions room --model actions.npz',
    'run room --action-model actions.npz --out a.jsonl',
    'align room room',
)
ALIGNED = 900, 9000  # frames


def figures() -> Iterator[str]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / 'falls.csv').write_text('recording,fall\nroom,0\n')
        (folder / 'actions.csv').write_text('recording,label\nonce,bending\n')
        write_room(folder / 'once', (640, 480), 'raw mcap', 6, 1)
        measure('train', 'actions.csv', '--out', 'actions.npz', folder=folder)
        for seconds in LENGTHS:
            room = write_room(folder / 'room', (640, 480), 'raw mcap', seconds, 1)
            for command in COMMANDS:
                cpu, peak_mb = measure(*command.split(), folder=folder)
                yield f'{command}, {seconds} s: {cpu:.1f} s of CPU, {peak_mb:.0f} MB'
            room.rename(folder / f'room_{seconds}')
        for count in ALIGNED:
            _write_cut_out(folder / 'cut.npz', count)
            cpu, peak_mb = measure('align', 'cut.npz', 'cut.npz', '--segmented', folder=folder)
            yield f'align, twice {count} segmented frames: {cpu:.1f} s of CPU, {peak_mb:.0f} MB'


def _write_cut_out(path: Path, count: int) -> None:
    actor = Actor((3, 0), heading=130).become('hand_raised').become('bending').become('standing')
    frames = islice(cycle(render_video([actor], segmented=True, fps=FPS)), count)
    save_npz(path, [replace(frame, stamp_ns=n * 10**9 // FPS) for n, frame in enumerate(frames)])
