"""Times the library, `run` and the nodes on real recordings, which are scaled to 640x480."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from bench.library import depth_to_label
from bench.recordings import bags, measure
from bench.reference import Timer
from posture_descriptor import Frame, open_recording

SIZE = 640, 480


def scaled(path: Path) -> list[Frame]:
    return [
        replace(
            frame,
            depth=cv2.resize(frame.depth, SIZE, interpolation=cv2.INTER_NEAREST),
            camera=frame.camera.resized(*SIZE),
        )
        for frame in open_recording(path)
    ]


def run_ms(whole: Path, first: Path, frames: int, *options: str) -> float:
    """Start-up is what a bag of the `first` frame alone takes."""
    out = str(whole.with_name('a.jsonl'))
    spent, start_up = (measure('run', str(x), '--out', out, *options)[0] for x in (whole, first))
    return 1000 * (spent - start_up) / (frames - 1)


def nodes_ms(frames: list[Frame]) -> float:
    from bench.nodes import live

    figures = live(frames)
    return figures.descriptor_ms + figures.classifier_ms


def timers(paths: Sequence[Path]) -> Iterator[tuple[str, Timer]]:
    for path in paths:
        frames = scaled(path)
        yield f'{path.stem}, library', depth_to_label(frames)
        with TemporaryDirectory() as folder:
            whole, first = (
                bags.write_bag(Path(folder, str(len(part))), bags.driven(part))
                for part in (frames, frames[:1])
            )
            run = partial(run_ms, whole, first, len(frames))
            yield f'{path.stem}, run', run
            yield f'{path.stem}, run --every-frame', partial(run, '--every-frame')
        yield f'{path.stem}, nodes', partial(nodes_ms, frames)
