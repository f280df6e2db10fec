"""The action spotting part of bench.movement."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from posture_descriptor import (
    Classifier,
    ClassifySettings,
    Describer,
    DescribeSettings,
    Frame,
    Model,
    open_recording,
)
from posture_descriptor.learning.label_table import Row
from training.simulator.actor import Actor
from training.simulator.video import LEVEL, render_video

FPS = 15
LATE = 1.0  # seconds after its recording ends that an action may be reported


def spotted(frames: Iterable[Frame], model: Path) -> Iterator[tuple[float, str]]:
    """The time and label of each action event, through the same two stages as the nodes."""
    postures = Model.load()
    describer = Describer(postures.grid, DescribeSettings(segmented=True))
    classifier = Classifier(postures, ClassifySettings(action_model=str(model)))
    for index, frame in enumerate(frames):
        description = describer.describe(replace(frame, stamp_ns=round(index / FPS * 1e9)))
        events = classifier.classify(description).events
        yield from ((index / FPS, event.label) for event in events if event.type == 'action')


def resting(frames: Sequence[Frame], seconds: float) -> list[Frame]:
    """The five stillest frames back and forth, with the sensor's noise and a little sway."""
    depths = np.array([frame.depth for frame in frames], float)
    changes = np.abs(np.diff(depths, axis=0)).sum((1, 2))
    first = np.convolve(changes, np.ones(4), 'valid').argmin()
    loop = [frames[first + offset] for offset in (0, 1, 2, 3, 4, 3, 2, 1)]
    return list(islice(cycle(loop), round(seconds * FPS)))


def streams(rows: Sequence[Row], model: Path, rest: float) -> None:
    """One stream for each subject, in random order. Each recording may earn one hit."""
    rng, events, delays = np.random.default_rng(0), 0, []
    for subject in sorted({row.subject for row in rows}):
        own = [row for row in rows if row.subject == subject]
        frames, spans = [], []
        for row in rng.permutation(own):
            clip = list(open_recording(row.recording))
            spans.append((len(frames) / FPS, (len(frames) + len(clip)) / FPS, row.label))
            frames += clip + clip[-1:] * round(rest * FPS)
        for time, label in spotted(frames + clip[-1:] * round(LATE * FPS), model):
            events += 1
            if hits := [s for s in spans if s[0] <= time <= s[1] + LATE and s[2] == label]:
                spans.remove(hits[0])
                delays.append(time - hits[0][1])
    print(
        f'streams with each last frame held for {rest:g} s: '
        f'F1 {2 * len(delays) / (events + len(rows)):.3f}, '
        f'precision {len(delays) / events:.3f}, recall {len(delays) / len(rows):.3f}, '
        f"reported {np.median(delays):+.2f} s from the recording's end at the median",
        flush=True,
    )


def quiet(rows: Sequence[Row], model: Path) -> None:
    rests = [resting(list(open_recording(row.recording)), 5) for row in rows[::5]]
    count = sum(len(list(spotted(frames, model))) for frames in rests)
    print(f'at rest: {count} actions in {5 * len(rests)} s')
    rng, actor = np.random.default_rng(0), Actor((3, 0))
    while actor.duration < 120:
        actor.walk_to(rng.uniform((2.5, -1), (4.5, 1))).stay(rng.uniform(0.5, 3))
        actor.face(rng.uniform(0, 360)).stay(rng.uniform(0.5, 3))
    count = len(
        list(spotted(render_video([actor], viewpoint=LEVEL, fps=FPS, segmented=True), model))
    )
    print(f'simulated strolling, standing and turning: {count} actions in {actor.duration:.0f} s')
