"""Times the library, `run` and the nodes on real recordings, which are scaled to 640x480."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from bench.library import depth_to_label
from bench.recordings import bags, measure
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


def run_ms(frames: list[Frame], *options: str) -> float:
    """For each frame of a raw bag. Start-up is what a bag of the first frame alone takes."""
    seconds = []
    with TemporaryDirectory() as folder:
        for part in (frames, frames[:1]):
            bag = bags.write_bag(Path(folder, str(len(part))), bags.driven(part))
            words = 'run', str(bag), '--out', f'{folder}/a.jsonl', *options
            seconds.append(min(measure(*words)[0] for _ in range(3)))
    return 1000 * (seconds[0] - seconds[1]) / (len(frames) - 1)


def timings(paths: Sequence[Path]) -> Iterator[tuple[str, float]]:
    from bench.nodes import live

    for path in paths:
        frames = scaled(path)
        yield f'{path.stem}, library', depth_to_label(frames)
        yield f'{path.stem}, run', run_ms(frames)
        yield f'{path.stem}, run --every-frame', run_ms(frames, '--every-frame')
        got = live(frames)
        yield f'{path.stem}, nodes ({got.lost} lost)', got.descriptor_ms + got.classifier_ms
