"""Reruns the paper's experiments on MSR Action3D: python -m bench.paper

Subjects 1, 2 and 4-7 train and 8-10 test, with the commands and their defaults. Leaving one subject
out calls the same training directly, so that the recordings are read only once.
"""

import argparse
import json
import logging
import time
import timeit
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from posture_descriptor import Describer, DescribeSettings, Frame, Grid, Model, open_recording
from posture_descriptor.cli.main import main as run_command
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.label_table import Row, read_labels, write_labels
from posture_descriptor.learning.labelled_frames import by_recording, gather
from posture_descriptor.learning.scoring import Scores
from posture_descriptor.learning.training import BEST, PLAIN, Method, train_postures
from posture_descriptor.learning.tuning import regridded
from posture_descriptor.recordings.npz import save_npz

DATA = Path(__file__).parents[2] / 'shared' / 'data' / 'msr_action3d'
WAVE = 'relaxed', 'right_arm_45', 'right_arm_out', 'right_arm_forward', 'right_arm_across'
# Each one's labels, with none for all, and its method.
EXPERIMENTS: dict[str, tuple[tuple[str, ...], Method]] = {
    '18 postures': ((), BEST),
    '18 postures, plain': ((), PLAIN),
    'five postures': (WAVE, BEST),
    'three postures': (('relaxed', 'right_arm_up', 'full_bend'), BEST),
}
PAPER_GRID = '--sections', '12', '--circles', '10', '--sectors', '10'
REMOVED, PATCH_SIDES = 0.2, (0.05, 0.15)  # shares of the person's pixels, and of their height


def command(*arguments: object) -> float:
    """Its CPU time."""
    start = time.process_time()
    if run_command([*map(str, arguments), '--segmented']):
        raise SystemExit(1)
    return time.process_time() - start


def table(path: Path, rows: Sequence[Row], labels: Sequence[str] = ()) -> Path:
    write_labels(path, [row for row in rows if not labels or row.label in labels])
    return path


def evaluated(labels: Path, model: Path, name: Path) -> dict:
    out = Path(f'{name}.json')
    command('evaluate', labels, '--model', model, '--out', out, '--picture', f'{name}.png')
    return json.loads(out.read_text())


def show(name: str, result: dict, note: str = '') -> None:
    line = (
        'precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}  {errors:3} of {count:4} wrong'
    )
    print(f'{name:42}{line.format(**result)}  {note}', flush=True)


def with_patches(rng: np.random.Generator, frame: Frame) -> Frame:
    """Squares go from random places on the person, until a fifth of the pixels is gone."""
    depth = frame.depth.copy()
    rows, columns = np.nonzero(depth)
    while np.count_nonzero(depth) > (1 - REMOVED) * len(rows):
        side = max(1, round(rng.uniform(*PATCH_SIDES) * np.ptp(rows)))
        centre = rng.integers(len(rows))
        top, left = max(rows[centre] - side // 2, 0), max(columns[centre] - side // 2, 0)
        depth[top : top + side, left : left + side] = 0
    return replace(frame, depth=depth)


def patched(rows: Sequence[Row], folder: Path) -> Iterator[Row]:
    """The same rows, on copies of the recordings in which every frame has its own patches."""
    rng = np.random.default_rng(0)
    for same in by_recording(rows):
        copy = folder / same[0].recording.name
        save_npz(copy, [with_patches(rng, frame) for frame in open_recording(same[0].recording)])
        yield from (replace(row, recording=copy) for row in same)


def paper_split(train: list[Row], test: list[Row], work: Path, out: Path) -> None:
    for name, (labels, method) in EXPERIMENTS.items():
        model, options = work / f'{name}.npz', ('--plain', *PAPER_GRID) if method is PLAIN else ()
        seconds = command('train', table(work / 'a.csv', train, labels), '--out', model, *options)
        result = evaluated(table(work / 'b.csv', test, labels), model, out / name)
        least = min(scores['precision'] for scores in result['classes'].values())
        show(name, result, f'least precision {least:.2f}, trained in {seconds:.0f} s')
    damaged = table(work / 'b.csv', list(patched(test, work)))
    for name in ('18 postures', '18 postures, plain'):
        result = evaluated(damaged, work / f'{name}.npz', out / f'{name}, patches')
        show(f'{name}, patches removed', result)
    model = Model.load(work / '18 postures.npz')
    examples = examples_of(test, model.grid)
    show_confidence(model, examples)
    cells = examples.occupancy[0]
    runs = timeit.repeat(lambda: model.probabilities(cells), timer=time.process_time, number=200)
    print(f'one prediction: {min(runs) * 5:.2f} ms')


def show_confidence(model: Model, examples: Examples) -> None:
    """A calibrated model is right about as often as it says."""
    chances = model.probabilities(examples.occupancy)
    right, confidence = np.array(model.labels)[chances.argmax(1)] == examples.labels, chances.max(1)
    for low, high in pairwise((0, 0.7, 0.9, 1)):
        band = (low < confidence) & (confidence <= high)
        print(
            f'confidence {low} to {high}: {band.sum()} frames, '
            f'mean {confidence[band].mean():.3f}, right {right[band].mean():.3f}'
        )


def examples_of(rows: Sequence[Row], grid: Grid) -> Examples:
    settings, most = DescribeSettings(segmented=True), {row.label: len(rows) for row in rows}
    parts = [
        gather(open_recording(same[0].recording), same, Describer(grid, settings), most)
        for same in by_recording(rows)
    ]
    return Examples.joined([part.examples for part in parts])


def one_subject_out(rows: list[Row]) -> None:
    everything = examples_of(rows, Model.load().grid)
    for name, (labels, method) in EXPERIMENTS.items():
        examples = everything[np.isin(everything.labels, labels or everything.labels)]
        if method is PLAIN:
            examples = regridded(examples, Grid())
        answers = examples.labels.copy()
        for subject in np.unique(examples.groups):
            held = examples.groups == subject
            model = train_postures(examples[~held], method).model
            chosen = model.probabilities(examples.occupancy[held]).argmax(1)
            answers[held] = np.array(model.labels)[chosen]
        show(f'{name}, one subject out', Scores.of(examples.labels, answers).as_json())


def main() -> None:
    parts = 'split', 'subjects', 'sweep'
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--data', type=Path, default=DATA, help='holds postures_{train,test}.csv')
    parser.add_argument('--out', type=Path, help='a folder for the pictures and JSON')
    parser.add_argument('--only', choices=parts)
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f'there is no folder {options.data}: give MSR Action3D as --data')
    logging.basicConfig(level=logging.ERROR)
    train, test = (read_labels(options.data / f'postures_{n}.csv') for n in ('train', 'test'))
    parts = [options.only] if options.only else parts
    with TemporaryDirectory() as folder:
        work = Path(folder)
        out = options.out or work
        out.mkdir(parents=True, exist_ok=True)
        if 'split' in parts:
            paper_split(train, test, work, out)
        if 'subjects' in parts:
            one_subject_out(train + test)
        if 'sweep' in parts:
            picture = '--picture', out / 'sweep.png'
            command('tune', table(work / 'a.csv', train), '--plain', *PAPER_GRID, *picture)


if __name__ == '__main__':
    main()
